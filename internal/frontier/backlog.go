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
	// ownBacklog is what a run may hold whatever the others do, so that one held run does not stop the rest.
	ownBacklog = 1 << 20
	// backlogWait is how long a result keeps its room among the requests before its worker must send it again.
	backlogWait = 5 * time.Second
)

// take gives a result to the state machine, once there is room for its page.
func (l *liveRun) take(res *message.Result) error {
	for start := time.Now(); ; {
		var eased chan struct{}
		l.t.change(func(now time.Time) {
			if len(res.Markdown) > 0 && l.backlog >= ownBacklog && l.t.backlog() >= maxBacklog {
				eased = l.eased
				return
			}
			l.backlog += len(res.Markdown)
			l.t.core.Result(res, now)
		})
		if eased == nil {
			return nil
		}
		signal(l.dirty)
		signal(l.hurry)
		select {
		case <-eased:
		case <-l.t.leaving.Done():
			return bus.ErrBusy
		case <-time.After(backlogWait - time.Since(start)):
			return bus.ErrBusy
		}
	}
}

// backlog needs t.mu.
func (t *term) backlog() (bytes int) {
	for _, l := range t.runs {
		bytes += l.backlog
	}
	return bytes
}

func (l *liveRun) ease(stored int) {
	l.t.mu.Lock()
	defer l.t.mu.Unlock()
	l.backlog -= stored
	close(l.eased)
	l.eased = make(chan struct{})
}
