package frontier

import (
	"time"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
)

const (
	// maxBacklog bounds the Markdown of all runs that waits for the store. A run that stops issuing jobs
	// still has up to a thousand out, so their pages must wait in the workers.
	maxBacklog = 64 << 20
	// reservedBacklog is what a run may hold whatever the others do, so that one held run does not stop the rest.
	reservedBacklog = 1 << 20
	// backlogWait is how long a result keeps its room among the requests before its worker must send it again.
	backlogWait = 5 * time.Second
)

// acceptResult gives a result to the state machine, once there is room for its page.
func (l *liveRun) acceptResult(res *message.Result) error {
	for start := time.Now(); ; {
		var eased chan struct{}
		l.leader.update(func(now time.Time) {
			if len(res.Markdown) > 0 && l.backlog >= reservedBacklog && l.leader.backlog() >= maxBacklog {
				eased = l.backlogReleased
				return
			}
			l.backlog += len(res.Markdown)
			l.leader.scheduler.Result(res, now)
		})
		if eased == nil {
			return nil
		}
		notify(l.commitWanted)
		notify(l.commitNow)
		select {
		case <-eased:
		case <-l.leader.draining.Done():
			return bus.ErrBusy
		case <-time.After(backlogWait - time.Since(start)):
			return bus.ErrBusy
		}
	}
}

// backlog needs t.mu.
func (t *leader) backlog() (bytes int) {
	for _, l := range t.runs {
		bytes += l.backlog
	}
	return bytes
}

func (l *liveRun) releaseBacklog(stored int) {
	l.leader.mu.Lock()
	defer l.leader.mu.Unlock()
	l.backlog -= stored
	close(l.backlogReleased)
	l.backlogReleased = make(chan struct{})
}
