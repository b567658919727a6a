package bus

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"baleen/internal/retry"
)

const (
	// Streams are stuck once stuckChecks in a row have found no leader. An election takes NATS up to nine seconds.
	stuckChecks        = 4
	stuckCheckInterval = 5 * time.Second
	// bucketPrefix starts the name of a key-value bucket's stream.
	bucketPrefix = "KV_"
)

// The lease is last, so that the term which follows its loss finds the others gone, and creates them.
var streamNames = []string{jobStream, bucketPrefix + cacheBucket, bucketPrefix + leaseBucket}

// deleteStuckStreams deletes all streams whenever one stays without a leader, until ctx ends. When servers restart in
// quick succession, the copies of a stream in memory can wait for each other for ever.
func (c *Conn) deleteStuckStreams(ctx context.Context) {
	for failed := 0; retry.Sleep(ctx, stuckCheckInterval) == nil; {
		if !c.lacksLeader(ctx) {
			failed = 0
			continue
		}
		failed++
		if failed < stuckChecks {
			continue
		}
		failed = 0
		c.log.Warn("a NATS stream stays without a leader; starting all streams afresh")
		for _, name := range streamNames {
			// A stream with no leader may be deleted without an answer. One that remains is found again.
			_ = c.js.DeleteStream(ctx, name)
		}
	}
}

// lacksLeader says whether a stream or a consumer has no leader although JetStream as a whole has one.
func (c *Conn) lacksLeader(ctx context.Context) bool {
	if _, err := c.js.AccountInfo(ctx); err != nil {
		return false
	}
	for _, name := range streamNames {
		stream, err := c.js.Stream(ctx, name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			continue
		}
		if err != nil || isLeaderless(stream.CachedInfo().Cluster) {
			return true
		}
	}
	for _, queue := range []Queue{CrawlQueue, OpenQueue} {
		consumer, err := c.js.Consumer(ctx, jobStream, string(queue))
		if errors.Is(goneIfMissing(err), ErrQueueGone) {
			continue
		}
		if err != nil || isLeaderless(consumer.CachedInfo().Cluster) {
			return true
		}
	}
	return false
}

func isLeaderless(cluster *jetstream.ClusterInfo) bool { return cluster != nil && cluster.Leader == "" }
