package ops

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/seed"
)

// How long Open waits for its page.
const (
	DefaultOpenTimeout = 60 * time.Second
	MaxOpenTimeout     = 5 * time.Minute
)

// OpenRequest asks for a single page.
type OpenRequest struct {
	URL     string
	Options run.PageOptions
	Header  http.Header
	// Timeout defaults to DefaultOpenTimeout.
	Timeout time.Duration
}

// Open fetches one page afresh. A page that is not accepted is no error: its record says why. A URL that
// is malformed or holds a credential gets a record without the URL, which belongs to no run.
func (t Tenant) Open(ctx context.Context, r OpenRequest) (Page, error) {
	if err := r.Options.Validate(); err != nil {
		return Page{}, invalid(err)
	}
	if strings.TrimSpace(r.URL) == "" {
		return Page{}, apierr.Errorf(apierr.Invalid, "give a URL")
	}
	if r.Timeout < 0 || r.Timeout > MaxOpenTimeout {
		return Page{}, apierr.Errorf(apierr.Invalid, "the time-out must be at most %v", MaxOpenTimeout)
	}
	address, refusal := seed.Check(r.URL)
	if refusal != nil {
		page := Page{Record: run.Refusal(refusal)}
		page.Via = run.ViaSeed
		return page, nil
	}
	command := &message.Command{
		Op: message.Open, Ref: t.Ref(""), Wait: cmp.Or(r.Timeout, DefaultOpenTimeout),
		Request: run.Request{URLs: []string{address}, PageOptions: r.Options},
	}
	if err := t.service.attachLogin(command, command.Request.URLs, r.Header); err != nil {
		return Page{}, err
	}
	// The leader answers at the time-out, unless its store is down.
	waiting, cancel := context.WithTimeout(ctx, command.Wait+leaderWait)
	defer cancel()
	reply, err := t.service.send(waiting, command)
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		err = leaderError(message.StoreFailed)
	}
	if err != nil {
		return Page{}, err
	}
	page, err := t.service.Read(ctx, t.Ref(reply.Run), &reply.Record)
	return page.At(r.URL), err
}
