package bus

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"baleen/internal/retry"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go"
)

const (
	// sizeHeader opens a request that is too big for one message. The receiver answers with a subject for its parts.
	sizeHeader = "Baleen-Size"
	// stateHeader marks a reply that is not yet the answer.
	stateHeader  = "Baleen-State"
	stateWorking = "working"
	stateBusy    = "busy"

	// A receiver signals at each heartbeatInterval that it is working, so that a slow one is not taken for dead.
	heartbeatInterval = time.Second
	replyTimeout      = 4 * heartbeatInterval
)

// Errors of one try at a request.
var (
	ErrBusy = errors.New("the receiver is busy")
	ErrAway = errors.New("no receiver answered")
	// ErrForbidden says that this service's NATS user lacks the subject.
	ErrForbidden = errors.New("NATS does not allow this subject")
)

// call is an exchange that waits for its answer.
type call struct {
	subject string
	// replies gets nil if NATS has refused the message.
	replies chan *nats.Msg
}

func (c *call) offer(reply *nats.Msg) {
	select {
	case c.replies <- reply:
	default:
	}
}

// Request sends data of any size and returns the answer. While the receiver is busy or away it
// tries again, until ctx ends; so the receiver may see a request twice.
func (c *Conn) Request(ctx context.Context, subject string, data []byte) ([]byte, error) {
	return backoff.RetryWithData(func() ([]byte, error) { return c.Try(ctx, subject, data) }, retry.Forever(ctx))
}

// RequestIfAllowed is Request, but gives up with ErrForbidden. It is for what a service can do without.
func (c *Conn) RequestIfAllowed(ctx context.Context, subject string, data []byte) ([]byte, error) {
	return backoff.RetryWithData(func() ([]byte, error) {
		answer, err := c.Try(ctx, subject, data)
		if errors.Is(err, ErrForbidden) {
			return nil, backoff.Permanent(err)
		}
		return answer, err
	}, retry.Forever(ctx))
}

// Try is one attempt of Request.
func (c *Conn) Try(ctx context.Context, subject string, data []byte) ([]byte, error) {
	limit := int(c.nc.MaxPayload())
	if limit == 0 {
		return nil, ErrAway
	}
	if len(data) <= limit {
		return c.exchange(ctx, &nats.Msg{Subject: subject, Data: data})
	}
	header := nats.Header{sizeHeader: {strconv.Itoa(len(data))}}
	partsSubject, err := c.exchange(ctx, &nats.Msg{Subject: subject, Header: header})
	if err != nil {
		return nil, err
	}
	var answer []byte
	for part := range slices.Chunk(data, limit) {
		if answer, err = c.exchange(ctx, &nats.Msg{Subject: string(partsSubject), Data: part}); err != nil {
			return nil, err
		}
	}
	return answer, nil
}

// exchange sends one message, and waits for its answer for as long as the receiver signals that it is working.
func (c *Conn) exchange(ctx context.Context, m *nats.Msg) ([]byte, error) {
	replies := make(chan *nats.Msg, 4)
	c.mu.Lock()
	c.calls++
	id := strconv.FormatUint(c.calls, 36)
	c.waiting[id] = &call{subject: m.Subject, replies: replies}
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		delete(c.waiting, id)
		c.mu.Unlock()
	}()

	m.Reply = c.inbox + id
	if err := c.nc.PublishMsg(m); err != nil {
		return nil, errors.Join(ErrAway, err)
	}
	timer := time.NewTimer(replyTimeout)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-timer.C:
			return nil, ErrAway
		case reply := <-replies:
			if reply == nil {
				return nil, errors.Join(ErrAway, ErrForbidden)
			}
			switch state := reply.Header.Get(stateHeader); {
			case state == stateWorking:
				timer.Reset(replyTimeout)
			case state == stateBusy:
				return nil, ErrBusy
			case reply.Header.Get("Status") != "": // the server's "no responders"
				return nil, ErrAway
			default:
				return reply.Data, nil
			}
		}
	}
}
