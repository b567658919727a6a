package authz

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
	"baleen/pkg/secrets"
)

// newGate has no desk, so an operation that got past the gate would panic.
func newGate(t *testing.T) *Service {
	objects, err := objstore.OpenDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { objects.Close() })
	store := runstore.New(objects)
	if err := store.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	return New(t.Context(), Config{
		Store: store,
		Audit: audit.New(store, zap.NewNop()),
		Log:   zap.NewNop(),
		Host:  secrets.DeriveHost([]string{"HOME=/home/ada"}, "/srv/work"),
	})
}

func failure[T any](_ T, err error) error { return err }

func changes(ctx context.Context, g *Service) []error {
	return []error{
		failure(
			g.Submit(ctx, ops.Submission{}),
		),
		failure(g.Open(ctx, ops.OpenRequest{})),
		failure(g.Cancel(ctx, "")),
		g.Delete(ctx, ""),
	}
}

func wantAll(t *testing.T, kind apierr.Kind, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if !apierr.Is(err, kind) {
			t.Errorf("operation %d: %v, want %s", i, err, kind)
		}
	}
}

func TestRolesHoldWithoutTheChain(t *testing.T) {
	g, nobody := newGate(t), t.Context()
	_, _, listErr := g.List(nobody, "", 1)
	wantAll(t, apierr.Unauthorized, append(changes(nobody, g), listErr,
		failure(g.Status(nobody, "", 0)), failure(g.Records(nobody, "", ops.Query{})), failure(g.Page(nobody, "", 1)),
		failure(g.Read(nobody, "", nil)), failure(g.Verify(nobody, "")))...)
	viewer := identity.With(nobody, identity.Caller{Tenant: "acme", Role: identity.Viewer})
	wantAll(
		t,
		apierr.Forbidden,
		append(changes(viewer, g), failure(g.Audit(viewer, "", 1)), failure(g.VerifyAudit(viewer)))...)
}

func TestNothingChangesWhileTheAuditLogIsFull(t *testing.T) {
	g := newGate(t)
	for !g.cfg.Audit.Full() {
		g.cfg.Audit.Add(audit.Event{})
	}
	wantAll(
		t,
		apierr.Unavailable,
		changes(identity.With(t.Context(), identity.Caller{Tenant: "acme", Role: identity.Admin}), g)...)
}

func TestAnIdempotencyKeyLastsADay(t *testing.T) {
	g, now := newGate(t), time.Now()
	claim := func() string {
		id, err := g.claim(
			identity.With(t.Context(), identity.Caller{Tenant: "acme"}),
			ops.Submission{ID: run.NewID(now)},
			SubmitOptions{IdempotencyKey: "k"},
		)
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	first := claim()
	if err := g.Sweep(t.Context(), now.Add(23*time.Hour)); err != nil || claim() != first {
		t.Errorf("forgotten within the day: %v", err)
	}
	if err := g.Sweep(t.Context(), now.Add(25*time.Hour)); err != nil || claim() == first {
		t.Errorf("kept after the day: %v", err)
	}
}

func TestAnErrorShowsNoHostPathAndNothingInternal(t *testing.T) {
	g := newGate(t)
	for _, err := range []error{apierr.Errorf(apierr.Conflict, "open /home/ada/runs/x"), errors.New("dial store.ada.example")} {
		if told := g.Explain(t.Context(), err); strings.Contains(told.Message, "ada") {
			t.Errorf("told %q", told.Message)
		}
	}
}

func TestATenantsCrawlsHoldOnlySoManySeeds(t *testing.T) {
	g := newGate(t)
	hold := func(tenant string, seeds int) error { return failure(g.holdSeeds(tenant, seeds)) }
	release, err := g.holdSeeds("acme", 2*maxSeeds) // one list always fits
	if err = errors.Join(err, hold("acme", fewSeeds), hold("zeta", maxSeeds)); err != nil {
		t.Fatal(err)
	}
	wantAll(t, apierr.TooMany, hold("acme", fewSeeds+1))
	release("")
	for hold("acme", maxSeeds) != nil {
		runtime.Gosched()
	}
}

func TestAClientsReadsWaitForItsOwnOnly(t *testing.T) {
	g := newGate(t)
	as := func(name string) context.Context {
		return identity.With(
			t.Context(),
			identity.Caller{Name: name, Tenant: "acme", Role: identity.Viewer, Method: identity.ByToken},
		)
	}
	for range listsAtOnce {
		if _, err := g.lists.Enter(t.Context(), "busy"); err != nil {
			t.Fatal(err)
		}
	}
	gone, cancel := context.WithCancel(as("busy"))
	cancel()
	if _, _, err := g.List(gone, "", 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a list beyond the client's turns: %v", err)
	}
	tenant, err := withReadSlot(as("other"), g, g.lists, func(l tenantops.Local) (string, error) { return l.Name, nil })
	if err != nil || tenant != "acme" {
		t.Errorf("another client got %v, %v", tenant, err)
	}
}
