package frontier

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/internal/testkit/proc"
)

// open has a leader open a page, and plays the worker.
func (f *fixture) open(ld *leader) message.Reply {
	replies := make(chan message.Reply, 1)
	go func() {
		request := run.Request{URLs: []string{"https://example.com/"}}
		replies <- send(ld, &message.Command{Op: message.Open, Ref: run.Ref{Tenant: "a"}, Request: request, Wait: time.Hour})
	}()
	proc.Await(f, "the page to be opened", func() bool {
		if lr := ld.findDailyRun("a"); lr != nil {
			f.acceptAll(ld, lr.ref, "text")
		}
		return len(replies) > 0
	})
	return <-replies
}

// successor returns a new leader that has not adopted any run yet.
func (f *fixture) successor(of *leader) *leader {
	of.drain()
	of.committers.Wait()
	ld := newLeader(f.Context(), of.Frontier, of.term+"+")
	f.Cleanup(ld.committers.Wait)
	return ld
}

func (f *fixture) countJournalReads() *atomic.Int64 {
	var reads atomic.Int64
	f.objects.setHook(func(call, _, key string) error {
		if call == "get" && strings.HasPrefix(key, run.JournalPrefix) {
			reads.Add(1)
		}
		return nil
	})
	return &reads
}

func TestANewLeaderGoesOnWithTheDaysRunWithoutReadingItsJournal(t *testing.T) {
	const opens = 12
	f := newFixture(t)
	first := f.leader()
	ref := run.Ref{Tenant: "a"}
	for range opens {
		ref.ID = f.open(first).Run
	}
	second := f.successor(first)
	reads := f.countJournalReads()
	if reply := f.open(second); reply.Run != ref.ID || reads.Load() > 3 {
		t.Fatalf("run %s after %s, with %d entries read", reply.Run, ref.ID, reads.Load())
	}
	send(second, &message.Command{Op: message.Cancel, Ref: ref})
	f.expectSound(second, ref, opens+1)
}

func TestNoSecondRunStartsForTheDayWhileTheFirstCannotBeRead(t *testing.T) {
	f := newFixture(t)
	first := f.leader()
	id := f.open(first).Run
	second := f.successor(first)
	f.objects.setHook(func(_, runID, _ string) error {
		if runID == id {
			return errFull
		}
		return nil
	})
	if reply := f.open(second); reply.Error != message.StoreFailed {
		t.Fatalf("%+v", reply)
	}
	f.objects.clearHook()
	if reply := f.open(second); reply.Run != id {
		t.Errorf("run %q after %s", reply.Run, id)
	}
}

func TestAnOpenedPageIsFoundByItsIdWithoutAScan(t *testing.T) {
	f := newFixture(t)
	ld := f.leader()
	var last message.Reply
	for range 12 {
		last = f.open(ld)
	}
	info := must(f.runs.Info(t.Context(), run.Ref{Tenant: "a", ID: last.Run}))
	reads := f.countJournalReads()
	found := must(f.runs.RecordIn(t.Context(), &info, last.Record.ID))
	_, err := f.runs.RecordIn(t.Context(), &info, last.Record.ID+1)
	if found.ID != last.Record.ID || !errors.Is(err, runstore.ErrNotFound) || reads.Load() > 2 {
		t.Errorf("found %s, then %v, with %d entries read", found.ID, err, reads.Load())
	}
}
