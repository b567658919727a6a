package cli

import (
	"cmp"
	"context"
	"fmt"
	"os/user"
	"time"

	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/run/exception"
)

// auditTimeout is how long a command tries to write its audit entry.
const auditTimeout = 10 * time.Second

// Allow adds the exception in the name of this machine's user, and audits it as a server would.
func (s *inStore) Allow(ctx context.Context, runID string, passage exception.ID) (exception.Exception, error) {
	allowed, err := s.Local.Allow(identity.With(ctx, identity.Caller{Name: localActor()}), runID, passage)
	if err != nil {
		return allowed, err
	}
	return allowed, s.audit(ctx, audit.Event{Action: audit.ActionAllow, Run: runID, Passage: passage})
}

// Revoke removes the exception, and audits that.
func (s *inStore) Revoke(ctx context.Context, passage exception.ID) error {
	if err := s.Local.Revoke(ctx, passage); err != nil {
		return err
	}
	return s.audit(ctx, audit.Event{Action: audit.ActionRevoke, Passage: passage})
}

func (s *inStore) audit(ctx context.Context, e audit.Event) error {
	e.Tenant, e.Outcome = s.Name, "ok"
	e.Actor, e.Role = localActor(), string(identity.Reviewer)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), auditTimeout)
	defer cancel()
	if err := audit.Append(ctx, s.store, s.env.Log, e); err != nil {
		return fmt.Errorf("the change is made, but could not be written to the audit log: %w", err)
	}
	return nil
}

func localActor() string {
	current, err := user.Current()
	if err != nil { // a container may run under a number that has no name
		return "local"
	}
	return "local:" + cmp.Or(current.Username, current.Uid)
}
