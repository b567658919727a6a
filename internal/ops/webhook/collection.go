package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
)

// ForCollection returns the target in the form in which a collection stores it.
func (a Approved) ForCollection() []byte {
	data, _ := json.Marshal(subscription{Sealed: a.sealed, Reach: a.reach}) // plain values
	return data
}

// refreshEnded stores the event for the target of the run's collection, if that has one.
func (o *Outbox) refreshEnded(ctx context.Context, info *run.Info) error {
	c, err := o.store.Collection(ctx, collection.Ref{Tenant: info.Tenant, Name: info.Collection})
	if errors.Is(err, runstore.ErrNoCollection) || errors.Is(err, runstore.ErrBadCollection) {
		return nil
	}
	if err != nil || c.Webhook == nil {
		return err
	}
	var sub subscription
	if err := json.Unmarshal(c.Webhook, &sub); err != nil {
		return fmt.Errorf("reading the collection's webhook: %w", err)
	}
	return o.enqueue(ctx, delivery{ID: runKey(info.Ref) + "_caller", Event: eventOf(info), To: &sub})
}
