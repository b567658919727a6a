package apiv1

import (
	"context"

	"baleen/internal/ops/audit"
)

type auditInput struct {
	Cursor string `query:"cursor" doc:"The cursor of an earlier reply."`
	Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
}

func (v *V1) addAudit() {
	Register(v, Operation{Pattern: "GET /v1/audit", ID: "listAudit", Summary: "List the tenant's audit log, oldest first"},
		func(ctx context.Context, in *auditInput) (*Reply[audit.Listing], error) {
			return NewReply(v.ops.Audit(ctx, in.Cursor, in.Limit))
		})
	Register(v, Operation{
		Pattern: "GET /v1/audit/verify", ID: "verifyAudit", Summary: "Check the hash chain of the tenant's audit log",
	}, func(ctx context.Context, _ *struct{}) (*Reply[audit.Verification], error) {
		return NewReply(v.ops.VerifyAudit(ctx))
	})
}
