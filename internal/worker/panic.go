package worker

import (
	"context"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/worker/fault"
	"baleen/pkg/reason"
)

// do does the job. A panic fails this job alone, and the worker's other jobs go on.
func (j *jobRun) do(ctx context.Context) (res *message.Result) {
	caught := fault.Catch(func() { res = j.attempt(ctx) })
	if caught == nil {
		return res
	}
	j.log.Error("a panic while reading a page", zap.String("run_id", j.job.Run), zap.Stringer("document_id", j.job.ID),
		zap.String("panic", caught.What), zap.String("stack", caught.Stack))
	return failure(reason.New(reason.InternalError, ""), nil)
}
