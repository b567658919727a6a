package bus

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"baleen/internal/bus/embedded"
	"baleen/internal/retry"
	"baleen/internal/run"
)

func connect(t *testing.T) *Conn {
	t.Parallel()
	server, err := embedded.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	conn, err := Connect(Config{Service: "test", Replicas: 1, Options: []nats.Option{server.Option()}}, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

func serve(t *testing.T, c *Conn, maxBytes int64, handle Handler) (stop func()) {
	stop, err := c.Serve(Service{Subject: "test", MaxBytes: maxBytes, Handle: handle})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return stop
}

func TestARequestOfAnySizeArrivesWhole(t *testing.T) {
	c := connect(t)
	serve(t, c, 2<<20, func(data []byte) ([]byte, error) { return []byte(run.Hash(data)), nil })
	var requests sync.WaitGroup
	for i, size := range []int{0, 1, 1<<20 - 1, 1 << 20, 1<<20 + 1, 2 << 20, 5<<20 + 7} {
		requests.Go(func() {
			data := make([]byte, size)
			_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(data)
			if answer, err := c.Request(t.Context(), "test", data); err != nil || string(answer) != run.Hash(data) {
				t.Errorf("%d bytes: %q, %v", size, answer, err)
			}
		})
	}
	requests.Wait()
}

func TestAFullReceiverSaysSoAndStopWaitsForRunningHandlers(t *testing.T) {
	c := connect(t)
	entered, leave := make(chan struct{}), make(chan struct{})
	var answered atomic.Bool
	stop := serve(t, c, requestOverhead, func([]byte) ([]byte, error) {
		close(entered)
		<-leave
		answered.Store(true)
		return nil, nil
	})
	go func() { _, _ = c.Try(t.Context(), "test", nil) }()
	<-entered
	if _, err := c.Try(t.Context(), "test", nil); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want ErrBusy", err)
	}
	close(leave)
	stop()
	if !answered.Load() {
		t.Error("stop returned before the answer")
	}
}

func TestARequestWaitsForAReceiverThatIsAway(t *testing.T) {
	c := connect(t)
	if _, err := c.Try(t.Context(), "test", nil); !errors.Is(err, ErrAway) {
		t.Fatalf("got %v, want ErrAway", err)
	}
	answer := make(chan []byte)
	go func() {
		data, _ := c.Request(t.Context(), "test", []byte("hello"))
		answer <- data
	}()
	serve(t, c, 1<<20, func(data []byte) ([]byte, error) { return bytes.ToUpper(data), nil })
	if got := <-answer; string(got) != "HELLO" {
		t.Errorf("got %q", got)
	}
}

func TestASlowReceiverIsNotTakenForADeadOne(t *testing.T) {
	c := connect(t)
	serve(t, c, 1<<20, func([]byte) ([]byte, error) {
		return nil, retry.Sleep(t.Context(), replyTimeout+heartbeatInterval)
	})
	if _, err := c.Try(t.Context(), "test", nil); err != nil {
		t.Error(err)
	}
}

func TestAWorkerPullsOnlyForFreeSlotsAndAnUndoneJobComesAgain(t *testing.T) {
	c := connect(t)
	if err := c.ResetJobs(t.Context()); err != nil {
		t.Fatal(err)
	}
	for i := range 5 {
		if err := c.PublishJob(CrawlQueue, "run", []byte(strconv.Itoa(i))); err != nil {
			t.Fatal(err)
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	started, proceed := make(chan bool, 10), make(chan struct{})
	var worker sync.WaitGroup
	worker.Go(func() {
		c.Work(ctx, CrawlQueue, 2, func(job []byte, again bool) bool {
			started <- again
			<-proceed
			return again || string(job) != "0"
		})
	})
	defer worker.Wait()
	defer stop()
	<-started
	<-started
	before := awaitQueue(t, c, func(state QueueState) bool { return state.Last == 5 && state.Ready <= 3 })
	if before.Ready != 3 || before.Cleared(before) {
		t.Errorf("with two slots taken: %+v", before)
	}
	close(proceed)
	repeats := 0
	for range 4 {
		if <-started {
			repeats++
		}
	}
	awaitQueue(t, c, func(state QueueState) bool { return state.Cleared(before) })
	if repeats != 1 {
		t.Errorf("%d jobs came again", repeats)
	}
}

func awaitQueue(t *testing.T, c *Conn, holds func(QueueState) bool) QueueState {
	for ; ; time.Sleep(5 * time.Millisecond) {
		state, err := c.QueueState(t.Context())
		if errors.Is(err, ErrQueueGone) {
			t.Fatal(err)
		}
		if err == nil && holds(state) {
			return state
		}
	}
}

func TestOneLeadsAtATimeAndHandsOverWhenItLeaves(t *testing.T) {
	c := connect(t)
	var leading, terms atomic.Int32
	var candidates sync.WaitGroup
	for i := range 3 {
		candidates.Go(func() {
			_ = c.Lead(t.Context(), strconv.Itoa(i), func(context.Context) {
				terms.Add(1)
				if leading.Add(1) > 1 {
					t.Error("two lead at once")
				}
				time.Sleep(50 * time.Millisecond)
				leading.Add(-1)
			})
		})
	}
	candidates.Wait()
	if terms.Load() != 3 {
		t.Errorf("%d terms", terms.Load())
	}
}

func TestAFrontierThatCanNeverLeadIsNotReady(t *testing.T) {
	c := connect(t)
	c.replicas = 3
	if _, err := c.leaseBucket(t.Context()); err == nil || !errors.Is(c.Ready(), errNoLease) {
		t.Errorf("with three copies on one server: %v, and %v", err, c.Ready())
	}
	c.replicas = 1
	if _, err := c.leaseBucket(t.Context()); err != nil || c.Ready() != nil {
		t.Errorf("with one copy: %v, and %v", err, c.Ready())
	}
}
