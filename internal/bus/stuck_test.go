package bus

import (
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"baleen/internal/testkit/proc"
)

func TestOnlyAJobThatItsConsumerHasPassedCountsAsStuck(t *testing.T) {
	c, ctx := connect(t), t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	wantNoSymptom := func(state string) {
		t.Helper()
		if symptom := c.findSymptom(ctx); symptom != "" {
			t.Errorf("%s: %s", state, symptom)
		}
	}
	awaitReady := func(n int) {
		proc.Await(t, "the job to arrive", func() bool {
			state, _ := c.QueueState(ctx)
			return state.Ready == n
		})
	}
	wantNoSymptom("no streams")
	check(c.ResetJobs(ctx))
	wantNoSymptom("no jobs")
	check(c.PublishJob(CrawlQueue, "run", []byte("job")))
	awaitReady(1)
	wantNoSymptom("a job waits")
	consumer, err := c.js.Consumer(ctx, jobStream, string(CrawlQueue))
	check(err)
	_, err = consumer.Next()
	check(err)
	wantNoSymptom("a worker has the job")

	// A job in a queue that has no consumer stands in for one that its consumer has passed.
	check(c.ResetJobs(ctx))
	check(c.PublishJob("none", "run", []byte("job")))
	proc.Await(t, "a symptom", func() bool { return c.findSymptom(ctx) == "no consumer has job 2" })

	check(c.ResetJobs(ctx))
	wantNoSymptom("a purged queue")
	_, err = c.js.ResetConsumerToSequence(ctx, jobStream, string(CrawlQueue), 112)
	check(err)
	if symptom := c.findSymptom(ctx); symptom != string(CrawlQueue)+" is ahead of its stream, at job 111" {
		t.Errorf("a consumer that is ahead: %q", symptom)
	}
}

func TestAJobThatWaitsForABrowserIsNotStuck(t *testing.T) {
	c, ctx := connect(t), t.Context()
	if err := c.ResetJobs(ctx); err != nil {
		t.Fatal(err)
	}
	if err := c.PublishJob(RenderCrawlQueue, "run", []byte("job")); err != nil {
		t.Fatal(err)
	}
	proc.Await(t, "the job to arrive", func() bool {
		state, _ := c.QueueState(ctx)
		return state.ReadyToRender == 1
	})
	if symptom := c.findSymptom(ctx); symptom != "" {
		t.Error(symptom)
	}
}

func TestAConsumerThatIsAheadOfItsStreamHoldsNoneOfItsJobs(t *testing.T) {
	ahead := &jetstream.ConsumerInfo{AckFloor: jetstream.SequenceInfo{Stream: 188}, NumAckPending: 1}
	if mayHold(ahead, 1) || !mayHold(ahead, 189) {
		t.Errorf("it holds job 1: %v; job 189: %v", mayHold(ahead, 1), mayHold(ahead, 189))
	}
}
