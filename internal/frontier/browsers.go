package frontier

import (
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
)

const (
	// browserTTL is how long pages wait for browsers that have gone. It outlasts the restart of a worker.
	browserTTL = 2 * time.Minute
	// firstReports is the time within which a new leader hears from every worker.
	firstReports = 3 * time.Second
)

// browsers knows whether the fleet has a worker with a browser. It is safe for concurrent use.
type browsers struct{ until atomic.Pointer[time.Time] }

// expect counts on a browser for a time from now.
func (b *browsers) expect(d time.Duration) { b.until.Store(new(time.Now().Add(d))) }

func (b *browsers) exist() bool {
	until := b.until.Load()
	return until != nil && time.Now().Before(*until)
}

// noteBrowsers lets a result that asks for a browser stand as it is, if the fleet has none.
func (ld *leader) noteBrowsers(res *message.Result, job *message.Job) {
	if res.HasBrowser {
		ld.browsers.expect(browserTTL)
	}
	isFirstFetch := job != nil && !job.Render && job.Source == "" && job.Copy == nil
	res.WantsBrowser = res.WantsBrowser && isFirstFetch && ld.browsers.exist()
}

// queueFor returns a job's queue. While there is no browser, any worker answers a job for one, and says so.
func (ld *leader) queueFor(job *message.Job) bus.Queue {
	switch render := job.Render && ld.browsers.exist(); {
	case render && job.Open:
		return bus.RenderOpenQueue
	case render:
		return bus.RenderCrawlQueue
	case job.Open:
		return bus.OpenQueue
	default:
		return bus.CrawlQueue
	}
}

// reportBrowsers takes a worker's report of its browsers.
func (ld *leader) reportBrowsers(worker string, slots int) {
	ld.browsers.expect(browserTTL)
	ld.update(func(now time.Time) { ld.scheduler.Browsers(worker, slots, now) })
}

// dropStrandedJobs empties the render queues once nobody works on them. Their jobs then count as lost, and are
// published again for any worker.
func (ld *leader) dropStrandedJobs(state bus.QueueState) {
	if state.Rendering == 0 || ld.browsers.exist() {
		return
	}
	if err := ld.conn.PurgeRenderQueues(ld.draining); err != nil {
		ld.log.Debug("cannot empty the render queues", zap.Error(err))
	}
}
