package worker

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/retry"
)

const (
	// rawSweepInterval is how long raw pages may outlive a deletion that this worker was not told of.
	rawSweepInterval = 5 * time.Minute
	// runsPerRequest keeps the frontier's answer well within one message.
	runsPerRequest = 2000
)

// watchRaw removes the raw pages of deleted runs until ctx ends. The announcement of a deletion does not reach a
// worker that is down, and a command that works on the store directly makes none, so the worker also asks.
func (w *Worker) watchRaw(ctx context.Context) {
	for ctx.Err() == nil {
		if err := w.sweepRaw(ctx); err != nil && ctx.Err() == nil {
			w.log.Error("cannot look for the raw pages of deleted runs", zap.Error(err))
		}
		_ = retry.Sleep(ctx, rawSweepInterval)
	}
}

func (w *Worker) sweepRaw(ctx context.Context) error {
	kept, err := w.cfg.Raw.Runs()
	if err != nil {
		return fmt.Errorf("listing the folder: %w", err)
	}
	for ids := range slices.Chunk(kept, runsPerRequest) {
		deleted, err := w.conn.RequestIfAllowed(ctx, message.TombstonesSubject, []byte(strings.Join(ids, " ")))
		if err != nil {
			return fmt.Errorf("asking the frontier at %s: %w", message.TombstonesSubject, err)
		}
		for id := range strings.FieldsSeq(string(deleted)) {
			w.removeRaw(id)
		}
	}
	return nil
}

func (w *Worker) removeRaw(runID string) {
	if err := w.cfg.Raw.RemoveRun(runID); err != nil {
		w.log.Error("cannot remove the raw pages of a deleted run", zap.String("run_id", runID), zap.Error(err))
	}
}
