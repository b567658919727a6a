package subprocess

import (
	"errors"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// memoryInterval is short enough that a child overshoots its limit by tens of megabytes.
const memoryInterval = 20 * time.Millisecond

// ErrMemory is the error of an exchange in which a child passed the limit of LimitMemory.
var ErrMemory = errors.New("the process took too much memory")

// LimitMemory kills the process once it has more than limit bytes resident, until stop is called.
// The parent watches, because a child that is stuck cannot watch itself.
func (p *Process) LimitMemory(limit int64) (stop func()) {
	done := make(chan struct{})
	go func() {
		child := process.Process{Pid: int32(p.cmd.Process.Pid)}
		ticker := time.NewTicker(memoryInterval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-p.exited:
				return
			case <-ticker.C:
			}
			if memory, err := child.MemoryInfo(); err == nil && int64(memory.RSS) > limit {
				p.abort(ErrMemory)
			}
		}
	}()
	return func() { close(done) }
}
