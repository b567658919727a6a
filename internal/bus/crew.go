package bus

import "time"

// idleTime is how long a goroutine of a crew waits for another task.
const idleTime = time.Second

// crew runs each task at once, if it can on a goroutine that has done one before: growing a new
// stack for every job and request would take a hundredth of a crawl's CPU.
type crew chan func()

func (c crew) run(task func()) {
	select {
	case c <- task:
	default:
		go c.work(task)
	}
}

func (c crew) work(task func()) {
	idle := time.NewTimer(idleTime)
	for {
		task()
		idle.Reset(idleTime)
		select {
		case task = <-c:
		case <-idle.C:
			return
		}
	}
}
