package cli

import (
	"context"
	"io"

	"baleen/internal/ops/export"
)

// Export streams a run's accepted pages.
func (s *inStore) Export(ctx context.Context, runID string, q export.Query, w io.Writer) error {
	stream, err := export.New(ctx, s.Local, runID, q)
	if err != nil {
		return err
	}
	return stream.Write(ctx, w)
}
