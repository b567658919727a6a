package frontier

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/exception"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

func TestARepeatedCommandOrResultChangesNothing(t *testing.T) {
	f := newFixture(t)
	leader, command := f.leader(), crawlOf("site", 2)
	ref := f.submit(leader, command)
	f.submit(leader, command)
	for _, job := range jobsOut(leader, ref) {
		if err := errors.Join(deliver(leader, accepted(job, "first")), deliver(leader, accepted(job, "second"))); err != nil {
			t.Fatal(err)
		}
	}
	f.expectSound(leader, ref, 2)
	f.submit(leader, command)
	f.expectSound(leader, ref, 2)
}

func TestANewLeaderFetchesOnlyWhatHasNoRecord(t *testing.T) {
	f := newFixture(t)
	old := f.leader()
	ref := f.submit(old, crawlOf("site", 3))
	f.deliverUntilTaken(old, accepted(jobsOut(old, ref)["https://site0.example/"], "old"))
	f.awaitStored(old, ref, 3, 1)

	current := f.leader()
	if jobs := jobsOut(current, ref); len(jobs) != 2 || jobs["https://site0.example/"] != nil {
		t.Fatalf("the new leader issued %v", jobs)
	}
	// The old one does not know yet, and stores pages that it cannot record.
	f.acceptAll(old, ref, "old")
	f.awaitLeft(old, ref)
	f.acceptAll(current, ref, "current")
	f.expectSound(current, ref, 3)
}

func TestAStalePageThatLandsWhileTheRunIsBeingFinishedIsRemoved(t *testing.T) {
	f := newFixture(t)
	old := f.leader()
	ref := f.submit(old, crawlOf("site", 1))
	f.awaitStored(old, ref, 1, 0)
	current := f.leader()
	swept, landed := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(swept) })
	f.objects.setHook(func(call, _, key string) error {
		if call == "put" && key == run.ManifestKey {
			arrive()
			<-landed
		}
		return nil
	})
	send(current, &message.Command{Op: message.Cancel, Ref: ref})
	<-swept
	f.acceptAll(old, ref, "stale")
	f.awaitLeft(old, ref)
	close(landed)
	f.awaitLeft(current, ref)

	current.adoptUnfinished(new(sync.Map))
	f.expectSound(current, ref, 0)
	for _, flag := range []runstore.Flag{runstore.NeedsRefinish, runstore.Unfinished} {
		if refs := must(f.runs.Flagged(t.Context(), flag, "")); len(refs) > 0 {
			t.Errorf("the run is still flagged %s", flag)
		}
	}
}

func TestAFullStoreHoldsTheRunAndLosesNothing(t *testing.T) {
	f := newFixture(t)
	leader := f.leader()
	ref := f.submit(leader, crawlOf("site", 3))
	f.refuseWrites(ref)
	f.acceptAll(leader, ref, "text")
	f.awaitHeld(leader, ref)
	f.objects.clearHook()
	if info := f.expectSound(leader, ref, 3); info.Held != "" {
		t.Errorf("the ended run is held: %s", info.Held)
	}
}

func TestPagesPastTheBacklogWaitInTheWorkersAndOtherRunsGoOn(t *testing.T) {
	const hosts, fit = 10, 8
	f := newFixture(t)
	leader, large := f.leader(), strings.Repeat("x", maxBacklog/fit)
	held, other := f.submit(leader, crawlOf("held", hosts)), f.submit(leader, crawlOf("other", 2))
	f.refuseWrites(held)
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
	close(refused)
	if len(refused) != hosts-fit {
		t.Fatalf("%d pages were left with their workers, want %d", len(refused), hosts-fit)
	}
	f.acceptAll(leader, other, large[:2*reservedBacklog])
	f.expectSound(leader, other, 2)

	f.objects.clearHook()
	for res := range refused {
		f.deliverUntilTaken(leader, res)
	}
	f.expectSound(leader, held, hosts)
}

func TestAJournalThatHasLostAnEntryIsLeftAsItIs(t *testing.T) {
	for _, lost := range []string{"journal/0000000000.json", "journal/0000000001.json"} {
		t.Run(lost, func(t *testing.T) {
			f := newFixture(t)
			old, command := f.leader(), crawlOf("site", 2)
			command.ID = "20200101-000000-00000000" // far too old for a submission that is still under way
			ref := f.submit(old, command)
			f.awaitStored(old, ref, 2, 0)
			f.deliverUntilTaken(old, accepted(jobsOut(old, ref)["https://site0.example/"], "text"))
			old.drain()
			f.awaitLeft(old, ref)
			if err := f.bucket(ref).Delete(t.Context(), lost); err != nil {
				t.Fatal(err)
			}
			if f.leader().findLive(ref) != nil {
				t.Error("the run was taken up")
			}
			if info := must(f.runs.Info(t.Context(), ref)); info.Counts.Accepted != 1 {
				t.Errorf("%+v", info.Counts)
			}
		})
	}
}

func TestAnEntryThatTheStoreFailsToFindCutsNoManifestShort(t *testing.T) {
	f := newFixture(t)
	ref := f.submit(f.leader(), crawlOf("site", 2))
	leader := f.leader()
	f.objects.setHook(func(call, _, key string) error {
		if call == "get" && key == "journal/0000000001.json" {
			return objstore.ErrNotFound
		}
		return nil
	})
	f.acceptAll(leader, ref, "text")
	f.awaitLeft(leader, ref)
	if must(f.runs.Info(t.Context(), ref)).Status != run.Running {
		t.Fatal("the run has ended without its records")
	}
	f.objects.clearHook()
	leader.adoptUnfinished(new(sync.Map))
	f.expectSound(leader, ref, 2)
}

func TestAnUnsoundResultStoresNoPageAndAddsNoLink(t *testing.T) {
	f := newFixture(t)
	corruptions := map[string]func(*message.Result){
		"https://site0.example/": func(r *message.Result) { r.Record.Decision = verdict.Block },
		"https://site1.example/": func(r *message.Result) { r.Record.PolicyVersion = "another" },
		"https://site2.example/": func(r *message.Result) { r.Markdown = []byte("not what was hashed") },
		"https://site3.example/": func(r *message.Result) { r.Record.Title = "two\nlines" },
		"https://site4.example/": func(r *message.Result) { r.Record.Decision, r.Record.Withheld = verdict.Warn, 1 },
		"https://site5.example/": func(r *message.Result) { r.Record.Exceptions = []exception.ID{"not the job's"} },
	}
	leader := f.leader()
	ref := f.submit(leader, crawlOf("site", len(corruptions)))
	for url, job := range jobsOut(leader, ref) {
		res := accepted(job, "text")
		res.Links = []string{url + "next"}
		corruptions[url](res)
		f.deliverUntilTaken(leader, res)
	}
	c := f.expectSound(leader, ref, 0).Counts
	if c.Admitted != len(corruptions) || c.Reasons[reason.PolicyViolation] != len(corruptions) {
		t.Errorf("%+v", c)
	}
}
