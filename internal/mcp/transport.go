package mcp

import (
	"bytes"
	"context"
	"io"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"baleen/internal/apierr"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/tenantops"
	"baleen/internal/server/middleware"
)

// Routes serves the tools over streamable HTTP. No session is kept, so any replica can answer any request.
// The gate checks each tool's role, and keeps it to the caller's tenant.
func Routes(g *authz.Service) []middleware.Route {
	server := newServer(Config{Backend: func(context.Context) (tenantops.Operations, error) { return g, nil }, Explain: g.Explain})
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true,
		// The chain has checked the host and the size, by the operator's settings.
		DisableLocalhostProtection: true, MaxRequestBodyBytes: -1,
	})
	return []middleware.Route{{Pattern: "POST /mcp", Access: middleware.Viewers, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // it is in memory
		// Older versions of the protocol allow a batch, whose calls would all count as one request.
		if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
			middleware.WriteProblem(w, r, middleware.Explain(r.Context(), g, apierr.Errorf(apierr.Invalid, "send one JSON-RPC message in each request")))
			return
		}
		r = r.WithContext(asConnection(r.Context()))
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	})}}
}

// Serve speaks to one host over a pair of streams, until the input or ctx ends. No call is under way when it returns.
func Serve(ctx context.Context, cfg Config, in io.Reader, out io.Writer) error {
	return newServer(cfg).Run(asConnection(ctx), &sdk.IOTransport{Reader: io.NopCloser(in), Writer: nopCloser{out}})
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

type connectionKey struct{}

// asConnection marks the context that ends when the caller has gone. The SDK passes its values on to tools, but not its end.
func asConnection(ctx context.Context) context.Context {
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
