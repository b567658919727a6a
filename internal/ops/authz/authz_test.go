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

// newService has no operations behind it, so a call that got past its checks would panic.
func newService(t *testing.T) *Service {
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

func changes(ctx context.Context, service *Service) []error {
	return []error{
		failure(
			service.Submit(ctx, ops.Submission{}),
		),
		failure(service.Open(ctx, ops.OpenRequest{})),
		failure(service.Cancel(ctx, "")),
		service.Delete(ctx, ""),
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
	service, nobody := newService(t), t.Context()
	_, _, listErr := service.List(nobody, "", 1)
	wantAll(t, apierr.Unauthorized, append(changes(nobody, service), listErr,
		failure(service.Status(nobody, "", 0)), failure(service.Records(nobody, "", ops.Query{})),
		failure(service.Page(nobody, "", 1)),
		failure(service.Read(nobody, "", nil)), failure(service.Verify(nobody, "")))...)
	viewer := identity.With(nobody, identity.Caller{Tenant: "acme", Role: identity.Viewer})
	wantAll(
		t,
		apierr.Forbidden,
		append(changes(viewer, service), failure(service.Audit(viewer, "", 1)), failure(service.VerifyAudit(viewer)))...)
}

func TestNothingChangesWhileTheAuditLogIsFull(t *testing.T) {
	service := newService(t)
	for !service.cfg.Audit.Full() {
		service.cfg.Audit.Add(audit.Event{})
	}
	wantAll(
		t,
		apierr.Unavailable,
		changes(identity.With(t.Context(), identity.Caller{Tenant: "acme", Role: identity.Admin}), service)...)
}

func TestAnIdempotencyKeyLastsADay(t *testing.T) {
	service, now := newService(t), time.Now()
	claim := func() string {
		id, err := service.claim(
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
	if err := service.Sweep(t.Context(), now.Add(23*time.Hour)); err != nil || claim() != first {
		t.Errorf("forgotten within the day: %v", err)
	}
	if err := service.Sweep(t.Context(), now.Add(25*time.Hour)); err != nil || claim() == first {
		t.Errorf("kept after the day: %v", err)
	}
}

func TestAnErrorShowsNoHostPathAndNothingInternal(t *testing.T) {
	service := newService(t)
	for _, err := range []error{
		apierr.Errorf(apierr.Conflict, "open /home/ada/runs/x"), errors.New("dial store.ada.example"),
	} {
		if shown := service.Explain(t.Context(), err); strings.Contains(shown.Message, "ada") {
			t.Errorf("shown %q", shown.Message)
		}
	}
}

func TestATenantsCrawlsHoldOnlySoManySeeds(t *testing.T) {
	service := newService(t)
	hold := func(tenant string, seeds int) error { return failure(service.reserveSeeds(tenant, seeds)) }
	release, err := service.reserveSeeds("acme", 2*maxSeeds) // one list always fits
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
	service := newService(t)
	as := func(name string) context.Context {
		return identity.With(
			t.Context(),
			identity.Caller{Name: name, Tenant: "acme", Role: identity.Viewer, Method: identity.ByToken},
		)
	}
	for range listsAtOnce {
		if _, err := service.lists.Enter(t.Context(), "busy"); err != nil {
			t.Fatal(err)
		}
	}
	gone, cancel := context.WithCancel(as("busy"))
	cancel()
	if _, _, err := service.List(gone, "", 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a list beyond the client's turns: %v", err)
	}
	tenant, err := withReadSlot(as("other"), service, service.lists,
		func(l tenantops.Local) (string, error) { return l.Name, nil })
	if err != nil || tenant != "acme" {
		t.Errorf("another client got %v, %v", tenant, err)
	}
}
