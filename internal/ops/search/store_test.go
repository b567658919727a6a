package search

import (
	"context"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
	"baleen/pkg/reason"
)

const (
	site     = "https://example.com/"
	bigCache = 256 << 20
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a directory store that counts the pages read from it.
type fixture struct {
	objstore.Store
	t       testing.TB
	dir     string
	runs    *runstore.Store
	service *ops.Service
	ids     run.PageID
	// reads are of accepted pages, and journalReads of batches of records.
	reads, journalReads atomic.Int64
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{t: t, dir: t.TempDir()}
	var err error
	f.Store, err = objstore.OpenDir(f.dir)
	must(t, err)
	t.Cleanup(func() { _ = f.Close() })
	f.runs = runstore.New(f)
	f.service = ops.New(f.runs, nil, "")
	return f
}

func (f *fixture) Bucket(name objstore.Name) objstore.Bucket {
	return countingBucket{f.Store.Bucket(name), f}
}

type countingBucket struct {
	objstore.Bucket
	f *fixture
}

func (b countingBucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if strings.HasPrefix(key, run.AcceptedPrefix) {
		b.f.reads.Add(1)
	} else if strings.HasPrefix(key, "journal/") {
		b.f.journalReads.Add(1)
	}
	return b.Bucket.Get(ctx, key)
}

// testRun is written as a frontier writes a run.
type testRun struct {
	run.Ref
	f       *fixture
	info    run.Info
	journal *runstore.Journal
}

func (f *fixture) start(tenant string) *testRun {
	return f.startAs(run.Ref{Tenant: tenant, ID: run.NewID(time.Now())})
}

func (f *fixture) startAs(ref run.Ref) *testRun {
	r := &testRun{Ref: ref, f: f}
	r.info = run.Info{
		FormatVersion: run.FormatVersion,
		Ref:           r.Ref,
		Kind:          run.KindCrawl,
		Status:        run.Running,
		CreatedAt:     time.Now(),
	}
	var err error
	r.journal, err = f.runs.Create(f.t.Context(), &r.info, nil, "test")
	must(f.t, err)
	f.t.Cleanup(r.journal.Close)
	return r
}

// accepted returns a page with an id of its own, retrieved later than all before it.
func (f *fixture) accepted(path, markdown string) ops.Page {
	f.ids++
	return ops.Page{Markdown: markdown, Record: run.Record{
		ID:            f.ids,
		URL:           site + path,
		Outcome:       run.Accepted,
		RetrievedAt:   time.Unix(int64(f.ids), 0),
		MarkdownBytes: len(markdown),
		Content:       run.Content{FinalURL: site + path, MarkdownHash: run.Hash([]byte(markdown))},
	}}
}

func (f *fixture) blocked(path string) ops.Page {
	p := f.accepted(path, "")
	p.Refuse(reason.New(reason.PromptInjection, ""))
	return p
}

func (r *testRun) commit(pages ...ops.Page) *testRun {
	var (
		batch   run.Batch
		objects []objstore.Object
	)
	for _, p := range pages {
		batch.Records = append(batch.Records, p.Record)
		if p.HasPage() {
			objects = append(objects, objstore.Object{Key: p.ObjectKey(), Data: run.EncodePage(&p.Record, []byte(p.Markdown))})
		}
	}
	must(r.f.t, r.journal.Commit(r.f.t.Context(), &batch, objects))
	return r
}

func (r *testRun) end() *testRun {
	last := &run.Batch{End: &run.Ending{Status: run.Complete, At: time.Now()}}
	must(r.f.t, r.journal.Commit(r.f.t.Context(), last, nil))
	r.info.Apply(last)
	must(r.f.t, r.journal.WriteInfo(r.f.t.Context(), &r.info))
	return r
}

// paths returns the path of each hit for a query.
func (r *testRun) paths(s *Searcher, query string) (paths []string) {
	r.f.t.Helper()
	results, err := s.Find(r.f.t.Context(), r.Ref, Query{Text: query})
	must(r.f.t, err)
	for _, hit := range results.Hits {
		paths = append(paths, strings.TrimPrefix(hit.URL, site))
	}
	return paths
}

func (s *Searcher) cachedBytes() (bytes int64) {
	for _, element := range s.entries {
		bytes += element.Value.(*entry).bytes.Load()
	}
	return bytes
}
