package browser

import (
	"context"
	"time"

	"baleen/internal/retry"
)

const (
	clockInterval  = 50 * time.Millisecond
	memoryInterval = 250 * time.Millisecond
)

// limitTime ends a page that takes too long. Time in which a request is open does not count, as the site's pace is
// not the page's fault, and whoever answers requests bounds it.
func (t *tab) limitTime(limit time.Duration) {
	for retry.Sleep(t.ctx, clockInterval) == nil {
		if t.spend(clockInterval) > limit {
			t.end(errTooSlow)
		}
	}
}

// spend counts time against the page, unless a request is open, and returns the sum.
func (t *tab) spend(d time.Duration) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open == 0 {
		t.spent += d
	}
	return t.spent
}

// limitMemory ends a page once the browser's processes together pass a limit.
func (t *tab) limitMemory(limit int64) {
	for retry.Sleep(t.ctx, memoryInterval) == nil {
		if t.memory(t.ctx) > limit {
			t.end(errTooLarge)
		}
	}
}

func (p *process) memory(ctx context.Context) (size int64) {
	var info struct{ ProcessInfo []struct{ ID int } }
	_ = p.call(ctx, "", "SystemInfo.getProcessInfo", nil, &info) // A browser that fails is noticed elsewhere.
	for _, child := range info.ProcessInfo {
		size += privateMemory(child.ID)
	}
	return size
}
