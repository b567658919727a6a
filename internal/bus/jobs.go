package bus

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"baleen/internal/retry"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	jobStream  = "BALEEN_JOBS"
	jobSubject = "baleen.jobs."
	// jobBytes is reserved in the server's memory. A job that does not fit is lost, and so is published again.
	jobBytes = 64 << 20
	// ackWait is how long a dead worker's jobs stay with it.
	ackWait  = 10 * time.Second
	pullWait = 5 * time.Second
)

// protocol changes when a service of the last release would misread a job or a scan reply. Services take those only
// from others with the same protocol, so in a rolling upgrade they wait for each other and block no page.
const protocol = "2"

// Queue is one of the queues of jobs. Workers keep slots for each, so a page that a caller is
// waiting for never stands behind a crawl, and no page behind one that needs a browser.
type Queue string

// The queues.
const (
	CrawlQueue       Queue = "crawl-" + protocol
	OpenQueue        Queue = "open-" + protocol
	RenderCrawlQueue Queue = "render-crawl-" + protocol
	RenderOpenQueue  Queue = "render-open-" + protocol
)

// ResetJobs creates the job queue if need be, and empties it.
func (c *Conn) ResetJobs(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	stream, err := c.js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: jobStream, Subjects: []string{jobSubject + ">"}, Retention: jetstream.WorkQueuePolicy,
		Storage: jetstream.MemoryStorage, Replicas: c.replicas, Discard: jetstream.DiscardNew, MaxBytes: jobBytes,
	})
	if err != nil {
		return fmt.Errorf("creating the job stream: %w", err)
	}
	for _, queue := range queues {
		_, err := stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: string(queue), FilterSubject: jobSubject + string(queue) + ".*",
			AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait,
			MaxDeliver: -1, MaxAckPending: -1, MaxWaiting: 16384, MemoryStorage: true,
		})
		if err != nil {
			return fmt.Errorf("creating the consumer %s: %w", queue, err)
		}
	}
	return stream.Purge(ctx)
}

// ErrTooLarge says that a job is over the NATS server's max_payload.
var ErrTooLarge = nats.ErrMaxPayload

// PublishJob queues a job without waiting for JetStream. QueueState shows whether any were lost.
func (c *Conn) PublishJob(queue Queue, runID string, job []byte) error {
	return c.nc.Publish(jobSubject+string(queue)+"."+runID, job)
}

// PurgeJobs drops the jobs of a run.
func (c *Conn) PurgeJobs(ctx context.Context, runID string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := c.js.Stream(ctx, jobStream)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(jobSubject+"*."+runID))
}

// QueueState is what the job queue holds.
type QueueState struct {
	// Ready jobs wait for a worker, and ReadyToRender ones for a browser.
	Ready, ReadyToRender int
	// Rendering counts all that are in the render queues.
	Rendering int
	// Jobs are numbered as they come. First is the oldest that is still there, and Last the newest ever.
	First, Last uint64
}

// Cleared says whether every job that had come by an earlier state has left the queue.
func (q QueueState) Cleared(earlier QueueState) bool {
	return q.First == 0 || q.First > earlier.Last || q.Last < earlier.Last
}

// ErrQueueGone says that NATS no longer has the job queue.
var ErrQueueGone = errors.New("the job queue is gone")

// QueueState asks JetStream about the job queue.
func (c *Conn) QueueState(ctx context.Context) (state QueueState, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := c.js.Stream(ctx, jobStream)
	if err != nil {
		return state, goneIfMissing(err)
	}
	state.First, state.Last = stream.CachedInfo().State.FirstSeq, stream.CachedInfo().State.LastSeq
	for _, queue := range queues {
		consumer, err := stream.Consumer(ctx, string(queue))
		if err != nil {
			return state, goneIfMissing(err)
		}
		state.count(queue, consumer.CachedInfo())
	}
	return state, nil
}

func goneIfMissing(err error) error {
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) {
		return ErrQueueGone
	}
	return err
}

// JobHandler does a job, and says whether the frontier has its result. A redelivered job
// is one that a worker had before.
type JobHandler func(job []byte, redelivered bool) (done bool)

// Work pulls jobs for free slots only, until ctx ends, and returns when the running jobs are over.
func (c *Conn) Work(ctx context.Context, queue Queue, slots int, handle JobHandler) {
	taken := make(chan struct{}, slots)
	var jobs sync.WaitGroup
	defer jobs.Wait()
	jobs.Go(func() { c.reportSlots(ctx, queue, slots) })
	goroutines := make(goroutinePool)
	start := func(m jetstream.Msg) {
		taken <- struct{}{}
		jobs.Add(1)
		goroutines.run(func() {
			defer jobs.Done()
			handleWithHeartbeat(m, handle)
			<-taken
		})
	}
	delays := retry.Forever(ctx)
	for ctx.Err() == nil {
		consumer, err := c.js.Consumer(ctx, jobStream, string(queue))
		for err == nil {
			select {
			case <-ctx.Done():
				return
			case taken <- struct{}{}: // waits for a free slot
				<-taken
			}
			if err = pull(ctx, consumer, slots-len(taken), start); err == nil {
				delays.Reset()
			}
		}
		_ = retry.Sleep(ctx, delays.NextBackOff())
	}
}

func pull(ctx context.Context, consumer jetstream.Consumer, free int, start func(jetstream.Msg)) error {
	ctx, cancel := context.WithTimeout(ctx, pullWait)
	defer cancel()
	batch, err := consumer.Fetch(free, jetstream.FetchContext(ctx))
	if err != nil {
		return err
	}
	for m := range batch.Messages() {
		start(m)
	}
	return batch.Error()
}

// handleWithHeartbeat tells JetStream that the job is alive for as long as it is handled.
func handleWithHeartbeat(m jetstream.Msg, handle JobHandler) {
	if relayed(m.Headers()) {
		_ = m.Term()
		return
	}
	stop := heartbeat(ackWait/4, func() { _ = m.InProgress() })
	defer stop()
	meta, err := m.Metadata()
	done := handle(m.Data(), err != nil || meta.NumDelivered > 1)
	// If the ack or nak is lost, the job is only delivered again.
	if done {
		_ = m.Ack()
	} else {
		_ = m.Nak()
	}
}
