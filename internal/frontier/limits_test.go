package frontier

import (
	"fmt"
	"testing"

	"baleen/internal/bus/message"
	"baleen/pkg/reason"
)

func TestAResultThatCannotBeReadIsConfirmedAndFailsItsURL(t *testing.T) {
	f := newFixture(t)
	ld := f.leader()
	ref := f.submit(ld, crawlOf("a", 1))
	token := jobsOut(ld, ref)["https://a0.example/"].Token
	for _, result := range []string{"no JSON", `{"token":"` + token + `","record":"new"}` + "\n\ntext"} {
		if _, err := ld.handleResult([]byte(result)); err != nil {
			t.Errorf("%q must be sent again: %v", result, err)
		}
	}
	if info := f.expectSound(ld, ref, 0); info.Counts.Reasons[reason.InternalError] != 1 {
		t.Errorf("%+v", info.Counts)
	}
}

func TestNewURLsThatWaitForTheStoreCountAsBacklog(t *testing.T) {
	f := newFixture(t)
	ld := f.leader()
	ref := f.submit(ld, crawlOf("a", 2))
	f.refuseWrites(ref)
	res := accepted(jobsOut(ld, ref)["https://a0.example/"], "")
	for i := range 5000 {
		res.Links = append(res.Links, fmt.Sprint("https://a0.example/", i))
	}
	f.deliverUntilTaken(ld, res)
	ld.mu.Lock()
	defer ld.mu.Unlock()
	if got := ld.backlog(); got < reservedBacklog {
		t.Errorf("a backlog of %d bytes", got)
	}
}

func TestACrawlIsRefusedWhenThereIsNoMemoryForItsURLs(t *testing.T) {
	f := newFixture(t)
	frontier := f.leader().Frontier
	frontier.cfg.Pacing.URLMemory = 16 << 20
	ld := newLeader(t.Context(), frontier, "small")
	t.Cleanup(ld.committers.Wait)
	f.submit(ld, crawlOf("few", 10))
	if code := send(ld, crawlOf("many", 20_000)).Error; code != message.NoMemory {
		t.Errorf("got %q", code)
	}
}
