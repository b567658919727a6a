package frontier

import (
	"time"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
)

const (
	// maxBacklog bounds the Markdown and new URLs of all runs that wait for the store. A run that stops issuing jobs
	// still has up to a thousand out, so their pages must wait in the workers.
	maxBacklog = 64 << 20
	// reservedBacklog is what a run may hold whatever the others do, so that one held run does not stop the rest.
	reservedBacklog = 1 << 20
	// admissionCopies is how many times its lasting memory a new URL takes while it is encoded and stored.
	admissionCopies = 4
	// backlogWait is how long a result waits here for room before its worker must send it again.
	backlogWait = 5 * time.Second
)

// acceptResult gives a result to the state machine, once there is room for its page.
func (lr *liveRun) acceptResult(res *message.Result) error {
	start := time.Now()
	for {
		var released chan struct{}
		lr.leader.update(func(now time.Time) {
			adds := len(res.Markdown)+len(res.Links) > 0
			if adds && lr.backlog >= reservedBacklog && lr.leader.backlog() >= maxBacklog {
				released = lr.backlogReleased
				return
			}
			before := lr.state.Memory()
			lr.leader.scheduler.Result(res, now)
			lr.backlog += len(res.Markdown) + admissionCopies*int(lr.state.Memory()-before)
		})
		if released == nil {
			return nil
		}
		notify(lr.commitWanted)
		notify(lr.commitNow)
		select {
		case <-released:
		case <-lr.leader.draining.Done():
			return bus.ErrBusy
		case <-time.After(backlogWait - time.Since(start)):
			return bus.ErrBusy
		}
	}
}

// backlog sums the backlogs of all runs. The caller holds ld.mu.
func (ld *leader) backlog() (bytes int) {
	for _, lr := range ld.runs {
		bytes += lr.backlog
	}
	return bytes
}

func (lr *liveRun) releaseBacklog(stored int) {
	lr.leader.mu.Lock()
	defer lr.leader.mu.Unlock()
	lr.backlog -= stored
	close(lr.backlogReleased)
	lr.backlogReleased = make(chan struct{})
}
