// Package ops holds the operations that callers ask for, under every interface. It reads from the store,
// and passes changes to the leading frontier. Every operation keeps to one tenant.
package ops

import (
	"errors"

	"baleen/internal/apierr"
	"baleen/internal/bus"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/runstore"
)

// Service is safe for concurrent use.
type Service struct {
	store *runstore.Store
	conn  *bus.Conn
	key   login.Key
}

// New returns a service. With a nil conn it can only read and delete.
func New(store *runstore.Store, conn *bus.Conn, key login.Key) *Service {
	return &Service{store: store, conn: conn, key: key}
}

// Tenant is the service bound to one tenant. The runs of any other do not exist for it.
type Tenant struct {
	Name    string
	service *Service
}

// For binds the service to a tenant.
func (s *Service) For(tenant string) Tenant { return Tenant{Name: tenant, service: s} }

// Ref returns the full name of the tenant's run with an id.
func (t Tenant) Ref(id string) run.Ref { return run.Ref{Tenant: t.Name, ID: id} }

// publicError turns the store's errors about a run or a page into the caller's.
func publicError(err error, what string) error {
	switch {
	case errors.Is(err, runstore.ErrNotFound):
		return apierr.Errorf(apierr.NotFound, "there is no such %s", what)
	case errors.Is(err, runstore.ErrDamaged), errors.Is(err, runstore.ErrNewerFormat):
		return apierr.Errorf(apierr.Conflict, "%v", err)
	default:
		return err
	}
}

// invalid reports an error as the caller's mistake.
func invalid(err error) error { return apierr.Errorf(apierr.Invalid, "%v", err) }
