package server

import (
	"context"
	"time"

	"baleen/pkg/guard"
	"baleen/pkg/reason"
)

// seedLookupTime is how long a form waits for DNS. A slower name is left to the run.
const seedLookupTime = 3 * time.Second

// checkSeed returns why a worker is sure to refuse a seed, or nil. The worker's own guard still judges each run.
func (d *deps) checkSeed(ctx context.Context, address string) *reason.Error {
	u, err := d.guard.Check(address, guard.Intranet)
	if workersAreElsewhere := d.env.NATS.URL != ""; workersAreElsewhere {
		return underAnySettings(reason.Of(err))
	}
	if err != nil {
		return reason.Of(err)
	}
	ctx, cancel := context.WithTimeout(ctx, seedLookupTime)
	defer cancel()
	_, err = d.guard.Lookup(ctx, u, guard.Intranet)
	refusal := reason.Of(err)
	if refusal != nil && (refusal.Code == reason.SSRFBlocked || refusal.Rule == guard.RuleNoSuchHost) {
		return refusal
	}
	return nil
}

// underAnySettings drops a refusal that a worker with settings of its own may not share.
func underAnySettings(refusal *reason.Error) *reason.Error {
	if refusal == nil || guard.Openable(refusal.Rule) ||
		refusal.Rule == guard.RuleBlockedHosts || refusal.Rule == guard.RuleBlockedCIDRs {
		return nil
	}
	return refusal
}
