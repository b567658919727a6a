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
	// claimTime is how long a replica has for an attempt, before another may take the delivery over.
	claimTime   = 3 * sendTimeout
	maxAttempts = 10
	// A tenant's callers get only some of the sends, so that their slow receivers hold up nobody else's events.
	maxSends    = 64
	tenantSends = 16
)

func newClient(transport *http.Transport) *http.Client {
	transport.DisableKeepAlives = true
	transport.MaxResponseHeaderBytes = 64 << 10
	return &http.Client{
		Transport: transport, Timeout: sendTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Run delivers events until ctx ends, and lets the attempts under way finish.
func (o *Outbox) Run(ctx context.Context) {
	var (
		sends errgroup.Group
		// notDue holds the id of each delivery that is being sent or is not yet due.
		notDue sync.Map
	)
	sends.SetLimit(maxSends)
	quota := ratelimit.NewQuota(tenantSends, "sends")
	for ctx.Err() == nil {
		names, _ := o.deliveries.Names(ctx) // the frontier reports a store that is down
		for i, name := range names {
			id, _, _ := strings.Cut(name, ".")
			if i+1 < len(names) && strings.HasPrefix(names[i+1], id+".") || ctx.Err() != nil {
				continue // only the last attempt counts
			}
			if _, waiting := notDue.Load(id); waiting {
				continue
			}
			if err := quota.Take(quotaKey(id), 1); err != nil {
				continue
			}
			notDue.Store(id, true)
			sends.Go(func() error {
				defer quota.Return(quotaKey(id), 1)
				attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), claimTime)
				defer cancel()
				due, err := o.attempt(attempt, name)
				if err != nil {
					o.log.Warn("cannot keep track of a webhook", zap.String("webhook_id", id), zap.Error(err))
				}
				time.AfterFunc(time.Until(due), func() { notDue.Delete(id) })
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

// quotaKey is a delivery's id, <tenant>_<run>_<operator or caller>, without its run.
func quotaKey(id string) string {
	tenant, rest, _ := strings.Cut(id, "_")
	_, to, _ := strings.Cut(rest, "_")
	return tenant + "_" + to
}

// attempt sends a delivery if it is due and no other replica is first, and returns when to look at it again.
func (o *Outbox) attempt(ctx context.Context, name string) (due time.Time, err error) {
	d, found, err := o.deliveries.Get(ctx, name)
	if !found || time.Now().Before(d.NotBefore) {
		return d.NotBefore, err
	}
	d.Attempt++
	d.NotBefore = time.Now().Add(claimTime)
	d.Claim = rand.Text()
	won, err := o.deliveries.Add(ctx, d.name(), d)
	if !won {
		return due, err
	}
	// A sender writes to o.sent before it deletes its claims. So a replica that wins a deleted claim again sees here
	// that the event is sent.
	_, sent, err := o.sent.Get(ctx, d.ID)
	if err != nil {
		return due, err
	}
	if !sent {
		failure := o.send(ctx, d)
		o.recordAttempt(d, failure)
		if failure != nil && d.Attempt < maxAttempts {
			d.NotBefore = time.Now().Add(o.delayAfter(d.Attempt))
			return d.NotBefore, o.deliveries.Put(ctx, d.name(), d)
		}
		err = o.sent.Put(ctx, d.ID, time.Now())
	}
	for ; d.Attempt >= 0 && err == nil; d.Attempt-- {
		err = o.deliveries.Delete(ctx, d.name())
	}
	return due, err
}

func (o *Outbox) delayAfter(attempt int) time.Duration {
	return o.cfg.RetryDelay * time.Duration(math.Pow(3, float64(attempt-1)))
}

// recordAttempt counts and logs how an attempt went.
func (o *Outbox) recordAttempt(d delivery, failure error) {
	result, level := "retry", zap.WarnLevel
	if failure == nil {
		result, level = "delivered", zap.InfoLevel
	} else if d.Attempt >= maxAttempts {
		result = "abandoned"
	}
	o.attempts.WithLabelValues(result).Inc()
	o.log.Log(level, "webhook", zap.String("result", result), zap.String("webhook_id", d.ID),
		zap.String("run_id", d.Event.Data.ID), zap.Int("attempt", d.Attempt), zap.Error(failure))
}

func (o *Outbox) send(ctx context.Context, d delivery) error {
	target := Target{URL: o.cfg.URL}
	client := o.operatorClient
	if d.To != nil {
		var err error
		if target, err = o.unseal(d.To); err != nil {
			return err
		}
		client = o.callerClients[d.To.Reach]
	}
	body, err := json.Marshal(d.Event)
	if err != nil {
		return fmt.Errorf("encoding the event: %w", err)
	}
	header := http.Header{}
	if err := sign(cmp.Or(target.Secret, o.cfg.Secret), header, d.ID, body); err != nil {
		return errors.New("its secret cannot be used")
	}
	return o.post(ctx, client, target.URL, header, body)
}

// post's errors hold neither the address, which may be a secret, nor the receiver's words.
func (o *Outbox) post(ctx context.Context, client *http.Client, address string, header http.Header, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return errors.New("its address cannot be used")
	}
	request.Header = header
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
