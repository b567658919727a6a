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

const inboundPath = "/v1/webhooks/runs"

// inboundInput keeps the body as bytes: nothing of it is parsed before its signature has been checked.
type inboundInput struct {
	ID        string `header:"Webhook-Id" doc:"Unique to the message. A repeat gives the same run."`
	Timestamp string `header:"Webhook-Timestamp" doc:"Unix seconds, within five minutes of now."`
	Signature string `header:"Webhook-Signature" doc:"v1, and the Base64 HMAC-SHA256 of id.timestamp.body."`
	RawBody   []byte `contentType:"application/json"`
}

func (v *V1) addInbound() {
	Register(v, Operation{
		Pattern: "POST " + inboundPath, ID: "receiveWebhook", Summary: "Start a crawl by a signed webhook",
		Access: middleware.Anyone, Rate: middleware.Webhook, Status: http.StatusAccepted,
	}, v.inbound)
	document := v.api.OpenAPI()
	schema := document.Components.Schemas.Schema(reflect.TypeFor[body.Submission](), true, "")
	document.Paths[inboundPath].Post.RequestBody.Content = map[string]*huma.MediaType{"application/json": {Schema: schema}}
}

func (v *V1) inbound(ctx context.Context, in *inboundInput) (*submitOutput, error) {
	if v.settings.InboundSecret == "" {
		return nil, apierr.Errorf(apierr.NotConfigured, "this route is closed until BALEEN_INBOUND_WEBHOOK_SECRET is set")
	}
	header := http.Header{"Webhook-Id": {in.ID}, "Webhook-Timestamp": {in.Timestamp}, "Webhook-Signature": {in.Signature}}
	if err := webhook.Verify(v.settings.InboundSecret, header, in.RawBody); err != nil {
		return nil, err
	}
	var submission body.Submission
	if err := decode(in.RawBody, &submission); err != nil {
		return nil, err
	}
	sender := identity.From(ctx)
	ctx = identity.With(ctx, identity.Caller{
		Name: "webhook", Tenant: v.settings.InboundTenant, Role: identity.Admin, Method: identity.BySignature,
		Address: sender.Address, RequestID: sender.RequestID,
	})
	// As an idempotency key, the id makes a replay harmless.
	return v.submit(ctx, &submission, "webhook:"+in.ID)
}
