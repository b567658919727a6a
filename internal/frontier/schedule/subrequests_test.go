package schedule

import (
	"testing"
	"time"
)

func TestAPagesSubresourcesUseUpTheirHostsTurns(t *testing.T) {
	b := newFixture(t, Config{HostRPS: 2})
	b.submit("a", seeds("http://a.test/1", "http://a.test/2"))
	first := b.tick()[0]
	res := accepted(first)
	res.Subrequests = map[string]int{b.out[first.Token].host.name: 3}
	early := len(b.answer(first, res)) + len(b.wait(1999*time.Millisecond))
	if first.Interval != 500*time.Millisecond || early != 0 || len(b.wait(time.Millisecond)) != 1 {
		t.Error("the second job did not start exactly four turns after the first")
	}
}
