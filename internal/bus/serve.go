package bus

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"
)

// requestOverhead is charged for each request, so that MaxBytes also bounds their number.
const requestOverhead = 32 << 10

// Handler answers a request. The answer must fit one message. An error tells the sender to try again.
type Handler func(data []byte) ([]byte, error)

// Service describes a receiver of requests.
type Service struct {
	Subject string
	// Shared makes this one of several receivers, among which a Balancer chooses.
	Shared bool
	// MaxBytes bounds the bytes of the requests being handled. Past it, senders wait; a bigger one is taken alone.
	MaxBytes int64
	Handle   Handler
}

type server struct {
	Service
	nc       *nats.Conn
	capacity *semaphore.Weighted
	handlers goroutinePool
}

// Serve answers requests, each in a goroutine of its own. stop returns when those being handled are answered.
func (c *Conn) Serve(service Service) (stop func(), err error) {
	s := &server{
		Service: service, nc: c.nc, capacity: semaphore.NewWeighted(service.MaxBytes), handlers: make(goroutinePool),
	}
	address := s.Subject
	if s.Shared {
		address = s.privateSubject()
	}
	sub, err := c.nc.Subscribe(address, s.admit)
	if err != nil {
		return nil, fmt.Errorf("subscribing to %s: %w", s.Subject, err)
	}
	subs := []*nats.Subscription{sub}
	if s.Shared {
		lookups, err := c.nc.QueueSubscribe(s.Subject, "shared", func(m *nats.Msg) { s.answerLookup(m, address) })
		if err != nil {
			_ = sub.Unsubscribe()
			return nil, fmt.Errorf("subscribing to %s: %w", s.Subject, err)
		}
		subs = append(subs, lookups)
	}
	return sync.OnceFunc(func() {
		for _, sub := range subs {
			_ = sub.Drain()
		}
		// Taking all the capacity waits for the running handlers, and refuses requests that are still on their way.
		_ = s.capacity.Acquire(context.Background(), s.MaxBytes)
	}), nil
}

// privateSubject returns a new subject on which only this receiver listens.
func (s *server) privateSubject() string { return s.Subject + privateInfix + rand.Text() }

// fromSender is false for what JetStream sends to a reply subject, which has no inbox of its own. See relayed.
func fromSender(m *nats.Msg) bool { return strings.HasPrefix(m.Reply, nats.InboxPrefix) }

// answerLookup tells a Balancer this receiver's address. Any other sender is of another release, and might
// misread an answer: it is told to try again, and so waits for a receiver of its own release.
func (s *server) answerLookup(m *nats.Msg, address string) {
	switch {
	case !fromSender(m):
	case m.Header.Get(lookupHeader) == protocol:
		_ = m.Respond([]byte(address))
	default:
		s.sendState(m, stateBusy)
	}
}

func (s *server) admit(m *nats.Msg) {
	if !fromSender(m) {
		return
	}
	size, err := strconv.Atoi(m.Header.Get(sizeHeader))
	inParts := err == nil && size > 0 && size <= maxRequest
	if !inParts {
		size = len(m.Data)
	}
	weight := min(int64(size)+requestOverhead, s.MaxBytes)
	acquired := s.capacity.TryAcquire(weight)
	if !acquired {
		s.sendState(m, stateBusy)
		return
	}
	s.handlers.run(func() {
		defer s.capacity.Release(weight)
		if inParts {
			m = s.receiveParts(m, size)
		}
		if m != nil {
			s.answer(m)
		}
	})
}

// maxRequest is far above any page that settings allow, and keeps a false size from costing memory.
const maxRequest = 1 << 30

// receiveParts receives a request in parts, and returns it as one message with the last part's reply subject.
func (s *server) receiveParts(opening *nats.Msg, size int) *nats.Msg {
	parts, err := s.nc.SubscribeSync(s.privateSubject())
	if err != nil {
		return nil
	}
	defer func() { _ = parts.Unsubscribe() }()
	_ = opening.Respond([]byte(parts.Subject))
	data := make([]byte, 0, size)
	for {
		part, err := parts.NextMsg(replyTimeout)
		if err != nil || len(data)+len(part.Data) > size {
			return nil
		}
		data = append(data, part.Data...)
		if len(data) == size {
			return &nats.Msg{Reply: part.Reply, Data: data}
		}
		_ = part.Respond(nil)
	}
}

func (s *server) answer(m *nats.Msg) {
	stop := heartbeat(heartbeatInterval, func() { s.sendState(m, stateWorking) })
	answer, err := s.Handle(m.Data)
	stop()
	if err != nil {
		s.sendState(m, stateBusy)
		return
	}
	// A lost answer makes the sender ask again.
	_ = s.nc.Publish(m.Reply, answer)
}

func (s *server) sendState(m *nats.Msg, state string) {
	_ = s.nc.PublishMsg(&nats.Msg{Subject: m.Reply, Header: nats.Header{stateHeader: {state}}})
}
