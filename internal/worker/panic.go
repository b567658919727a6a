package worker

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/pkg/reason"
)

// do does the job. A panic fails this job alone, and the worker's other jobs go on.
func (j *jobRun) do(ctx context.Context) (res *message.Result) {
	caught := catchPanic(func() { res = j.attempt(ctx) })
	if caught == nil {
		return res
	}
	j.log.Error("a panic while reading a page", zap.String("run_id", j.job.Run), zap.Stringer("document_id", j.job.ID),
		zap.String("panic", caught.what), zap.String("stack", caught.stack))
	return failure(reason.New(reason.InternalError, ""), nil)
}

// fault is what may be logged of a panic. It holds no remote text.
type fault struct{ what, stack string }

// catchPanic runs work, and returns its panic or nil. A goroutine that reads a site's bytes for a job must use it,
// and the job then panics with the fault.
func catchPanic(work func()) (caught *fault) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *fault:
			caught = value
		case runtime.Error:
			caught = &fault{what: value.Error(), stack: string(debug.Stack())}
		default: // the value itself may quote the page
			caught = &fault{what: fmt.Sprintf("%T", value), stack: string(debug.Stack())}
		}
	}()
	work()
	return nil
}
