package ops_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
	"baleen/pkg/reason"
)

const (
	tenant = "acme"
	site   = "https://a.example/"
)

// fixture is a service with no frontier, on a store that the test fills.
type fixture struct {
	ops.Tenant
	t     *testing.T
	store *runstore.Store
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	objects, err := objstore.OpenDir(t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = objects.Close() })
	store := runstore.New(objects)
	return &fixture{Tenant: ops.New(store, nil, "a key").For(tenant), t: t, store: store}
}

// add stores a run with an accepted page 1, a quarantined page 2 and a failed page 3.
func (f *fixture) add(status run.Status, request run.Request, loginHeaders ...string) string {
	ctx := f.t.Context()
	info := &run.Info{
		Ref:          run.Ref{Tenant: tenant, ID: run.NewID(time.Now())},
		Kind:         run.KindCrawl,
		Status:       run.Running,
		Request:      request,
		LoginHeaders: loginHeaders,
	}
	journal, err := f.store.Create(ctx, info, nil, "test")
	must(f.t, err)
	defer journal.Close()
	batch, markdown := &run.Batch{Admitted: make([]run.Admission, 3)}, []byte("# Krill\n")
	var pages []objstore.Object
	for i, outcome := range []run.Outcome{run.Accepted, run.Quarantined} {
		r := run.Record{
			ID:      run.PageID(i + 1),
			URL:     site,
			Outcome: outcome,
			Content: run.Content{MarkdownHash: run.Hash(markdown)},
		}
		batch.Records, pages = append(
			batch.Records,
			r,
		), append(
			pages,
			objstore.Object{Key: r.ObjectKey(), Data: run.EncodePage(&r, markdown)},
		)
	}
	batch.Records = append(batch.Records, run.Record{ID: 3, Outcome: run.Failed, Reason: reason.HTTPError})
	if status != run.Running {
		batch.End = &run.Ending{Status: status}
	}
	must(f.t, journal.Commit(ctx, batch, pages))
	if info.Apply(batch); info.Ended() {
		must(f.t, journal.Finish(ctx, info))
	}
	return info.ID
}

func wantKind(t *testing.T, what string, err error, kind apierr.Kind) {
	t.Helper()
	if !apierr.Is(err, kind) {
		t.Errorf("%s: got %v, want %s", what, err, kind)
	}
}

func second[T any](_ T, err error) error { return err }

func TestOnlyAnAcceptedPageComesWithMarkdown(t *testing.T) {
	f := newFixture(t)
	id := f.add(run.Complete, run.Request{})
	for pageID, want := range map[run.PageID]string{1: "# Krill\n", 2: "", 3: ""} {
		if page, err := f.Page(t.Context(), id, pageID); err != nil || page.Markdown != want {
			t.Errorf("page %v: got %q, %v", pageID, page.Markdown, err)
		}
	}
	wantKind(t, "an unknown page", second(f.Page(t.Context(), id, 4)), apierr.NotFound)
}

func TestAnotherTenantsRunDoesNotExist(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	own := f.add(run.Complete, run.Request{URLs: []string{site}})
	rival := ops.New(f.store, nil, "a key").For("rival")
	for name, err := range map[string]error{
		"status": second(rival.Status(ctx, own, 0)), "page": second(rival.Page(ctx, own, 1)),
		"records": second(rival.Records(ctx, own, ops.Query{Limit: 1})),
		"cancel":  second(rival.Cancel(ctx, own)), "resume": second(rival.Resume(ctx, own, nil)),
		"verify":  second(rival.Verify(ctx, own)),
		"recrawl": second(rival.Normalize(ctx, run.Request{Since: own})), "delete": rival.Delete(ctx, own),
	} {
		wantKind(t, name, err, apierr.NotFound)
	}
	if runs, _, err := rival.List(ctx, "", 10); err != nil || len(runs) > 0 {
		t.Errorf("the list has %v, %v", runs, err)
	}
	must(t, f.Delete(ctx, own))
	wantKind(t, "a deleted run", second(f.Info(ctx, own)), apierr.NotFound)
}

func TestARunMustEndBeforeItIsDeletedVerifiedOrRecrawled(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	id := f.add(run.Running, run.Request{URLs: []string{site}})
	wantKind(t, "delete", f.Delete(ctx, id), apierr.Conflict)
	wantKind(t, "verify", second(f.Verify(ctx, id)), apierr.Conflict)
	wantKind(t, "recrawl", second(f.Normalize(ctx, run.Request{Since: id})), apierr.Conflict)
}

func TestAWindowSaysMoreOnlyWhenAMatchingRecordFollows(t *testing.T) {
	f := newFixture(t)
	id := f.add(run.Running, run.Request{})
	for _, c := range []struct {
		query ops.Query
		id    run.PageID
		more  bool
	}{
		{ops.Query{Limit: 1}, 1, true},
		{ops.Query{Limit: 1, Outcomes: []run.Outcome{run.Quarantined, run.Blocked}}, 2, false},
		{ops.Query{Limit: 1, Reason: reason.HTTPError}, 3, false},
	} {
		if w, err := f.Records(
			t.Context(),
			id,
			c.query,
		); err != nil || len(w.Records) != 1 || w.Records[0].ID != c.id ||
			w.More != c.more {
			t.Errorf("%+v: got %+v, %v", c.query, w, err)
		}
	}
	wantKind(t, "a made-up cursor", second(f.Records(t.Context(), id, ops.Query{Cursor: "x"})), apierr.Invalid)
}

func TestARecrawlWithoutURLsInheritsWhatItDoesNotSet(t *testing.T) {
	f := newFixture(t)
	earlier := f.add(
		run.Cancelled,
		run.Request{URLs: []string{site}, MaxPages: 7, Include: run.Strings{"/a", "/b"}},
		"Cookie",
	)
	got, err := f.Normalize(t.Context(), run.Request{Since: earlier, Include: run.Strings{"/c"}})
	if err != nil || got.URLs[0] != site || got.MaxPages != 7 || !slices.Equal(got.Include, run.Strings{"/c"}) ||
		got.Since != earlier {
		t.Errorf("without URLs: got %+v, %v", got, err)
	}
	got, err = f.Normalize(t.Context(), run.Request{Since: earlier, URLs: []string{" b.example "}})
	if err != nil || !strings.HasPrefix(got.URLs[0], "https://b.example") || got.MaxPages != run.DefaultMaxPages ||
		got.Include != nil {
		t.Errorf("with URLs: got %+v, %v", got, err)
	}
	_, err = f.Submit(t.Context(), ops.Submission{Request: run.Request{Since: earlier}})
	wantKind(t, "a recrawl without its login", err, apierr.Invalid)
}

func TestASeedThatMustNotBeStoredIsRefusedWithoutBeingRepeated(t *testing.T) {
	const secret = "u8Kq2ZmX4vTn7RbW1yHc5LdJ9sFg3PaE6oNi"
	f := newFixture(t)
	for typed, want := range map[string]reason.Code{
		site + "?key=ghp" + "_" + secret:            reason.SecretInURL,
		site + "?key=gh\tp%5F" + secret:             reason.SecretInURL,
		"https://ann:" + secret + "@a.example/":     reason.InvalidURL,
		site + strings.Repeat("\t", 1<<20) + secret: reason.InvalidURL,
		"ftp://a.example/" + secret:                 reason.UnsupportedScheme,
	} {
		_, err := f.Normalize(t.Context(), run.Request{URLs: []string{site, typed}})
		if refusal, _ := errors.AsType[*apierr.Error](
			err,
		); refusal == nil || refusal.Reason != want ||
			strings.Contains(refusal.Message, secret) {
			t.Errorf("a crawl of %.80q: got %v", typed, err)
		}
		if page, err := f.Open(
			t.Context(),
			ops.OpenRequest{URL: typed},
		); err != nil || page.Reason != want ||
			page.URL != "" {
			t.Errorf("opening %.80q: got %+v, %v", typed, page, err)
		}
	}
}

func TestRulesThatNoJobCouldCarryOrThatHoldACredentialAreRefused(t *testing.T) {
	f := newFixture(t)
	for name, rule := range map[string]string{
		"too long": strings.Repeat("a", 1<<20),
		"a key":    "ghp" + "_u8Kq2ZmX4vTn7RbW1yHc5LdJ9sFg3PaE6oNi",
	} {
		rules := run.Strings{rule}
		wantKind(
			t,
			name+", in a crawl",
			second(f.Normalize(t.Context(), run.Request{URLs: []string{site}, Exclude: rules})),
			apierr.Invalid,
		)
		wantKind(
			t,
			name+", in an open",
			second(f.Open(t.Context(), ops.OpenRequest{URL: site, Options: run.PageOptions{Drop: rules}})),
			apierr.Invalid,
		)
	}
}

func TestUnfitLoginHeadersAreRefusedWithoutTheirValue(t *testing.T) {
	f, cookie := newFixture(t), http.Header{"Cookie": {"plankton"}}
	for name, c := range map[string]struct {
		tenant ops.Tenant
		header http.Header
		urls   []string
	}{
		"a header of ours": {f.Tenant, http.Header{"host": {"plankton"}}, []string{site}},
		"a line break":     {f.Tenant, http.Header{"Cookie": {"plankton\r\nX: y"}}, []string{site}},
		"a bad name":       {f.Tenant, http.Header{"plankton key": {"x"}}, []string{site}},
		"too much":         {f.Tenant, http.Header{"Cookie": {strings.Repeat("plankton", 2049)}}, []string{site}},
		"two origins":      {f.Tenant, cookie, []string{site, "http://a.example/"}},
		"no key":           {ops.New(f.store, nil, "").For(tenant), cookie, []string{site}},
	} {
		_, err := c.tenant.Submit(
			t.Context(),
			ops.Submission{Request: run.Request{URLs: c.urls}, Header: c.header},
		)
		if !apierr.Is(err, apierr.Invalid) || strings.Contains(err.Error(), "plankton") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAChangeIsUnavailableWithNoFrontier(t *testing.T) {
	_, err := newFixture(
		t,
	).Submit(
		t.Context(),
		ops.Submission{Request: run.Request{URLs: []string{site}}},
	)
	wantKind(t, "submit", err, apierr.Unavailable)
}
