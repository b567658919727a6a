package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"baleen/internal/ops/ratelimit"
	"baleen/pkg/reason"
)

const (
	sendTimeout = 10 * time.Second
	// claimTime is how long an attempt is left to its replica before another takes that one for dead.
	claimTime   = 3 * sendTimeout
	maxAttempts = 10
	// A tenant's callers get only some of the sends, so that their slow receivers hold up nobody else's events.
	maxSends, tenantSends = 64, 16
)

func newClient(transport *http.Transport) *http.Client {
	transport.DisableKeepAlives, transport.MaxResponseHeaderBytes = true, 64<<10
	return &http.Client{
		Transport: transport, Timeout: sendTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Run delivers events until ctx ends, and lets the attempts under way finish.
func (o *Outbox) Run(ctx context.Context) {
	var (
		sends errgroup.Group
		// resting holds the id of each letter that is being sent or is not yet due.
		resting sync.Map
	)
	sends.SetLimit(maxSends)
	shares := ratelimit.NewQuota(tenantSends, "sends")
	for ctx.Err() == nil {
		names, _ := o.letters.Names(ctx) // the frontier reports a store that is down
		for i, name := range names {
			id, _, _ := strings.Cut(name, ".")
			if i+1 < len(names) && strings.HasPrefix(names[i+1], id+".") || ctx.Err() != nil {
				continue // only the last attempt counts
			}
			if _, busy := resting.Load(id); busy || shares.Take(audience(id), 1) != nil {
				continue
			}
			resting.Store(id, true)
			sends.Go(func() error {
				defer shares.Return(audience(id), 1)
				attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), claimTime)
				defer cancel()
				due, err := o.attempt(attempt, name)
				if err != nil {
					o.log.Warn("cannot keep track of a webhook", zap.String("webhook_id", id), zap.Error(err))
				}
				time.AfterFunc(time.Until(due), func() { resting.Delete(id) })
				return nil
			})
		}
		select {
		case <-ctx.Done():
		case <-o.wake:
		case <-time.After(o.cfg.RetryDelay):
		}
	}
	_ = sends.Wait()
}

// audience is a letter's id, <tenant>_<run>_<operator or caller>, without its run.
func audience(id string) string {
	tenant, rest, _ := strings.Cut(id, "_")
	_, to, _ := strings.Cut(rest, "_")
	return tenant + "_" + to
}

// attempt sends a letter if it is due and no other replica is first, and returns when to look at it again.
func (o *Outbox) attempt(ctx context.Context, name string) (due time.Time, err error) {
	l, found, err := o.letters.Get(ctx, name)
	if !found || time.Now().Before(l.NotBefore) {
		return l.NotBefore, err
	}
	l.Attempt, l.NotBefore, l.Claim = l.Attempt+1, time.Now().Add(claimTime), rand.Text()
	if won, err := o.letters.Add(ctx, l.name(), l); !won {
		return due, err
	}
	// The mark is read after the claim and written before the claims go, so one of the two stops a repeat.
	_, sent, err := o.sent.Get(ctx, l.ID)
	if err != nil {
		return due, err
	}
	if !sent {
		if !o.settle(l, o.send(ctx, l)) {
			l.NotBefore = time.Now().Add(o.cfg.RetryDelay * time.Duration(math.Pow(3, float64(l.Attempt-1))))
			return l.NotBefore, o.letters.Put(ctx, l.name(), l)
		}
		err = o.sent.Put(ctx, l.ID, time.Now())
	}
	for ; l.Attempt >= 0 && err == nil; l.Attempt-- {
		err = o.letters.Delete(ctx, l.name())
	}
	return due, err
}

// settle reports how an attempt went, and says whether it was the last.
func (o *Outbox) settle(l letter, failure error) (last bool) {
	result, report := "delivered", o.log.Info
	if failure != nil {
		if result, report = "retry", o.log.Warn; l.Attempt >= maxAttempts {
			result = "abandoned"
		}
	}
	o.attempts.WithLabelValues(result).Inc()
	report("webhook", zap.String("result", result), zap.String("webhook_id", l.ID), zap.String("run_id", l.Event.Data.ID),
		zap.Int("attempt", l.Attempt), zap.Error(failure))
	return result != "retry"
}

// send's errors hold neither the address, which may be a secret, nor the receiver's words.
func (o *Outbox) send(ctx context.Context, l letter) error {
	address, secret, client := o.cfg.URL, o.cfg.Secret, o.operatorClient
	if l.To != nil {
		address, secret, client = l.To.Target.URL, cmp.Or(l.To.Target.Secret, secret), o.callerClients[l.To.Reach]
	}
	body, err := json.Marshal(l.Event)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil || sign(secret, request.Header, l.ID, body) != nil {
		return errors.New("its address or its secret cannot be used")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", o.cfg.UserAgent)
	response, err := client.Do(request)
	if err != nil {
		return cmp.Or(reason.Of(err), reason.New(reason.FetchFailed, ""))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	return nil
}
