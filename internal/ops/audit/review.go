package audit

import (
	"context"

	"go.uber.org/zap"

	"baleen/internal/run/runstore"
)

// The actions of a reviewer, which a local command records too.
const (
	ActionReview = "run.review"
	ActionAllow  = "exception.allow"
	ActionRevoke = "exception.revoke"
)

// Append stores one event, for a command that runs no Log. It keeps trying until ctx ends.
func Append(ctx context.Context, store *runstore.Store, log *zap.Logger, e Event) error {
	l := New(store, log)
	l.Add(e)
	return l.write(ctx, l.queue)
}
