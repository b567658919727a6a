package ops

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"baleen/internal/apierr"
	"baleen/internal/bus/message"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
)

// Definition asks for a collection to be just so.
type Definition struct {
	Name string
	collection.Settings
	// Header goes only to the seeds' origin, and is never stored in clear.
	Header http.Header
	// Webhook is told of the end of each refresh. Only a server takes one.
	Webhook *webhook.Target
}

func (t Tenant) collectionRef(name string) collection.Ref {
	return collection.Ref{Tenant: t.Name, Name: name}
}

// Define creates a collection, or replaces the settings of the one that has the name. It starts no refresh, but a
// service soon does if the request or the login is new.
func (t Tenant) Define(ctx context.Context, d Definition) (collection.Collection, error) {
	if d.Webhook != nil {
		return collection.Collection{}, apierr.Errorf(apierr.Invalid, "only a server sends webhooks: give --server")
	}
	return t.DefineWith(ctx, d, nil)
}

// DefineWith is Define for a caller who has approved and sealed the webhook.
func (t Tenant) DefineWith(ctx context.Context, d Definition, sealedWebhook []byte) (c collection.Collection, _ error) {
	settings, err := t.NormalizeDefinition(ctx, d)
	if err != nil {
		return c, err
	}
	existing, err := t.service.store.CollectionVersions(ctx, t.Name)
	if err != nil {
		return c, err
	}
	if len(existing) >= collection.MaxPerTenant && existing[t.collectionRef(d.Name)] == 0 {
		return c, apierr.Errorf(apierr.Conflict, "a tenant has at most %d collections: remove one", collection.MaxPerTenant)
	}
	command := &message.Command{
		Op: message.Define, Ref: t.Ref(""), Collection: d.Name, Settings: settings, Webhook: sealedWebhook,
	}
	if err := t.service.attachLogin(command, settings.Request.URLs, d.Header); err != nil {
		return c, err
	}
	if _, err := t.service.send(ctx, command); err != nil {
		return c, err
	}
	return t.Collection(ctx, d.Name)
}

// NormalizeDefinition returns a definition's settings as they would be stored.
func (t Tenant) NormalizeDefinition(ctx context.Context, d Definition) (settings collection.Settings, err error) {
	if !collection.ValidName(d.Name) {
		return settings, apierr.Errorf(apierr.Invalid, collection.NameRule)
	}
	settings = d.WithDefaults()
	if err := settings.Validate(); err != nil {
		return settings, invalid(err)
	}
	settings.Request, err = t.Normalize(ctx, settings.Request)
	return settings, err
}

// Collection returns the collection that has a name.
func (t Tenant) Collection(ctx context.Context, name string) (collection.Collection, error) {
	stored, err := t.service.store.Collection(ctx, t.collectionRef(name))
	switch {
	case errors.Is(err, runstore.ErrNoCollection):
		err = leaderError(message.NoCollection)
	case errors.Is(err, runstore.ErrBadCollection):
		err = apierr.Errorf(apierr.Conflict, "%v", err)
	}
	return stored.Collection, err
}

// Collections returns the tenant's collections, by name.
func (t Tenant) Collections(ctx context.Context) ([]collection.Collection, error) {
	all, err := t.service.store.Collections(ctx, t.Name)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b collection.Collection) int { return cmp.Compare(a.Name, b.Name) })
	return all, nil
}

// Refresh starts a refresh and returns its run, or returns the one under way. When that run has ended, the collection
// is up to date. A repeat with the same key, if one is given, gives the same run for as long as that is kept.
func (t Tenant) Refresh(ctx context.Context, name, key string) (run.Info, error) {
	return t.refresh(ctx, name, key, false)
}

// RefreshAfterChange is Refresh for a site that has just changed. If a refresh is under way, a service runs another
// after it.
func (t Tenant) RefreshAfterChange(ctx context.Context, name, key string) (run.Info, error) {
	return t.refresh(ctx, name, key, true)
}

func (t Tenant) refresh(ctx context.Context, name, key string, siteChanged bool) (run.Info, error) {
	command := &message.Command{Op: message.Refresh, Ref: t.Ref(""), Collection: name, SiteChanged: siteChanged}
	if key != "" {
		command.Key = run.Hash([]byte(key))
	}
	reply, err := t.service.send(ctx, command)
	if err != nil {
		return run.Info{}, err
	}
	return t.Status(ctx, reply.Run, 0)
}

// RemoveCollection cancels a collection's refresh, and removes the collection with its address and its runs.
func (t Tenant) RemoveCollection(ctx context.Context, name string) error {
	_, err := t.service.send(ctx, &message.Command{Op: message.RemoveCollection, Ref: t.Ref(""), Collection: name})
	return err
}

// leaveCollection takes a run that is to be deleted off its collection's list. It refuses the current one.
func (t Tenant) leaveCollection(ctx context.Context, info *run.Info) error {
	var refusal error
	// Any other error leaves only a stale id in the list, and a full store must still allow deleting.
	_, _ = t.service.store.UpdateCollection(ctx, t.collectionRef(info.Collection), func(c *collection.Stored) error {
		if c.Current.Run == info.ID {
			refusal = apierr.Errorf(apierr.Conflict,
				"the run is the current one of the collection %s: refresh or remove the collection instead", c.Name)
			return refusal
		}
		c.Forget(info.ID)
		return nil
	})
	return refusal
}
