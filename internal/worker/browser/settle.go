package browser

import (
	_ "embed"
	"encoding/json"
	"time"

	"baleen/internal/retry"
)

//go:embed settle.js
var settleScript string

const (
	requestPoll  = 5 * time.Millisecond
	selectorPoll = 100 * time.Millisecond
	// maxDelivery bounds the wait for an answer to reach the page, since the end of some is never reported.
	maxDelivery = time.Second
)

// settle waits until the page has nothing more to show, or has spent so much time besides what the caller asked
// for. It says whether the page has the element that the caller waits for.
func (t *tab) settle(limit time.Duration) (found bool, err error) {
	if err := retry.Sleep(t.ctx, t.page.Wait); err != nil {
		return false, err
	}
	limit += t.spend(0)
	found = t.page.Selector == ""
	for done := false; !done && t.spend(0) < limit; {
		wasFound := found
		if done, err = t.step(); err != nil {
			return false, err
		}
		if !found {
			if found, err = t.ask("has", t.page.Selector); err != nil {
				return false, err
			}
		}
		if done && !found {
			_ = retry.Sleep(t.ctx, selectorPoll) // The next step reports the end of the context.
		}
		done = done && wasFound
	}
	_, err = t.ask("finish", "")
	return found, err
}

// step waits for the open requests, and then lets the page do its next thing. It says whether there was none.
func (t *tab) step() (done bool, err error) {
	before, err := t.awaitRequests()
	if err != nil {
		return false, err
	}
	quiet, err := t.ask("isQuiet", "")
	if _, _, after := t.activity(); err != nil || !quiet || after > before {
		return false, err
	}
	acted, err := t.ask("act", "")
	return !acted, err
}

// awaitRequests waits until all requests are answered and the page has the answers. It returns activity's total.
func (t *tab) awaitRequests() (total int, err error) {
	for waited := time.Duration(0); ; {
		open, pending, total := t.activity()
		switch {
		case open > 0:
			waited = 0
		case pending > 0 && waited < maxDelivery:
			waited += requestPoll
		default:
			t.loads.forgetPending()
			return total, nil
		}
		if err := retry.Sleep(t.ctx, requestPoll); err != nil {
			return 0, err
		}
	}
}

// ask calls a function of settle.js. The page can tamper with those, but so changes only when it is read.
func (t *tab) ask(function, argument string) (bool, error) {
	quoted, _ := json.Marshal(argument) // a string
	var reply struct{ Result struct{ Value any } }
	err := t.call(t.ctx, t.session, "Runtime.evaluate", params{
		"expression": "__baleen." + function + "(" + string(quoted) + ")", "awaitPromise": true,
	}, &reply)
	return reply.Result.Value == true, err
}
