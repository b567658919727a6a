package mcp

import (
	"context"
	"strings"

	"baleen/internal/ops/tenantops"
)

// runNamer is an input whose runId may be a name, which is resolved before the tool sees it.
type runNamer interface {
	resolveRun(ctx context.Context, o tenantops.Operations) error
}

func (p *pageRef) resolveRun(ctx context.Context, o tenantops.Operations) (err error) {
	p.RunID, err = tenantops.Resolve(ctx, o, asName(p.RunID))
	return err
}

func (in *statusInput) resolveRun(ctx context.Context, o tenantops.Operations) (err error) {
	resolve := tenantops.Resolve
	if in.Cancel || in.WaitSeconds > 0 {
		resolve = tenantops.ResolveRunning
	}
	in.RunID, err = resolve(ctx, o, asName(in.RunID))
	return err
}

func asName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }
