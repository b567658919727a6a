package webhook

import (
	"context"
	"errors"
	"fmt"

	"baleen/internal/ops/jsonkv"
)

// seal encrypts a target's address too, since that is often a credential by itself.
func (o *Outbox) seal(target any) ([]byte, error) {
	key, err := o.cfg.SealKey()
	if err != nil {
		return nil, err
	}
	return key.SealJSON(target)
}

func (o *Outbox) unseal(s *subscription) (target Target, err error) {
	if s.Clear != nil {
		return *s.Clear, nil
	}
	err = o.open(s.Sealed, &target)
	return target, err
}

func (o *Outbox) open(sealed []byte, into any) error {
	key, err := o.cfg.SealKey()
	if err != nil {
		return err
	}
	if err := key.OpenJSON(sealed, into); err != nil {
		return errors.New("its address was sealed under another BALEEN_SEAL_KEY")
	}
	return nil
}

// sealStored seals the targets that version 0.1.0 left waiting. Without a key they stay as they are, and are
// still delivered. If it brings back what another replica has just sent, o.sent keeps that from being sent again.
func (o *Outbox) sealStored(ctx context.Context) error {
	return errors.Join(
		sealAll(ctx, o, o.subscriptions, func(s *subscription) *subscription { return s }),
		sealAll(ctx, o, o.deliveries, func(d *delivery) *subscription { return d.To }),
	)
}

func sealAll[T any](ctx context.Context, o *Outbox, store jsonkv.Store[T], targetOf func(*T) *subscription) error {
	names, err := store.Names(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		value, found, err := store.Get(ctx, name)
		if err != nil {
			return err
		}
		s := targetOf(&value)
		if !found || s == nil || s.Clear == nil {
			continue
		}
		if s.Sealed, err = o.seal(*s.Clear); err != nil {
			return fmt.Errorf("sealing a stored webhook: %w", err)
		}
		s.Clear = nil
		if err := store.Put(ctx, name, value); err != nil {
			return err
		}
	}
	return nil
}
