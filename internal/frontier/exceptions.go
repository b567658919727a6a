package frontier

import (
	"slices"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run/exception"
	"baleen/pkg/weburl"
)

// tenantExceptions is a tenant's exceptions as the store had them at some time.
type tenantExceptions struct {
	bySite map[string][]exception.ID
	readAt time.Time
}

// loadExceptions reads a tenant's exceptions, for all its jobs from now on.
func (ld *leader) loadExceptions(tenant string) error {
	readAt := time.Now()
	bySite, err := ld.store.ExceptionIDs(ld.draining, tenant)
	if err != nil {
		return err
	}
	ld.mu.Lock()
	defer ld.mu.Unlock()
	if readAt.After(ld.exceptions[tenant].readAt) { // a slow read must not undo a later one
		ld.exceptions[tenant] = tenantExceptions{bySite, readAt}
	}
	return nil
}

// reloadExceptions lets a revocation reach the crawls that are going.
func (ld *leader) reloadExceptions() {
	tenants := map[string]bool{}
	ld.mu.Lock()
	for _, lr := range ld.runs {
		if len(ld.exceptions[lr.ref.Tenant].bySite) > 0 {
			tenants[lr.ref.Tenant] = true
		}
	}
	ld.mu.Unlock()
	for tenant := range tenants {
		_ = ld.loadExceptions(tenant) // watchStore reports a store that is down
	}
}

// of returns the exceptions that are filed under an address's site.
func (e tenantExceptions) of(address string) []exception.ID {
	if len(e.bySite) == 0 {
		return nil
	}
	u, err := weburl.Parse(address)
	if err != nil {
		return nil
	}
	return e.bySite[exception.SiteTag(u)]
}

// usesOnlyItsExceptions reports whether a result names no exception that its job lacked.
func usesOnlyItsExceptions(res *message.Result, job *message.Job) bool {
	isUnknown := func(id exception.ID) bool { return !slices.Contains(job.Exceptions, id) }
	return !slices.ContainsFunc(res.Record.Exceptions, isUnknown)
}
