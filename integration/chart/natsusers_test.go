//go:build slow

package chart

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
)

func startNATS(t *testing.T) *cluster {
	t.Parallel()
	c := newCluster(t, render(t, "default", "nats.replicas=1"))
	c.start("nats")
	return c
}

func (c *cluster) natsURL() string { return "nats://" + c.pods["nats"][0].ports[4222].Addr().String() }

func (c *cluster) natsUser(user string) nats.Option {
	return nats.UserInfo(user, c.secret("nats-"+user+"-password"))
}

// raw connects as a service that does not keep to Baleen's code.
func (c *cluster) raw(user string) *nats.Conn {
	conn, err := nats.Connect(
		c.natsURL(),
		c.natsUser(user),
		nats.CustomInboxPrefix("_INBOX."+user),
		nats.Timeout(c.client.Timeout),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	)
	must(c.t, err)
	c.t.Cleanup(conn.Close)
	return conn
}

func (c *cluster) bus(user string) *bus.Conn {
	conn, err := bus.Connect(
		bus.Config{
			URL:      c.natsURL(),
			Service:  user,
			Replicas: 1,
			Options:  []nats.Option{c.natsUser(user), nats.Timeout(c.client.Timeout)},
		},
		zap.NewNop(),
	)
	must(c.t, err)
	c.t.Cleanup(conn.Close)
	return conn
}

func TestANATSUserHasOnlyItsOwnSubjects(t *testing.T) {
	c := startNATS(t)
	if _, err := nats.Connect(c.natsURL(), nats.Timeout(c.client.Timeout)); !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("connecting without a password: %v", err)
	}
	for _, rule := range []struct {
		user, verb, subjects string
		allowed              bool
	}{
		{"worker", "publish", "baleen.scan baleen.result baleen.tombstones baleen.slots.x $KV.baleen-robots.k", true},
		{"worker", "publish", "baleen.deleted", false},
		{"worker", "subscribe", "baleen.deleted", true},
		{"worker", "subscribe", "baleen.scan baleen.scan.part.x baleen.scan.> baleen.* baleen.> > baleen.result baleen.order baleen.jobs.>", false},
		{"worker", "subscribe", "_INBOX.> _INBOX.frontier.> _INBOX.scanpool.> $JS.> $KV.> $SYS.>", false},
		{"worker", "publish", "_INBOX.worker.x.1 _INBOX.frontier.x.1 baleen.order baleen.order.part.x baleen.stopped baleen.jobs.crawl.x", false},
		{"worker", "publish", "$KV.baleen-lease.frontier $JS.API.DIRECT.GET.KV_baleen-lease.x $JS.API.STREAM.PURGE.KV_baleen-lease", false},
		{"worker", "publish", "$JS.API.STREAM.CREATE.x $JS.API.STREAM.UPDATE.KV_baleen-robots $JS.API.STREAM.PURGE.BALEEN_JOBS", false},
		{"worker", "publish", "$JS.API.CONSUMER.CREATE.BALEEN_JOBS.x $JS.API.CONSUMER.DELETE.BALEEN_JOBS.crawl $JS.API.STREAM.MSG.GET.BALEEN_JOBS", false},
		{"worker", "publish", "$JS.API.STREAM.DELETE.BALEEN_JOBS $JS.API.STREAM.DELETE.KV_baleen-lease", false},
		{"scanpool", "publish", "_INBOX.worker.x.1", true},
		{"scanpool", "publish", "baleen.result baleen.result.part.x baleen.order baleen.jobs.crawl.x baleen.stopped baleen.scan", false},
		{"scanpool", "publish", "_INBOX.frontier.x.1 _INBOX.worker.x $JS.API.INFO $JS.API.CONSUMER.MSG.NEXT.BALEEN_JOBS.crawl $KV.baleen-robots.k", false},
		{"scanpool", "subscribe", "baleen.result baleen.order baleen.jobs.> _INBOX.worker.> >", false},
		{"frontier", "publish", "baleen.order.part.x baleen.stopped baleen.deleted", true},
		{"frontier", "publish", "$JS.API.STREAM.DELETE.BALEEN_JOBS $JS.API.STREAM.DELETE.KV_baleen-robots $JS.API.STREAM.DELETE.KV_baleen-lease", true},
		{"frontier", "subscribe", "baleen.order.part.x baleen.tombstones", true},
		{"frontier", "subscribe", "baleen.scan baleen.scan.part.x _INBOX.worker.> >", false},
		{"frontier", "publish", "baleen.result $JS.API.STREAM.CREATE.x", false},
	} {
		for subject := range strings.FieldsSeq(rule.subjects) {
			conn := c.raw(rule.user)
			if rule.verb == "publish" {
				must(t, conn.Publish(subject, nil))
			} else {
				_, err := conn.SubscribeSync(subject)
				must(t, err)
			}
			must(t, conn.FlushTimeout(c.client.Timeout))
			if err := conn.LastError(); errors.Is(err, nats.ErrPermissionViolation) == rule.allowed {
				t.Errorf("%s may %s %s: want %v, got %v", rule.user, rule.verb, subject, rule.allowed, err)
			}
			conn.Close()
		}
	}
}

// NATS does not check a reply subject, so a worker can have JetStream send a value from the robots cache anywhere.
func TestWhatAWorkerHasJetStreamRelayIsIgnored(t *testing.T) {
	c := startNATS(t)
	frontier, worker, rogue := c.bus("frontier"), c.bus("worker"), c.raw("worker")
	must(t, frontier.ResetJobs(t.Context()))
	must(t, frontier.CreateCache(t.Context()))
	_, err := rogue.Request("$KV.baleen-robots.k", []byte("forged"), c.client.Timeout)
	must(t, err)
	relay := func(subject string) {
		const get = "$JS.API.DIRECT.GET.KV_baleen-robots.$KV.baleen-robots.k"
		// The second answer follows the first, so the first has been delivered by then.
		if err := rogue.PublishRequest(get, subject, nil); err != nil {
			t.Error(err)
		}
		if _, err := rogue.Request(get, nil, c.client.Timeout); err != nil {
			t.Error(err)
		}
	}

	t.Run("as a command", func(t *testing.T) {
		var commands atomic.Int32
		stop, err := frontier.Serve(
			bus.Service{Subject: message.CommandSubject, MaxBytes: 1 << 20, Handle: func(data []byte) ([]byte, error) {
				if string(data) == "forged" {
					commands.Add(1)
				}
				return nil, nil
			}},
		)
		must(t, err)
		ask := func() {
			_, err := frontier.Request(t.Context(), message.CommandSubject, nil)
			must(t, err)
		}
		ask()
		relay(message.CommandSubject)
		ask()
		stop()
		if commands.Load() > 0 {
			t.Error("the frontier took the command")
		}
	})

	t.Run("as the answer to a scan", func(t *testing.T) {
		_, err := c.raw("scanpool").Subscribe(message.ScanSubject, func(m *nats.Msg) {
			relay(m.Reply)
			_ = m.Respond([]byte("real"))
		})
		must(t, err)
		if answer, err := worker.Request(t.Context(), message.ScanSubject, nil); string(answer) != "real" {
			t.Errorf("the worker took %q, %v", answer, err)
		}
	})

	t.Run("as the end of a run", func(t *testing.T) {
		heard := make(chan string, 2)
		must(t, worker.Listen(message.StoppedSubject, func(text string) { heard <- text }))
		worker.Cached(t.Context(), "a round trip, after which the server has the subscription")
		relay(message.StoppedSubject)
		must(t, frontier.Announce(message.StoppedSubject, "real"))
		if text := <-heard; text != "real" {
			t.Errorf("the worker heard %q", text)
		}
	})

	t.Run("as a job", func(t *testing.T) {
		relay("baleen.jobs." + string(bus.CrawlQueue) + ".run")
		must(t, frontier.PublishJob(bus.CrawlQueue, "run", []byte("real")))
		ctx, stop := context.WithCancel(t.Context())
		var first sync.Once
		worker.Work(ctx, bus.CrawlQueue, 1, func(job []byte, _ bool) bool {
			first.Do(func() {
				stop()
				if string(job) != "real" {
					t.Errorf("the worker took the job %q", job)
				}
			})
			return true
		})
	})
}
