package frontier

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

func TestARepeatedOrderOrResultChangesNothing(t *testing.T) {
	w := newFixture(t)
	leader, order := w.leader(), crawlOf("site", 2)
	ref := w.submit(leader, order)
	w.submit(leader, order)
	for _, job := range jobsOut(leader, ref) {
		if err := errors.Join(deliver(leader, accepted(job, "first")), deliver(leader, accepted(job, "second"))); err != nil {
			t.Fatal(err)
		}
	}
	w.expectSound(leader, ref, 2)
	w.submit(leader, order)
	w.expectSound(leader, ref, 2)
}

func TestANewLeaderFetchesOnlyWhatHasNoRecord(t *testing.T) {
	w := newFixture(t)
	old := w.leader()
	ref := w.submit(old, crawlOf("site", 3))
	w.deliverUntilTaken(old, accepted(jobsOut(old, ref)["https://site0.example/"], "old"))
	w.awaitStored(old, ref, 3, 1)

	current := w.leader()
	if jobs := jobsOut(current, ref); len(jobs) != 2 || jobs["https://site0.example/"] != nil {
		t.Fatalf("the new leader issued %v", jobs)
	}
	// The old one does not know yet, and stores pages that it cannot record.
	w.acceptAll(old, ref, "old")
	w.awaitLeft(old, ref)
	w.acceptAll(current, ref, "current")
	w.expectSound(current, ref, 3)
}

func TestAStalePageThatLandsWhileTheRunIsBeingFinishedIsRemoved(t *testing.T) {
	w := newFixture(t)
	old := w.leader()
	ref := w.submit(old, crawlOf("site", 1))
	w.awaitStored(old, ref, 1, 0)
	current, swept, landed := w.leader(), make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(swept) })
	w.objects.setHook(func(call, _, key string) error {
		if call == "put" && key == run.ManifestKey {
			arrive()
			<-landed
		}
		return nil
	})
	send(current, &message.Command{Op: message.Cancel, Ref: ref})
	<-swept
	w.acceptAll(old, ref, "stale")
	w.awaitLeft(old, ref)
	close(landed)
	w.awaitLeft(current, ref)

	current.adoptUnfinished(new(sync.Map))
	w.expectSound(current, ref, 0)
	for _, mark := range []runstore.Flag{runstore.NeedsRefinish, runstore.Unfinished} {
		if refs := must(w.runs.Flagged(t.Context(), mark, "")); len(refs) > 0 {
			t.Errorf("the run is still marked %s", mark)
		}
	}
}

func TestAFullStoreHoldsTheRunAndLosesNothing(t *testing.T) {
	w := newFixture(t)
	leader := w.leader()
	ref := w.submit(leader, crawlOf("site", 3))
	w.refuseWrites(ref)
	w.acceptAll(leader, ref, "text")
	w.awaitHeld(leader, ref)
	w.objects.clearHook()
	if info := w.expectSound(leader, ref, 3); info.Held != "" {
		t.Errorf("the ended run is held: %s", info.Held)
	}
}

func TestPagesPastTheBacklogWaitInTheWorkersAndOtherRunsGoOn(t *testing.T) {
	const hosts, fit = 10, 8
	w := newFixture(t)
	leader, large := w.leader(), strings.Repeat("x", maxBacklog/fit)
	held, other := w.submit(leader, crawlOf("held", hosts)), w.submit(leader, crawlOf("other", 2))
	w.refuseWrites(held)
	var (
		workers sync.WaitGroup
		refused = make(chan *message.Result, hosts)
	)
	for _, job := range jobsOut(leader, held) {
		workers.Go(func() {
			if res := accepted(job, large); errors.Is(deliver(leader, res), bus.ErrBusy) {
				refused <- res
			}
		})
	}
	workers.Wait()
	if close(refused); len(refused) != hosts-fit {
		t.Fatalf("%d pages were left with their workers, want %d", len(refused), hosts-fit)
	}
	w.acceptAll(leader, other, large[:2*reservedBacklog])
	w.expectSound(leader, other, 2)

	w.objects.clearHook()
	for res := range refused {
		w.deliverUntilTaken(leader, res)
	}
	w.expectSound(leader, held, hosts)
}

func TestAJournalThatHasLostAnEntryIsLeftAsItIs(t *testing.T) {
	for _, lost := range []string{"journal/0000000000.json", "journal/0000000001.json"} {
		t.Run(lost, func(t *testing.T) {
			w := newFixture(t)
			old, order := w.leader(), crawlOf("site", 2)
			order.ID = "20200101-000000-00000000" // far too old for a submission that is still under way
			ref := w.submit(old, order)
			w.awaitStored(old, ref, 2, 0)
			w.deliverUntilTaken(old, accepted(jobsOut(old, ref)["https://site0.example/"], "text"))
			old.drain()
			w.awaitLeft(old, ref)
			if err := w.bucket(ref).Delete(t.Context(), lost); err != nil {
				t.Fatal(err)
			}
			if w.leader().findLive(ref) != nil {
				t.Error("the run was taken up")
			}
			if info := must(w.runs.Info(t.Context(), ref)); info.Counts.Accepted != 1 {
				t.Errorf("%+v", info.Counts)
			}
		})
	}
}

func TestAnEntryThatTheStoreFailsToFindCutsNoManifestShort(t *testing.T) {
	w := newFixture(t)
	ref := w.submit(w.leader(), crawlOf("site", 2))
	leader := w.leader()
	w.objects.setHook(func(call, _, key string) error {
		if call == "get" && key == "journal/0000000001.json" {
			return objstore.ErrNotFound
		}
		return nil
	})
	w.acceptAll(leader, ref, "text")
	w.awaitLeft(leader, ref)
	if must(w.runs.Info(t.Context(), ref)).Status != run.Running {
		t.Fatal("the run has ended without its records")
	}
	w.objects.clearHook()
	leader.adoptUnfinished(new(sync.Map))
	w.expectSound(leader, ref, 2)
}

func TestAnUnsoundResultStoresNoPageAndAddsNoLink(t *testing.T) {
	w := newFixture(t)
	spoilers := map[string]func(*message.Result){
		"https://site0.example/": func(r *message.Result) { r.Record.Decision = verdict.Block },
		"https://site1.example/": func(r *message.Result) { r.Record.PolicyVersion = "another" },
		"https://site2.example/": func(r *message.Result) { r.Markdown = []byte("not what was hashed") },
		"https://site3.example/": func(r *message.Result) { r.Record.Title = "two\nlines" },
	}
	leader := w.leader()
	ref := w.submit(leader, crawlOf("site", len(spoilers)))
	for url, job := range jobsOut(leader, ref) {
		res := accepted(job, "text")
		res.Links = []string{url + "next"}
		spoilers[url](res)
		w.deliverUntilTaken(leader, res)
	}
	if c := w.expectSound(
		leader,
		ref,
		0,
	).Counts; c.Admitted != len(spoilers) ||
		c.Reasons[reason.PolicyViolation] != len(spoilers) {
		t.Errorf("%+v", c)
	}
}
