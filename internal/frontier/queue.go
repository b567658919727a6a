package frontier

import (
	"errors"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/retry"
)

// watchQueue republishes the jobs that NATS has lost.
//
// A job leaves the queue only after its result has arrived. So watchQueue notes the queue's newest job, and waits
// until that and all older ones have left. A job that was issued before the note and still has no result is lost.
func (ld *leader) watchQueue() {
	stop := ld.watchSlots(bus.CrawlQueue, ld.reportSlots)
	defer stop()
	stopBrowsers := ld.watchSlots(bus.RenderCrawlQueue, ld.reportBrowsers)
	defer stopBrowsers()
	var (
		checkpoint bus.QueueState
		// Every job issued before covered had been published when the checkpoint was read.
		covered time.Time
	)
	for last := time.Now(); retry.Sleep(ld.draining, pollInterval) == nil; last = time.Now() {
		state, err := ld.conn.QueueState(ld.draining)
		if errors.Is(err, bus.ErrQueueGone) {
			if err = ld.resetQueue(); err == nil {
				covered = time.Now()
			}
		}
		if err != nil {
			ld.log.Debug("cannot read the job queue", zap.Error(err))
			continue
		}
		ld.update(func(time.Time) {
			ld.metrics.ready.Set(float64(state.Ready + ld.scheduler.Waiting()))
			ld.metrics.readyToRender.Set(float64(state.ReadyToRender + ld.scheduler.WaitingForBrowsers()))
		})
		ld.dropStrandedJobs(state)
		if !covered.IsZero() && !state.Cleared(checkpoint) {
			continue
		}
		var lost []*message.Job
		ld.update(func(time.Time) { lost = ld.scheduler.Out(covered) })
		checkpoint, covered = state, last
		if len(lost) > 0 {
			ld.log.Warn("NATS lost jobs; publishing them again", zap.Int("jobs", len(lost)))
			ld.metrics.republished.Add(float64(len(lost)))
			ld.publish(lost)
			covered = time.Time{} // the checkpoint predates the republished jobs
		}
	}
}

func (ld *leader) reportSlots(worker string, slots int) {
	ld.update(func(now time.Time) { ld.scheduler.Worker(worker, slots, now) })
}

// watchSlots passes on the workers' reports of their slots for a queue, until stop is called.
func (ld *leader) watchSlots(queue bus.Queue, report func(worker string, slots int)) (stop func()) {
	stop, err := ld.conn.WatchSlots(queue, report)
	if err != nil {
		ld.log.Error("cannot subscribe", zap.Error(err))
		return func() {}
	}
	return stop
}
