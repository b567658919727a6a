package bus

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"
)

func serveShared(t *testing.T, c *Conn, handle Handler) {
	stop, err := c.Serve(Service{Subject: "test", Shared: true, MaxBytes: 8 << 20, Handle: handle})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
}

func ask(ctx context.Context, b *Balancer) (answer string) {
	_ = b.Request(ctx, nil, func(data []byte) error {
		answer = string(data)
		return nil
	})
	return answer
}

func TestAReceiverThatHangsGetsOneRequestWhileAnotherIsFree(t *testing.T) {
	c := connect(t)
	arrived := make(chan string, 1)
	serveShared(t, c, func([]byte) ([]byte, error) { return nil, nil })
	serveShared(t, c, func([]byte) ([]byte, error) {
		arrived <- "hung"
		<-t.Context().Done()
		return nil, nil
	})
	b := c.NewBalancer("test")
	for len(b.receivers) < 2 {
		b.lookUp(t.Context())
	}
	var requests sync.WaitGroup
	t.Cleanup(requests.Wait)
	hung := 0
	for range 200 {
		requests.Go(func() {
			ask(t.Context(), b)
			if t.Context().Err() == nil {
				arrived <- "answered"
			}
		})
		if <-arrived == "hung" {
			hung++
		}
	}
	if hung > 1 {
		t.Errorf("%d requests went to the receiver that hangs", hung)
	}
}

func TestAReceiverThatIsGoneIsForgotten(t *testing.T) {
	c := connect(t)
	serveShared(t, c, func([]byte) ([]byte, error) { return []byte("here"), nil })
	b := c.NewBalancer("test")
	gone := &receiver{address: "test" + privateInfix + "gone", requests: -1} // the first choice
	b.receivers[gone.address] = gone
	answer := ask(t.Context(), b)
	b.mu.Lock()
	defer b.mu.Unlock()
	if answer != "here" || b.receivers[gone.address] != nil {
		t.Errorf("got %q, and knows %v", answer, b.receivers)
	}
}

func TestSendersAndSharedReceiversOfDifferentReleasesWaitForEachOther(t *testing.T) {
	c := connect(t)
	older, err := c.nc.QueueSubscribe("test", "shared", func(m *nats.Msg) { _ = m.Respond([]byte("{}")) })
	if err != nil {
		t.Fatal(err)
	}
	if err := c.NewBalancer("test").try(t.Context(), nil, nil); !errors.Is(err, ErrAway) {
		t.Errorf("with only an older receiver: %v", err)
	}
	_ = older.Unsubscribe()
	serveShared(t, c, func([]byte) ([]byte, error) { return nil, nil })
	if _, err := c.Try(t.Context(), "test", []byte("text")); !errors.Is(err, ErrBusy) {
		t.Errorf("as an older sender: %v", err)
	}
}
