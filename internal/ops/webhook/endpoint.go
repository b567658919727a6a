package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"baleen/pkg/guard"
)

// Endpoint is a caller's address that passed the guard, for a sender whose events have a form and an order of their
// own. It can be stored, as the address and the sender's settings are sealed.
type Endpoint struct {
	Sealed []byte      `json:"sealed"`
	Reach  guard.Reach `json:"reach"`
}

type sealedEndpoint struct {
	URL      string          `json:"url"`
	Settings json.RawMessage `json:"settings"`
}

// Post sends one event through the guard. Any answer but 2xx is an error.
type Post func(ctx context.Context, header http.Header, body []byte) error

// ApproveEndpoint checks an address as Approve does, and seals it with some settings.
func (o *Outbox) ApproveEndpoint(ctx context.Context, address, seed string, settings any) (e Endpoint, err error) {
	var plain sealedEndpoint
	if plain.URL, e.Reach, err = o.approveURL(ctx, address, seed); err != nil {
		return e, err
	}
	if plain.Settings, err = json.Marshal(settings); err != nil {
		return e, fmt.Errorf("encoding a webhook's settings: %w", err)
	}
	e.Sealed, err = o.sealForCaller(plain)
	return e, err
}

// OpenEndpoint fills in an endpoint's settings, and returns the way to post to it.
func (o *Outbox) OpenEndpoint(e Endpoint, settings any) (Post, error) {
	var plain sealedEndpoint
	if err := o.open(e.Sealed, &plain); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(plain.Settings, settings); err != nil {
		return nil, errors.New("its settings cannot be read")
	}
	return func(ctx context.Context, header http.Header, body []byte) error {
		err := o.post(ctx, o.callerClients[e.Reach], plain.URL, header, body)
		if err == nil {
			o.attempts.WithLabelValues("delivered").Inc()
		}
		return err
	}, nil
}

// Failed counts and logs the failure of an event's nth attempt, and says when to try again, if at all.
func (o *Outbox) Failed(id, runID string, attempt int, failure error) (delay time.Duration, again bool) {
	d := delivery{ID: id, Attempt: attempt}
	d.Event.Data.ID = runID
	o.recordAttempt(d, failure)
	return o.delayAfter(attempt), attempt < maxAttempts
}
