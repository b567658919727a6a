package ratelimit

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"baleen/internal/apierr"
)

func TestWaitingForRetryAfterIsEnoughHoweverOftenOneWasRefused(t *testing.T) {
	r, now := NewRate(6, "calls"), time.Now()
	for range 6 {
		if err := r.Take("a", now); err != nil {
			t.Fatal(err)
		}
	}
	for range 100 {
		err := r.Take("a", now)
		exceeded, _ := errors.AsType[Exceeded](err)
		if exceeded.RetryAfter != 10*time.Second || !apierr.Is(err, apierr.TooMany) {
			t.Fatalf("got %v, after %v", err, exceeded.RetryAfter)
		}
	}
	if r.Take("b", now) != nil || r.Take("a", now.Add(9*time.Second)) == nil ||
		r.Take("a", now.Add(10*time.Second)) != nil {
		t.Error("want b let in at once, and a after ten seconds")
	}
}

func TestManyClientsNeitherFillMemoryNorFreeABusyOne(t *testing.T) {
	r, now := NewRate(1, "calls"), time.Now()
	_ = r.Take("busy", now)
	for i := range 2 * maxClients {
		_ = r.Take(strconv.Itoa(i), now)
		if i%1000 == 0 && r.Take("busy", now) == nil {
			t.Fatalf("forgotten after %d others", i)
		}
	}
	if r.clients.Len() > maxClients {
		t.Errorf("%d clients are kept", r.clients.Len())
	}
}

func TestAQuotaIsFreeAgainOnceReturned(t *testing.T) {
	s := NewQuota(10, "bytes")
	if s.Take("a", 8) != nil || s.Take("a", 3) == nil || s.Take("a", 2) != nil || s.Take("b", 10) != nil {
		t.Error("want each client to hold ten at most")
	}
	s.Return("a", 10)
	s.Return("b", 10)
	if len(s.held) != 0 {
		t.Errorf("still held: %v", s.held)
	}
}

func TestASemaphoreLetsTheNextInWhenOneLeavesAndThenForgetsItsClient(t *testing.T) {
	l := NewSemaphore(1)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	leave, err := l.Enter(ended, "a")
	if err != nil {
		t.Fatalf("a free slot was refused: %v", err)
	}
	if _, err := l.Enter(ended, "a"); err == nil {
		t.Fatal("a second slot was given")
	}
	var first sync.WaitGroup
	first.Go(leave)
	next, err := l.Enter(t.Context(), "a")
	if err != nil {
		t.Fatal(err)
	}
	next()
	first.Wait()
	if len(l.clients) != 0 {
		t.Errorf("still kept: %v", l.clients)
	}
}
