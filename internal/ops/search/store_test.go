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

// world is a directory store that counts the pages read from it.
type world struct {
	objstore.Store
	t    testing.TB
	dir  string
	runs *runstore.Store
	desk *ops.Service
	ids  run.PageID
	// reads are of accepted pages, and journalReads of batches of records.
	reads, journalReads atomic.Int64
}

func newWorld(t testing.TB) *world {
	w := &world{t: t, dir: t.TempDir()}
	var err error
	w.Store, err = objstore.OpenDir(w.dir)
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	w.runs = runstore.New(w)
	w.desk = ops.New(w.runs, nil, "")
	return w
}

func (w *world) Bucket(name objstore.Name) objstore.Bucket {
	return countingBucket{w.Store.Bucket(name), w}
}

type countingBucket struct {
	objstore.Bucket
	w *world
}

func (b countingBucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if strings.HasPrefix(key, run.AcceptedPrefix) {
		b.w.reads.Add(1)
	} else if strings.HasPrefix(key, "journal/") {
		b.w.journalReads.Add(1)
	}
	return b.Bucket.Get(ctx, key)
}

// testRun is written as a frontier writes a run.
type testRun struct {
	run.Ref
	w       *world
	info    run.Info
	journal *runstore.Journal
}

func (w *world) start(tenant string) *testRun {
	return w.startAs(run.Ref{Tenant: tenant, ID: run.NewID(time.Now())})
}

func (w *world) startAs(ref run.Ref) *testRun {
	r := &testRun{Ref: ref, w: w}
	r.info = run.Info{
		FormatVersion: run.FormatVersion,
		Ref:           r.Ref,
		Kind:          run.KindCrawl,
		Status:        run.Running,
		CreatedAt:     time.Now(),
	}
	var err error
	r.journal, err = w.runs.Create(w.t.Context(), &r.info, nil, "test")
	must(w.t, err)
	w.t.Cleanup(r.journal.Close)
	return r
}

// accepted returns a page with an id of its own, retrieved later than all before it.
func (w *world) accepted(path, markdown string) ops.Page {
	w.ids++
	return ops.Page{Markdown: markdown, Record: run.Record{
		ID:            w.ids,
		URL:           site + path,
		Outcome:       run.Accepted,
		RetrievedAt:   time.Unix(int64(w.ids), 0),
		MarkdownBytes: len(markdown),
		Content:       run.Content{FinalURL: site + path, MarkdownHash: run.Hash([]byte(markdown))},
	}}
}

func (w *world) blocked(path string) ops.Page {
	p := w.accepted(path, "")
	p.Refuse(reason.New(reason.PromptInjection, ""))
	return p
}

func (r *testRun) commit(pages ...ops.Page) *testRun {
	var (
		batch   run.Batch
		objects []objstore.Object
	)
	for _, p := range pages {
		if batch.Records = append(batch.Records, p.Record); p.HasPage() {
			objects = append(objects, objstore.Object{Key: p.ObjectKey(), Data: run.EncodePage(&p.Record, []byte(p.Markdown))})
		}
	}
	must(r.w.t, r.journal.Commit(r.w.t.Context(), &batch, objects))
	return r
}

func (r *testRun) end() *testRun {
	r.info.Status, r.info.EndedAt = run.Complete, time.Now()
	must(r.w.t, r.journal.WriteInfo(r.w.t.Context(), &r.info))
	return r
}

// paths returns the path of each hit for a query.
func (r *testRun) paths(s *Searcher, query string) (paths []string) {
	r.w.t.Helper()
	results, err := s.Find(r.w.t.Context(), r.Ref, Query{Text: query})
	must(r.w.t, err)
	for _, hit := range results.Hits {
		paths = append(paths, strings.TrimPrefix(hit.URL, site))
	}
	return paths
}

func (s *Searcher) held() (bytes int64) {
	for _, element := range s.entries {
		bytes += element.Value.(*entry).bytes.Load()
	}
	return bytes
}
