package mcp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"baleen/internal/ops/tenantops"
	"baleen/pkg/secrets"
)

// call is one use of a tool, and its reply so far.
type call struct {
	tenantops.Operations
	reply
	pages   *pageCache
	request *sdk.CallToolRequest
}

// scrubSDKErrors keeps credentials out of the SDK's own refusals, which quote the name or argument that was wrong.
func scrubSDKErrors(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			if message := secrets.Scrub(err.Error(), secrets.Host{}); message != err.Error() {
				return nil, &jsonrpc.Error{Code: refusal.Code, Message: message}
			}
		}
		if called, ok := result.(*sdk.CallToolResult); ok && err == nil && called.GetError() != nil {
			called.Content = textContent(secrets.Scrub(called.GetError().Error(), secrets.Host{}))
		}
		return result, err
	}
}

// addTool offers a tool. Replies are text alone, as a host may show structured content to its model with no fence.
func addTool[In any](
	server *sdk.Server,
	cfg Config,
	pages *pageCache,
	handle func(*call, context.Context, *In) error,
	tool *sdk.Tool,
) {
	tool.Description += " " + Notice
	tool.InputSchema = schemaFor[In]()
	invoke := func(ctx context.Context, c *call, in *In) (err error) {
		defer func() {
			if cause := recover(); cause != nil { // the SDK calls tools in goroutines of its own
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		c.Operations, err = cfg.Backend(ctx)
		if err != nil {
			return err
		}
		if named, ok := any(in).(runNamer); ok {
			if err := named.resolveRun(ctx, c.Operations); err != nil {
				return err
			}
		}
		return handle(c, ctx, in)
	}
	handler := func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		ctx, cancel := untilDisconnect(ctx)
		defer cancel()
		c := &call{pages: pages, request: request}
		if err := invoke(ctx, c, &in); err != nil {
			public := cfg.Explain(ctx, err)
			c.reply = reply{failed: true}
			c.field("error", public.Kind)
			c.field("reason", public.Reason)
			c.field("message", public.Message)
			c.field("hint", hintForError(public))
		}
		return &sdk.CallToolResult{IsError: c.failed, Content: textContent(c.text.String())}, nil, nil
	}
	sdk.AddTool(server, tool, handler)
}

func textContent(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }
