// Package desk holds the operations that callers ask for, under every interface. It reads from the store,
// and passes changes to the leading frontier. Every operation keeps to the tenant that it is given.
package desk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v4"

	"baleen/internal/bus"
	"baleen/internal/message"
	"baleen/internal/runstore"
	"baleen/internal/seal"
	"baleen/pkg/reason"
)

// leaderWait covers a standby's takeover. After it, a change is refused as Unavailable.
const leaderWait = 12 * time.Second

// Desk is safe for concurrent use.
type Desk struct {
	store *runstore.Store
	conn  *bus.Conn
	key   seal.Key
}

// New returns a desk. With a nil conn it can only read and delete.
func New(store *runstore.Store, conn *bus.Conn, key seal.Key) *Desk {
	return &Desk{store: store, conn: conn, key: key}
}

// Kind sorts the errors that a caller may be told of.
type Kind string

// The kinds.
const (
	Invalid     Kind = "invalid"
	NotFound    Kind = "not_found"
	Conflict    Kind = "conflict"
	TooMany     Kind = "too_many"
	Quota       Kind = "bucket_quota"
	Unavailable Kind = "unavailable"
)

// Error is safe to show to the caller. Any other error of a Desk is internal.
type Error struct {
	Kind    Kind   `json:"code"`
	Message string `json:"message"`
	// Reason is set when a URL was refused.
	Reason reason.Code `json:"reason,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error.
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Is says whether err is an Error of a kind.
func Is(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

// told turns the store's errors about a run or a page into the caller's.
func told(err error, what string) error {
	switch {
	case errors.Is(err, runstore.ErrNotFound):
		return Errorf(NotFound, "there is no such %s", what)
	case errors.Is(err, runstore.ErrDamaged), errors.Is(err, runstore.ErrNewerFormat):
		return Errorf(Conflict, "%v", err)
	default:
		return err
	}
}

// ask passes an order to the leader once.
func (d *Desk) ask(ctx context.Context, order *message.Order) (answer message.Answer, err error) {
	if d.conn == nil {
		return answer, bus.ErrAway
	}
	data, err := json.Marshal(order)
	if err == nil {
		data, err = d.conn.Try(ctx, message.OrderSubject, data)
	}
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	return answer, err
}

// order passes an order to the leader, and waits a little if there is none.
func (d *Desk) order(ctx context.Context, order *message.Order) (message.Answer, error) {
	var firstFailure time.Time
	answer, err := backoff.RetryWithData(func() (message.Answer, error) {
		answer, err := d.ask(ctx, order)
		switch {
		case err == nil:
		case firstFailure.IsZero():
			firstFailure = time.Now()
		case time.Since(firstFailure) > leaderWait || d.conn == nil:
			err = backoff.Permanent(Errorf(Unavailable, "no frontier is leading just now; try again"))
		}
		return answer, err
	}, bus.Patience(ctx))
	if err != nil {
		return answer, err
	}
	return answer, explain(answer.Problem)
}

func explain(problem message.Problem) error {
	switch problem {
	case "":
		return nil
	case message.NotLive:
		return Errorf(NotFound, "there is no such run")
	case message.Locked:
		return Errorf(Conflict, "another process is working on the run")
	case message.NeedsLogin:
		return Errorf(Invalid, "the run was started with login headers: give them again")
	case message.TooManyRuns:
		return Errorf(TooMany, "too many runs are going at once; wait for one to end")
	case message.BucketQuota:
		return Errorf(Quota, "the store allows no more buckets: delete runs (DELETE /v1/runs/{id}), give them a lifetime "+
			"(BALEEN_RUN_LIFETIME), or keep all runs in one bucket (BALEEN_S3_BUCKET)")
	default:
		return StoreFailed()
	}
}

// StoreFailed is what a caller hears when the store refuses a change.
func StoreFailed() error {
	return Errorf(Unavailable, "the store is not taking writes; the frontier's log has the cause")
}
