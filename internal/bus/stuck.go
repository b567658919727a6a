package bus

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"baleen/internal/retry"
)

const (
	// A stream is stuck once stuckChecks in a row have found the same symptom. An election takes up to nine seconds.
	stuckChecks        = 4
	stuckCheckInterval = 5 * time.Second
	// bucketPrefix starts the name of a key-value bucket's stream.
	bucketPrefix = "KV_"
)

// The lease is last, so that the term which follows its loss finds the others gone, and creates them.
var streamNames = []string{jobStream, bucketPrefix + cacheBucket, bucketPrefix + leaseBucket}

// deleteStuckStreams deletes all streams whenever one is stuck, until ctx ends. When servers restart in quick
// succession, the copies of a stream in memory can wait for each other for ever. Or a stream starts again at 1 while
// its consumer keeps its place, and so never delivers the new jobs.
func (c *Conn) deleteStuckStreams(ctx context.Context) {
	last, checks := "", 0
	for retry.Sleep(ctx, stuckCheckInterval) == nil {
		symptom := c.findSymptom(ctx)
		if symptom != last {
			last, checks = symptom, 0
		}
		checks++
		if symptom == "" || checks < stuckChecks {
			continue
		}
		checks = 0
		c.log.Warn("a NATS stream is stuck; deleting all streams", zap.String("symptom", symptom))
		for _, name := range streamNames {
			// A stream with no leader may be deleted without an answer. One that remains is found again.
			_ = c.js.DeleteStream(ctx, name)
		}
	}
}

// findSymptom returns a sign that a stream may be stuck, or "". There is none while JetStream as a whole is away.
func (c *Conn) findSymptom(ctx context.Context) string {
	if _, err := c.js.AccountInfo(ctx); err != nil {
		return ""
	}
	var jobs jetstream.StreamState
	for _, name := range streamNames {
		stream, err := c.js.Stream(ctx, name)
		switch {
		case errors.Is(err, jetstream.ErrStreamNotFound):
		case err != nil || isLeaderless(stream.CachedInfo().Cluster):
			return name + " has no leader"
		case name == jobStream:
			jobs = stream.CachedInfo().State
		}
	}
	stranded := jobs.Msgs > 0
	for _, queue := range queues {
		consumer, err := c.js.Consumer(ctx, jobStream, string(queue))
		switch {
		case errors.Is(goneIfMissing(err), ErrQueueGone):
			return "" // the leader creates it
		case err != nil || isLeaderless(consumer.CachedInfo().Cluster):
			return string(queue) + " has no leader"
		case consumer.CachedInfo().Delivered.Stream > jobs.LastSeq:
			// A busy consumer can seem ahead too, as the stream was read first, but never twice at the same job.
			return fmt.Sprintf("%s is ahead of its stream, at job %d", queue, consumer.CachedInfo().Delivered.Stream)
		case mayHold(consumer.CachedInfo(), jobs.FirstSeq):
			stranded = false
		}
	}
	if stranded {
		return fmt.Sprintf("no consumer has job %d", jobs.FirstSeq)
	}
	return ""
}

func isLeaderless(cluster *jetstream.ClusterInfo) bool { return cluster != nil && cluster.Leader == "" }

// mayHold says whether a job can be among those that a consumer has yet to deliver, or to get an ack for.
func mayHold(consumer *jetstream.ConsumerInfo, job uint64) bool {
	return consumer.AckFloor.Stream < job && (consumer.NumPending > 0 || consumer.NumAckPending > 0)
}
