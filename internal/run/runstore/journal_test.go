package runstore

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// unlocked is a store that, like S3, lets two writers hold a run.
type unlocked struct{ objstore.Store }
type unlockedBucket struct{ objstore.Bucket }

func (s unlocked) Bucket(name objstore.Name) objstore.Bucket {
	return unlockedBucket{s.Store.Bucket(name)}
}
func (unlockedBucket) Lock() (func(), error) { return func() {}, nil }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRun(t *testing.T) (*Store, *run.Info, *Journal) {
	objects := must(objstore.OpenDir(t.TempDir()))
	t.Cleanup(func() { _ = objects.Close() })
	s := New(unlocked{objects})
	info := &run.Info{
		FormatVersion: run.FormatVersion,
		Ref:           run.Ref{Tenant: "a", ID: run.NewID(time.Now())},
		Status:        run.Running,
	}
	return s, info, must(s.Create(t.Context(), info, nil, "first"))
}

// page returns a batch that admits and accepts a page, and the page's object.
func page(n int, markdown string) (*run.Batch, []objstore.Object) {
	record := run.Record{ID: run.PageID(n), URL: fmt.Sprint("http://a.test/", n), Outcome: run.Accepted}
	record.MarkdownHash = run.Hash([]byte(markdown))
	return &run.Batch{Admitted: []run.Admission{{ID: record.ID}}, Records: []run.Record{record}},
		[]objstore.Object{{Key: record.ObjectKey(), Data: run.EncodePage(&record, []byte(markdown))}}
}

func commitPage(t *testing.T, j *Journal, n int, markdown string) error {
	batch, objects := page(n, markdown)
	return j.Commit(t.Context(), batch, objects)
}

func takeOver(t *testing.T, s *Store, ref run.Ref, writer string) (*run.Info, *Journal) {
	info := new(run.Info)
	return info, must(s.TakeOver(t.Context(), ref, writer, func(b *run.Batch) error {
		info.Apply(b)
		return nil
	}))
}

func finish(t *testing.T, s *Store, ref run.Ref, j *Journal) Verification {
	if err := j.Commit(t.Context(), &run.Batch{End: &run.Ending{Status: run.Complete, At: time.Now()}}, nil); err != nil {
		t.Fatal(err)
	}
	info, last := takeOver(t, s, ref, "last")
	if err := last.Finish(t.Context(), info); err != nil {
		t.Fatal(err)
	}
	return must(s.Verify(t.Context(), info))
}

func TestAFencedWriterLeavesNoTraceInTheFinishedRun(t *testing.T) {
	s, info, stale := newRun(t)
	if err := commitPage(t, stale, 1, "one"); err != nil {
		t.Fatal(err)
	}
	replayed, current := takeOver(t, s, info.Ref, "second")
	if replayed.Counts.Accepted != 1 {
		t.Fatalf("replayed %+v", replayed.Counts)
	}
	if err := commitPage(t, current, 2, "current"); err != nil {
		t.Fatal(err)
	}
	// The stale writer goes for a page that is recorded, one that will be, and one that never is.
	for _, n := range []int{2, 3, 4} {
		if err := commitPage(t, stale, n, "stale"); !errors.Is(err, ErrFenced) {
			t.Fatalf("page %d: %v", n, err)
		}
	}
	if err := commitPage(t, current, 3, "current"); err != nil {
		t.Fatal(err)
	}
	if v := finish(t, s, info.Ref, current); v.Records != 3 || v.Objects != 3 || len(v.Faults) > 0 {
		t.Errorf("%+v", v)
	}
}

func TestARunIsCreatedOnce(t *testing.T) {
	s, info, _ := newRun(t)
	if _, err := s.Create(t.Context(), info, nil, "second"); !errors.Is(err, ErrFenced) {
		t.Errorf("got %v", err)
	}
}

func TestACursorGivesEachRecordOnceWhileTheRunGrows(t *testing.T) {
	s, info, j := newRun(t)
	var (
		got, want []run.PageID
		at        Cursor
	)
	for n := 1; n <= 40; n++ {
		if err := commitPage(t, j, n, "text"); err != nil {
			t.Fatal(err)
		}
		want = append(want, run.PageID(n))
		for more := n%8 == 0; more; {
			records, next, further, err := s.Window(t.Context(), info.Ref, at, 4, func(*run.Record) bool { return true })
			if err != nil || len(records) == 0 {
				t.Fatalf("%d records where more were promised: %v", len(records), err)
			}
			for _, record := range records {
				got = append(got, record.ID)
			}
			at, more = must(ParseCursor(next.String())), further
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAnotherTenantsRunIsNotFound(t *testing.T) {
	s, info, _ := newRun(t)
	foreign := run.Ref{Tenant: "b", ID: info.ID}
	_, infoErr := s.Info(t.Context(), foreign)
	_, takeErr := s.TakeOver(t.Context(), foreign, "second", func(*run.Batch) error { return nil })
	runs, _, _ := s.List(t.Context(), "b", "", 10)
	if !errors.Is(infoErr, ErrNotFound) || !errors.Is(takeErr, ErrNotFound) || len(runs) > 0 {
		t.Errorf("%v, %v, %d runs", infoErr, takeErr, len(runs))
	}
}

func TestARunOfANewerFormatIsRefusedNotMisread(t *testing.T) {
	s, info, j := newRun(t)
	info.FormatVersion++
	if err := j.WriteInfo(t.Context(), info); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Info(t.Context(), info.Ref); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}
