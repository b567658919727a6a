package bus

import (
	"context"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

var (
	renderQueues = []Queue{RenderCrawlQueue, RenderOpenQueue}
	queues       = append([]Queue{CrawlQueue, OpenQueue}, renderQueues...)
)

func (q *QueueState) count(queue Queue, info *jetstream.ConsumerInfo) {
	if !slices.Contains(renderQueues, queue) {
		q.Ready += int(info.NumPending)
		return
	}
	q.ReadyToRender += int(info.NumPending)
	q.Rendering += int(info.NumPending) + info.NumAckPending
}

// PurgeRenderQueues drops the jobs that are for a browser.
func (c *Conn) PurgeRenderQueues(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := c.js.Stream(ctx, jobStream)
	if err != nil {
		return fmt.Errorf("finding the job stream: %w", err)
	}
	for _, queue := range renderQueues {
		if err := stream.Purge(ctx, jetstream.WithPurgeSubject(jobSubject+string(queue)+".*")); err != nil {
			return fmt.Errorf("purging %s: %w", queue, err)
		}
	}
	return nil
}
