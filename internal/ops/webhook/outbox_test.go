package webhook

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/runstore"
	"baleen/pkg/guard"
	"baleen/pkg/objstore"
	"baleen/pkg/reason"
)

const secret = "whsec_c2l4dGVlbi1ieXRlcy1sb25n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// network resolves made-up names, and connects every address to the one receiver.
type network struct {
	receiver *httptest.Server
	rebound  atomic.Bool
	dials    atomic.Int32
}

func (n *network) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if host == "intranet.example" || n.rebound.Load() {
		return []netip.Addr{netip.MustParseAddr("10.1.2.3")}, nil
	}
	return []netip.Addr{netip.MustParseAddr("93.184.216.34")}, nil
}

func (n *network) DialContext(ctx context.Context, _, _ string) (net.Conn, error) {
	n.dials.Add(1)
	return new(net.Dialer).DialContext(ctx, "tcp", n.receiver.Listener.Addr().String())
}

type fixture struct {
	network
	t     *testing.T
	store *runstore.Store
	info  *run.Info
	key   login.Key
	// answers are the receiver's statuses, in turn. After them it answers 200.
	answers chan int
	heard   atomic.Int32
}

func newFixture(t *testing.T, answers ...int) *fixture {
	objects, err := objstore.OpenDir(t.TempDir())
	must(t, err)
	t.Cleanup(func() { objects.Close() })
	f := &fixture{t: t, key: "the seal key", store: runstore.New(objects), answers: make(chan int, len(answers))}
	must(t, f.store.Prepare(t.Context()))
	f.info = &run.Info{Ref: run.Ref{Tenant: "acme", ID: run.NewID(time.Now())}, Kind: run.KindCrawl, Status: run.Complete}
	for _, status := range answers {
		f.answers <- status
	}
	close(f.answers)
	f.receiver = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.heard.Add(1)
		body, _ := io.ReadAll(r.Body)
		err := Verify(secret, r.Header, body)
		if err != nil || r.URL.Path != "/hook" || r.Header.Get("Webhook-Id") != runKey(f.info.Ref)+"_caller" {
			t.Errorf("%s %v: %v", r.URL, r.Header, err)
		}
		if status, ok := <-f.answers; ok {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		}
	}))
	t.Cleanup(f.receiver.Close)
	return f
}

func (f *fixture) replica(retryDelay time.Duration) *Outbox {
	g, err := guard.New(guard.Config{AllowCIDRs: []string{"10.0.0.0/8"}, Resolver: &f.network, Dialer: &f.network})
	must(f.t, err)
	return NewOutbox(
		Config{Secret: secret, SealKey: func() (login.Key, error) { return f.key, nil }, Guard: g, RetryDelay: retryDelay},
		f.store,
		zap.NewNop(),
		prometheus.NewRegistry(),
	)
}

func (f *fixture) register(o *Outbox) {
	approved, err := o.Approve(f.t.Context(), Target{URL: " http://hooks.example/hook\n"}, "https://site.example")
	must(f.t, err)
	must(f.t, o.Register(f.t.Context(), f.info.Ref, approved))
}

// drain runs replicas until nothing is left to send.
func (f *fixture) drain(replicas ...*Outbox) {
	ctx, stop := context.WithCancel(f.t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for _, o := range replicas {
		running.Go(func() { o.Run(ctx) })
	}
	for poll := time.Tick(time.Millisecond); ; <-poll {
		names, err := replicas[0].deliveries.Names(ctx)
		must(f.t, err)
		if len(names) == 0 {
			return
		}
	}
}

func TestAnEventIsRetriedUntilTakenAndThenNeverSentAgain(t *testing.T) {
	f := newFixture(t, 503, 307, 404)
	dying := f.replica(time.Millisecond)
	for range 2 { // as when a fault makes the frontier finish a run twice
		f.register(dying)
		must(t, dying.Ended(t.Context(), f.info))
		must(t, dying.Ended(t.Context(), f.info))
		f.drain(f.replica(time.Millisecond), f.replica(time.Millisecond), f.replica(time.Millisecond))
		if f.heard.Load() != 4 {
			t.Fatalf("%d requests, want three refused and one taken", f.heard.Load())
		}
	}
}

func TestAnEventIsGivenUpAfterTenAttempts(t *testing.T) {
	f := newFixture(t, slices.Repeat([]int{500}, 20)...)
	o := f.replica(10 * time.Microsecond)
	f.register(o)
	must(t, o.Ended(t.Context(), f.info))
	f.drain(o)
	if f.heard.Load() != maxAttempts {
		t.Errorf("%d attempts", f.heard.Load())
	}
}

func TestANameThatTurnsPrivateIsNotDialled(t *testing.T) {
	f := newFixture(t)
	o := f.replica(10 * time.Microsecond)
	f.register(o)
	f.rebound.Store(true)
	must(t, o.Ended(t.Context(), f.info))
	f.drain(o)
	if f.dials.Load() != 0 {
		t.Errorf("%d connections", f.dials.Load())
	}
}

func TestACallersAddressReachesNoFurtherThanItsRun(t *testing.T) {
	f := newFixture(t)
	o := f.replica(time.Second)
	for _, c := range []struct {
		seed, address string
		want          reason.Code
	}{
		{"https://site.example", "https://hooks.example", ""},
		{"https://site.example", "http://intranet.example", reason.SSRFBlocked},
		{"https://site.example", "http://10.1.2.3", reason.SSRFBlocked},
		{"http://intranet.example", "http://10.1.2.3", ""},
		{"http://intranet.example", "http://192.168.0.1", reason.SSRFBlocked},
		{"https://site.example", "ftp://hooks.example", reason.UnsupportedScheme},
		{
			"https://site.example", "https://hooks.example/?k=ghp" + "_Zq8LmN3vB7xK1cR5tY9wE2uI6oP4aS0dF3gH",
			reason.SecretInURL,
		},
	} {
		_, err := o.Approve(t.Context(), Target{URL: c.address}, c.seed)
		refusal, _ := errors.AsType[*apierr.Error](err)
		if (err == nil) != (c.want == "") || err != nil && refusal.Reason != c.want {
			t.Errorf("%s for a crawl of %s: %v, want %q", c.address, c.seed, err, c.want)
		}
	}
	if f.dials.Load() != 0 {
		t.Error("judging an address made a connection")
	}
}

func TestTheLineForChatsHoldsNothingThatACallerChose(t *testing.T) {
	info := &run.Info{
		Ref:    run.Ref{Tenant: "here", ID: run.NewID(time.Now())},
		Status: run.Cancelled,
		Counts: run.Counts{Accepted: 10},
	}
	info.Request.URLs = []string{"https://site.example/<!channel>@everyone\n[a](b)"}
	text := eventOf(info).Text
	if strings.ContainsAny(text, "<>&@[]*`/\n") || !strings.Contains(text, info.ID+" ended CANCELLED: 10 accepted") {
		t.Errorf("text %q", text)
	}
}

func TestNothingIsKeptForEver(t *testing.T) {
	f := newFixture(t)
	o := f.replica(time.Millisecond)
	f.register(o)
	must(t, o.Ended(t.Context(), f.info))
	f.drain(o)
	f.register(o) // for a run that is never stored
	for _, c := range []struct {
		after time.Duration
		want  int
	}{{time.Hour, 2}, {retention + time.Hour, 0}} {
		must(t, o.Sweep(t.Context(), time.Now().Add(c.after)))
		left := 0
		for range f.store.System().List(t.Context(), prefix, "") {
			left++
		}
		if left != c.want {
			t.Errorf("%d objects after %v, want %d", left, c.after, c.want)
		}
	}
}

func TestOneTenantsSlowReceiverHoldsUpNobodyElse(t *testing.T) {
	f, heard := newFixture(t), make(chan int32, 1)
	released, release := context.WithCancel(t.Context())
	f.receiver = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("Webhook-Id"), "acme_") {
			<-released.Done()
			return
		}
		heard <- f.dials.Load()
		release()
	}))
	defer f.receiver.Close()
	o := f.replica(time.Millisecond)
	for _, tenant := range append(slices.Repeat([]string{"acme"}, maxSends), "zeta") {
		f.info.Ref = run.Ref{Tenant: tenant, ID: run.NewID(time.Now())}
		f.register(o)
		must(t, o.Ended(t.Context(), f.info))
	}
	f.drain(o)
	if sends := <-heard; sends > tenantSends+1 {
		t.Errorf("the other tenant's event was send number %d", sends)
	}
}
