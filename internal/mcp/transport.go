package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"baleen/internal/apierr"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/tenantops"
	"baleen/internal/server/middleware"
)

const maxBatch = 100

// Routes serves the tools over streamable HTTP. No session is kept, so any replica can answer any request.
// The service checks each tool's role, and keeps it to the caller's tenant.
func Routes(service *authz.Service) []middleware.Route {
	server := newServer(Config{
		Backend: func(context.Context) (tenantops.Operations, error) { return service, nil },
		Explain: service.Explain,
	})
	options := &sdk.StreamableHTTPOptions{
		Stateless: true,
		// The middleware has checked the host and the size, by the operator's settings.
		DisableLocalhostProtection: true, MaxRequestBodyBytes: -1,
	}
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
	serve := func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r.WithContext(withConnection(r.Context())))
	}
	return []middleware.Route{
		{Pattern: "POST /mcp", Access: middleware.Viewers, Handler: http.HandlerFunc(serve), Calls: countCalls},
	}
}

// countCalls counts the messages of a batch, which the protocol allows up to its version 2025-03-26.
func countCalls(body []byte) (int, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		return 1, nil
	}
	var batch []struct{}
	if err := json.Unmarshal(body, &batch); err != nil || len(batch) > maxBatch {
		return 0, apierr.Errorf(apierr.Invalid, "a batch must be an array of at most %d JSON-RPC messages", maxBatch)
	}
	return len(batch), nil
}

// Serve speaks to one host over a pair of streams, until the input or ctx ends. No call is under way when it returns.
func Serve(ctx context.Context, cfg Config, in io.Reader, out io.Writer) error {
	return newServer(cfg).Run(withConnection(ctx), &sdk.IOTransport{Reader: io.NopCloser(in), Writer: nopCloser{out}})
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

func (c *call) overHTTP() bool { return c.request.Extra != nil && c.request.Extra.Header != nil }

type connectionKey struct{}

// withConnection marks the context that ends when the caller has gone.
// The SDK passes its values on to tools, but not its end.
func withConnection(ctx context.Context) context.Context {
	return context.WithValue(ctx, connectionKey{}, ctx)
}

func untilDisconnect(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(ctx.Value(connectionKey{}).(context.Context), cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
