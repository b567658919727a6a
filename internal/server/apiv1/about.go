package apiv1

import (
	"context"
	"encoding/json"
	"sync"

	"baleen/internal/ops/identity"
	"baleen/internal/server/middleware"
)

func (v *V1) addAbout() {
	document := sync.OnceValues(func() (json.RawMessage, error) { return json.Marshal(v.api.OpenAPI()) })
	Register(v, Operation{
		Pattern: "GET /v1/openapi.json", ID: "getOpenAPI", Summary: "Get this document", Access: middleware.Anyone,
	}, func(context.Context, *struct{}) (*Reply[json.RawMessage], error) { return NewReply(document()) })
	Register(v, Operation{
		Pattern: "GET /v1/me", ID: "getCaller", Summary: "Get the caller's name, tenant and role", Access: middleware.Viewers,
	}, func(ctx context.Context, _ *struct{}) (*Reply[identity.Caller], error) {
		return NewReply(identity.From(ctx), nil)
	})
}
