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

// These tests play the workers and the watchers, so that they choose the order of events.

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
	f := &fixture{T: t, objects: &store{Store: must(objstore.OpenDir(t.TempDir()))}}
	f.objects.clearHook()
	f.runs = runstore.New(f.objects)
	f.conn = must(
		bus.Connect(bus.Config{Service: "test", Replicas: 1, Options: []nats.Option{server.Option()}}, zap.NewNop()),
	)
	t.Cleanup(f.conn.Close)
	if err := f.conn.ResetJobs(t.Context()); err != nil {
		t.Fatal(err)
	}
	return f
}

// leader returns a new leader that has adopted the unfinished runs. Earlier ones go on until they are fenced out.
func (f *fixture) leader() *leader {
	cfg := Config{
		Pacing: schedule.Config{HostConcurrency: 4}, Policy: verdict.DefaultPolicy(), MaxRuns: 2, Service: true,
	}
	frontier := New(cfg, f.conn, f.runs, zap.NewNop(), prometheus.NewRegistry())
	f.terms++
	ld := newLeader(f.Context(), frontier, fmt.Sprint("term", f.terms))
	f.Cleanup(ld.committers.Wait)
	ld.adoptUnfinished(new(sync.Map))
	return ld
}

// crawlOf returns a submission with a seed on each of so many hosts, so that all its jobs are out at once.
func crawlOf(name string, hosts int) *message.Command {
	request := run.Request{Sitemap: run.SitemapSkip}.WithDefaults()
	for host := range hosts {
		request.URLs = append(request.URLs, fmt.Sprintf("https://%s%d.example/", name, host))
	}
	return &message.Command{Op: message.Submit, Ref: run.Ref{Tenant: "a", ID: run.NewID(time.Now())}, Request: request}
}

func send(ld *leader, command *message.Command) (answer message.Reply) {
	if err := json.Unmarshal(must(ld.handleCommand(must(json.Marshal(command)))), &answer); err != nil {
		panic(err)
	}
	return answer
}

func (f *fixture) submit(ld *leader, command *message.Command) run.Ref {
	f.Helper()
	if code := send(ld, command).Error; code != "" {
		f.Fatal(code)
	}
	return command.Ref
}

// jobsOut returns a run's jobs by URL.
func jobsOut(ld *leader, ref run.Ref) map[string]*message.Job {
	ld.mu.Lock()
	defer ld.mu.Unlock()
	jobs := map[string]*message.Job{}
	for _, job := range ld.scheduler.Out(time.Now().Add(time.Hour)) {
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

func deliver(ld *leader, res *message.Result) error {
	_, err := ld.handleResult(must(res.Encode()))
	return err
}

// acceptAll answers the jobs that are out.
func (f *fixture) acceptAll(ld *leader, ref run.Ref, text string) {
	f.Helper()
	for _, job := range jobsOut(ld, ref) {
		f.deliverUntilTaken(ld, accepted(job, text))
	}
}

// deliverUntilTaken sends a result until it is confirmed, as a worker does.
func (f *fixture) deliverUntilTaken(ld *leader, res *message.Result) {
	proc.Await(f, "the result to be taken", func() bool { return deliver(ld, res) == nil })
}

// awaitStored waits for a run's journal to hold so many admissions and accepted pages.
func (f *fixture) awaitStored(ld *leader, ref run.Ref, admitted, pages int) {
	proc.Await(f, "a commit", func() bool {
		counts := send(ld, &message.Command{Op: message.Status, Ref: ref}).Info.Counts
		return counts.Admitted == admitted && counts.Accepted == pages
	})
}

func (f *fixture) awaitLeft(ld *leader, ref run.Ref) {
	proc.Await(f, "the run to leave "+ld.term, func() bool { return ld.findLive(ref) == nil })
}

// expectSound waits for a run to leave a leader, and checks that it has ended whole.
func (f *fixture) expectSound(ld *leader, ref run.Ref, pages int) run.Info {
	f.Helper()
	f.awaitLeft(ld, ref)
	info := must(f.runs.Info(f.Context(), ref))
	v := must(f.runs.Verify(f.Context(), &info))
	if !info.Ended() || info.Counts.Accepted != pages || len(v.Faults) > 0 {
		f.Fatalf("%s with %d accepted, want %d; %+v", info.Status, info.Counts.Accepted, pages, v)
	}
	return info
}

// refuseWrites has the store refuse all writes to a run.
func (f *fixture) refuseWrites(ref run.Ref) {
	f.objects.setHook(func(call, runID, _ string) error {
		if runID == ref.ID && call != "get" {
			return errFull
		}
		return nil
	})
}

func (f *fixture) awaitHeld(ld *leader, ref run.Ref) {
	proc.Await(f, "the run to be held", func() bool {
		return send(ld, &message.Command{Op: message.Status, Ref: ref}).Info.Held != ""
	})
}

func (f *fixture) bucket(ref run.Ref) objstore.Bucket {
	return f.objects.Store.Bucket(objstore.Name{Tenant: ref.Tenant, Run: ref.ID})
}

func (f *fixture) expectGone(ref run.Ref) {
	f.Helper()
	if _, err := f.bucket(ref).Lock(); !errors.Is(err, objstore.ErrNotFound) {
		f.Errorf("the run's folder is still there: %v", err)
	}
	for key := range f.runs.System().List(f.Context(), "", "") {
		if strings.Contains(key, ref.ID) && !strings.HasPrefix(key, "deleted/") {
			f.Errorf("%s is still there", key)
		}
	}
}
