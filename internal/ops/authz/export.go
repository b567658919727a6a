package authz

import (
	"context"
	"io"

	"go.uber.org/zap"

	"baleen/internal/ops/export"
	"baleen/internal/ops/identity"
)

// exportsAtOnce is how many exports one client may have under way, each with megabytes of pages. Further ones wait.
const exportsAtOnce = 4

// WriteExport streams an export that was made with this Service as its source. It logs a failure, which the
// caller can no longer be told of.
func (s *Service) WriteExport(ctx context.Context, stream *export.Export, w io.Writer) error {
	caller := identity.From(ctx)
	release, err := s.exports.Enter(ctx, caller.Client())
	if err != nil {
		return err
	}
	defer release()
	err = stream.Write(ctx, w)
	if err != nil && ctx.Err() == nil {
		s.cfg.Log.Warn("an export was broken off",
			zap.String("request_id", caller.RequestID), zap.String("run_id", stream.RunID()), zap.Error(err))
	}
	return err
}
