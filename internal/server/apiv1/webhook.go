package apiv1

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"baleen/internal/apierr"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/webhook"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
)

// inboundInput keeps the body as bytes: nothing of it is parsed before its signature has been checked.
type inboundInput struct {
	ID        string `header:"Webhook-Id" doc:"Unique to the message. A repeat gives the same run."`
	Timestamp string `header:"Webhook-Timestamp" doc:"Unix seconds, within five minutes of now."`
	Signature string `header:"Webhook-Signature" doc:"v1, and the Base64 HMAC-SHA256 of id.timestamp.body."`
	RawBody   []byte `contentType:"application/json"`
}

func (v *V1) addInbound() {
	registerInbound(v, "/v1/webhooks/runs", "receiveWebhook", "Start a crawl by a signed webhook", v.submit)
	registerInbound(v, "/v1/webhooks/refresh", "receiveRefreshWebhook", "Refresh a collection by a signed webhook",
		func(ctx context.Context, b *body.RefreshRequest, key string) (*submitOutput, error) {
			return newSubmitOutput(v.ops.RefreshAfterChange(ctx, b.Collection, key))
		})
}

// registerInbound adds a route that starts a run for whoever signed the body. start gets an idempotency key.
func registerInbound[Body any](
	v *V1, path, id, summary string, start func(context.Context, *Body, string) (*submitOutput, error),
) {
	Register(v, Operation{
		Pattern: "POST " + path, ID: id, Summary: summary,
		Access: middleware.Anyone, Rate: middleware.Webhook, Status: http.StatusAccepted,
	}, func(ctx context.Context, in *inboundInput) (*submitOutput, error) {
		ctx, err := v.asSigner(ctx, in)
		if err != nil {
			return nil, err
		}
		var b Body
		if err := decode(in.RawBody, &b); err != nil {
			return nil, err
		}
		// As an idempotency key, the id makes a replay harmless.
		return start(ctx, &b, "webhook:"+in.ID)
	})
	document := v.api.OpenAPI()
	schema := document.Components.Schemas.Schema(reflect.TypeFor[Body](), true, "")
	document.Paths[path].Post.RequestBody.Content = map[string]*huma.MediaType{"application/json": {Schema: schema}}
}

// asSigner checks the signature, and returns a context whose caller is an admin of the inbound tenant.
func (v *V1) asSigner(ctx context.Context, in *inboundInput) (context.Context, error) {
	if v.settings.InboundSecret == "" {
		return nil, apierr.Errorf(apierr.NotConfigured, "this route is closed until BALEEN_INBOUND_WEBHOOK_SECRET is set")
	}
	header := http.Header{"Webhook-Id": {in.ID}, "Webhook-Timestamp": {in.Timestamp}, "Webhook-Signature": {in.Signature}}
	if err := webhook.Verify(v.settings.InboundSecret, header, in.RawBody); err != nil {
		return nil, err
	}
	sender := identity.From(ctx)
	return identity.With(ctx, identity.Caller{
		Name: "webhook", Tenant: v.settings.InboundTenant, Role: identity.Admin, Method: identity.BySignature,
		Address: sender.Address, RequestID: sender.RequestID,
	}), nil
}
