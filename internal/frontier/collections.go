package frontier

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
)

var (
	errRemoving        = errors.New("the collection is being removed")
	errCollectionLogin = errors.New("the collection's headers were sealed under another key")
)

func collectionOf(command *message.Command) collection.Ref {
	return collection.Ref{Tenant: command.Tenant, Name: command.Collection}
}

// lockCollection keeps this leader's other writers from a collection's address.
func (ld *leader) lockCollection(ref collection.Ref) (unlock func()) {
	lock, _ := ld.collectionLocks.LoadOrStore(ref, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	return lock.(*sync.Mutex).Unlock
}

// define creates a collection, or replaces all that its caller chose.
func (ld *leader) define(command *message.Command) error {
	ref := collectionOf(command)
	if err := ld.store.CreateAddress(ld.ctx, ref); err != nil {
		return err
	}
	_, err := ld.store.PutCollection(ld.ctx, ref, func(c *collection.Stored) error {
		if c.Removing {
			return errRemoving
		}
		if c.CreatedAt.IsZero() {
			c.CreatedAt = time.Now().UTC()
		}
		if location := ld.store.AddressOf(ref); strings.HasPrefix(location, "s3://") {
			c.Location = location
		}
		c.Configure(command.Settings)
		c.Webhook, c.HasWebhook = command.Webhook, command.Webhook != nil
		return ld.setLogin(c, command.Login)
	})
	return err
}

// removeCollection removes a collection with its address and its runs. If it breaks off, a service finishes it.
func (ld *leader) removeCollection(ref collection.Ref) error {
	c, err := ld.store.UpdateCollection(ld.ctx, ref, func(c *collection.Stored) error {
		c.Removing = true
		return nil
	})
	if errors.Is(err, runstore.ErrBadCollection) { // its runs are unknown, and stay
		return ld.store.DeleteCollection(ld.ctx, ref)
	}
	if err != nil {
		return err
	}
	return ld.finishRemoval(&c)
}

func (ld *leader) finishRemoval(c *collection.Stored) error {
	ref := c.Ref
	if c.Refreshing != "" {
		if err := ld.stopRefresh(run.Ref{Tenant: ref.Tenant, ID: c.Refreshing}); err != nil {
			return err
		}
		c.Runs = append(c.Runs, c.Refreshing)
	}
	unlock := ld.lockCollection(ref)
	defer unlock()
	now, err := ld.store.Collection(ld.ctx, ref)
	if errors.Is(err, runstore.ErrNoCollection) || err == nil && !now.Removing { // another call was first
		return nil
	}
	if err != nil {
		return err
	}
	if err := ld.deleteRuns(ref.Tenant, c.Runs); err != nil {
		return err
	}
	ld.log.Info("removing a collection", zap.String("collection", ref.Name), zap.String("tenant", ref.Tenant))
	return ld.store.DeleteCollection(ld.ctx, ref)
}

// stopRefresh cancels a run, and returns once nothing writes to it.
func (ld *leader) stopRefresh(ref run.Ref) error {
	err := ld.cancel(ref)
	if err != nil && !errors.Is(err, runstore.ErrNotFound) && !errors.Is(err, runstore.ErrDamaged) {
		return err
	}
	if lr := ld.findLive(ref); lr != nil {
		<-lr.done
	}
	return nil
}

func (ld *leader) deleteRuns(tenant string, runIDs []string) error {
	for _, id := range runIDs {
		if err := ld.deleteRun(run.Ref{Tenant: tenant, ID: id}); err != nil {
			return fmt.Errorf("removing run %s: %w", id, err)
		}
	}
	return nil
}
