package tenantops

import (
	"context"

	"baleen/internal/ops"
	"baleen/internal/run/exception"
)

// Reviewing is what only a person may do: read flagged text, and excuse it. It is apart from Operations, which is
// what MCP gives to agents. The methods are described at ops.Tenant.
type Reviewing interface {
	Review(ctx context.Context, runID string, r ops.ReviewRequest) (ops.Review, error)
	Allow(ctx context.Context, runID string, passage exception.ID) (exception.Exception, error)
	Exceptions(ctx context.Context) ([]exception.Exception, error)
	Revoke(ctx context.Context, passage exception.ID) error
}
