package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v4"

	"baleen/internal/apierr"
	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/retry"
	"baleen/internal/run/runstore"
)

// leaderWait covers a standby's takeover. After it, a change is refused as Unavailable.
const leaderWait = 12 * time.Second

// sendOnce passes a command to the leader once.
func (s *Service) sendOnce(ctx context.Context, command *message.Command) (reply message.Reply, err error) {
	if s.conn == nil {
		return reply, bus.ErrAway
	}
	data, err := json.Marshal(command)
	if err != nil {
		return reply, fmt.Errorf("encoding a command: %w", err)
	}
	data, err = s.conn.Try(ctx, message.CommandSubject, data)
	if err != nil {
		return reply, fmt.Errorf("asking the leader: %w", err)
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		return reply, fmt.Errorf("decoding the leader's reply: %w", err)
	}
	return reply, nil
}

// send passes a command to the leader, and waits up to leaderWait if there is none.
func (s *Service) send(ctx context.Context, command *message.Command) (message.Reply, error) {
	var firstFailure time.Time
	reply, err := backoff.RetryWithData(func() (message.Reply, error) {
		reply, err := s.sendOnce(ctx, command)
		switch {
		case err == nil:
		case firstFailure.IsZero():
			firstFailure = time.Now()
		case time.Since(firstFailure) > leaderWait || s.conn == nil:
			err = backoff.Permanent(apierr.Errorf(apierr.Unavailable, "no frontier is leading just now; try again"))
		}
		return reply, err
	}, retry.Forever(ctx))
	if err != nil {
		return reply, err
	}
	return reply, leaderError(reply.Error)
}

// leaderError turns the leader's error code into the caller's error.
func leaderError(code message.ErrorCode) error {
	switch code {
	case "":
		return nil
	case message.NotLive:
		return apierr.Errorf(apierr.NotFound, "there is no such run")
	case message.Locked:
		return apierr.Errorf(apierr.Conflict, "another process is working on the run")
	case message.Damaged:
		return apierr.Errorf(apierr.Conflict, "the run, or the one that it recrawls, is damaged: verify it")
	case message.NeedsLogin:
		return apierr.Errorf(apierr.Invalid, "the run was started with login headers: give them again")
	case message.NoCollection:
		return apierr.Errorf(apierr.NotFound, "there is no such collection")
	case message.BadCollection:
		return apierr.Errorf(apierr.Conflict, "%v", runstore.ErrBadCollection)
	case message.Removing:
		return apierr.Errorf(apierr.Conflict, "the collection is being removed; remove it again to finish that")
	case message.CollectionLogin:
		return apierr.Errorf(apierr.Conflict,
			"the collection's headers were sealed under another BALEEN_SEAL_KEY: set it up again with its headers")
	case message.TooManyRuns:
		return apierr.Errorf(apierr.TooMany, "too many runs are going at once; wait for one to end")
	case message.NoMemory:
		return apierr.Errorf(apierr.TooMany, "the frontier has no memory left for this crawl's URLs: "+
			"wait for a run to end, give fewer URLs, or raise BALEEN_URL_MEMORY")
	case message.BucketQuota:
		return apierr.Errorf(apierr.Quota, "the store allows no more buckets: "+
			"delete runs (DELETE /v1/runs/{id}), give them a lifetime (BALEEN_RUN_LIFETIME), "+
			"or keep all runs in one bucket (BALEEN_S3_BUCKET)")
	default:
		return apierr.StoreFailed()
	}
}
