package frontier

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/embedded"
	"baleen/internal/bus/message"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/internal/testkit/proc"
	"baleen/pkg/objstore"
	"baleen/pkg/verdict"
)

// These tests play the workers and the patrols, so that they choose the order of events.

var errFull = errors.New("no space left on device")

// store is a folder that, like S3, lets two writers hold a run. Its hook sees each call first, and may fail it.
type store struct {
	objstore.Store
	hook atomic.Pointer[hook]
}

type hook func(call, runID, key string) error

func (s *store) setHook(h hook) { s.hook.Store(&h) }
func (s *store) clearHook()     { s.setHook(func(_, _, _ string) error { return nil }) }

func (s *store) Bucket(name objstore.Name) objstore.Bucket {
	return bucket{s.Store.Bucket(name), func(call, key string) error { return (*s.hook.Load())(call, name.Run, key) }}
}

type bucket struct {
	objstore.Bucket
	before func(call, key string) error
}

func (bucket) Lock() (func(), error) { return func() {}, nil }

func (b bucket) Create(ctx context.Context) error {
	if err := b.before("create", ""); err != nil {
		return err
	}
	return b.Bucket.Create(ctx)
}

func (b bucket) Remove(ctx context.Context) error {
	if err := b.before("remove", ""); err != nil {
		return err
	}
	return b.Bucket.Remove(ctx)
}

func (b bucket) Add(ctx context.Context, objects ...objstore.Object) error {
	if err := b.before("add", objects[0].Key); err != nil {
		return err
	}
	return b.Bucket.Add(ctx, objects...)
}

func (b bucket) Put(ctx context.Context, key string, r io.Reader) error {
	if err := b.before("put", key); err != nil {
		return err
	}
	return b.Bucket.Put(ctx, key, r)
}

func (b bucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if err := b.before("get", key); err != nil {
		return nil, err
	}
	return b.Bucket.Get(ctx, key)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type fixture struct {
	*testing.T
	objects *store
	runs    *runstore.Store
	conn    *bus.Conn
	terms   int
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	server := must(embedded.Start())
	t.Cleanup(server.Close)
	w := &fixture{T: t, objects: &store{Store: must(objstore.OpenDir(t.TempDir()))}}
	w.objects.clearHook()
	w.runs = runstore.New(w.objects)
	w.conn = must(
		bus.Connect(bus.Config{Service: "test", Replicas: 1, Options: []nats.Option{server.Option()}}, zap.NewNop()),
	)
	t.Cleanup(w.conn.Close)
	if err := w.conn.ResetJobs(t.Context()); err != nil {
		t.Fatal(err)
	}
	return w
}

// leader returns a new term that has taken up the unfinished runs. Earlier terms go on until they find out.
func (w *fixture) leader() *leader {
	cfg := Config{Pacing: schedule.Config{HostConcurrency: 4}, Policy: verdict.DefaultPolicy(), MaxRuns: 2, Service: true}
	w.terms++
	t := newLeader(
		w.Context(),
		New(cfg, w.conn, w.runs, zap.NewNop(), prometheus.NewRegistry()),
		fmt.Sprint("term", w.terms),
	)
	w.Cleanup(t.committers.Wait)
	t.adoptUnfinished(new(sync.Map))
	return t
}

// crawlOf returns a submission with a seed on each of so many hosts, so that all its jobs are out at once.
func crawlOf(name string, hosts int) *message.Command {
	request := run.Request{Sitemap: run.SitemapSkip}.WithDefaults()
	for host := range hosts {
		request.URLs = append(request.URLs, fmt.Sprintf("https://%s%d.example/", name, host))
	}
	return &message.Command{Op: message.Submit, Ref: run.Ref{Tenant: "a", ID: run.NewID(time.Now())}, Request: request}
}

func send(t *leader, order *message.Command) (answer message.Reply) {
	if err := json.Unmarshal(must(t.handleCommand(must(json.Marshal(order)))), &answer); err != nil {
		panic(err)
	}
	return answer
}

func (w *fixture) submit(t *leader, order *message.Command) run.Ref {
	w.Helper()
	if problem := send(t, order).Error; problem != "" {
		w.Fatal(problem)
	}
	return order.Ref
}

// jobsOut returns a run's jobs by URL.
func jobsOut(t *leader, ref run.Ref) map[string]*message.Job {
	t.mu.Lock()
	defer t.mu.Unlock()
	jobs := map[string]*message.Job{}
	for _, job := range t.scheduler.Out(time.Now().Add(time.Hour)) {
		if job.Run == ref.ID {
			jobs[job.URL] = job
		}
	}
	return jobs
}

func accepted(job *message.Job, text string) *message.Result {
	markdown := []byte(job.URL + "\n" + text)
	return &message.Result{Token: job.Token, Markdown: markdown, Record: run.Record{
		Outcome: run.Accepted, Decision: verdict.Safe, PolicyVersion: job.Policy.Version(),
		Content: run.Content{FinalURL: job.URL, MarkdownHash: run.Hash(markdown)},
	}}
}

func deliver(t *leader, res *message.Result) error {
	_, err := t.handleResult(must(res.Encode()))
	return err
}

// acceptAll answers the jobs that are out.
func (w *fixture) acceptAll(t *leader, ref run.Ref, text string) {
	w.Helper()
	for _, job := range jobsOut(t, ref) {
		w.deliverUntilTaken(t, accepted(job, text))
	}
}

// deliverUntilTaken sends a result until it is confirmed, as a worker does.
func (w *fixture) deliverUntilTaken(t *leader, res *message.Result) {
	proc.Await(w, "the result to be taken", func() bool { return deliver(t, res) == nil })
}

// awaitStored waits for a run's journal to hold so many admissions and accepted pages.
func (w *fixture) awaitStored(t *leader, ref run.Ref, admitted, pages int) {
	proc.Await(w, "a commit", func() bool {
		counts := send(t, &message.Command{Op: message.Status, Ref: ref}).Info.Counts
		return counts.Admitted == admitted && counts.Accepted == pages
	})
}

func (w *fixture) awaitLeft(t *leader, ref run.Ref) {
	proc.Await(w, "the run to leave "+t.term, func() bool { return t.findLive(ref) == nil })
}

// expectSound waits for a run to leave a term, and checks that it has ended whole.
func (w *fixture) expectSound(t *leader, ref run.Ref, pages int) run.Info {
	w.Helper()
	w.awaitLeft(t, ref)
	info := must(w.runs.Info(w.Context(), ref))
	if v := must(w.runs.Verify(w.Context(), &info)); !info.Ended() || info.Counts.Accepted != pages || len(v.Faults) > 0 {
		w.Fatalf("%s with %d accepted, want %d; %+v", info.Status, info.Counts.Accepted, pages, v)
	}
	return info
}

// refuseWrites has the store refuse all writes to a run.
func (w *fixture) refuseWrites(ref run.Ref) {
	w.objects.setHook(func(call, runID, _ string) error {
		if runID == ref.ID && call != "get" {
			return errFull
		}
		return nil
	})
}

func (w *fixture) awaitHeld(t *leader, ref run.Ref) {
	proc.Await(
		w,
		"the run to be held",
		func() bool { return send(t, &message.Command{Op: message.Status, Ref: ref}).Info.Held != "" },
	)
}

func (w *fixture) bucket(ref run.Ref) objstore.Bucket {
	return w.objects.Store.Bucket(objstore.Name{Tenant: ref.Tenant, Run: ref.ID})
}

func (w *fixture) expectGone(ref run.Ref) {
	w.Helper()
	if _, err := w.bucket(ref).Lock(); !errors.Is(err, objstore.ErrNotFound) {
		w.Errorf("the run's folder is still there: %v", err)
	}
	for key := range w.runs.System().List(w.Context(), "", "") {
		if strings.Contains(key, ref.ID) {
			w.Errorf("%s is still there", key)
		}
	}
}
