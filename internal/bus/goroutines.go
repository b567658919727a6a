package bus

import "time"

// idleTime is how long a pooled goroutine waits for another task.
const idleTime = time.Second

// goroutinePool runs each task at once, if it can on a goroutine that has done one before. Growing a new
// stack for every job and request takes 2% of the CPU of a crawl of small pages.
type goroutinePool chan func()

func (p goroutinePool) run(task func()) {
	select {
	case p <- task:
	default:
		go p.work(task)
	}
}

func (p goroutinePool) work(task func()) {
	idle := time.NewTimer(idleTime)
	for {
		task()
		idle.Reset(idleTime)
		select {
		case task = <-p:
		case <-idle.C:
			return
		}
	}
}
