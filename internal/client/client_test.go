package client

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
	"baleen/pkg/reason"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// sure returns a result once its error has proved nil. A failure panics, which fails the test.
func sure[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func crawlOf(address string) ops.Submission {
	return ops.Submission{Request: run.Request{URLs: []string{address}}}
}

func TestAClientGivesWhatLocalOperationsGive(t *testing.T) {
	site, s, ctx := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...), t.Context()
	c, d := sure(New(s.URL, apitest.Acme)), ops.New(s.Store, nil, "").For("acme")
	submission := crawlOf(site.URL)
	submission.Request.MaxBytes, submission.Request.MaxDuration = 5<<20, run.Duration(time.Hour)
	older := sure(c.Submit(ctx, submission)).Ref
	id, mine := older.ID, c.For(run.DefaultTenant)
	same := func(what string, got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n%+v\n%+v", what, got, want)
		}
	}
	same("status", sure(mine.Status(ctx, id, time.Hour)), sure(d.Info(ctx, id)))
	same("cancel", sure(c.Cancel(ctx, id)), sure(d.Info(ctx, id)))
	same("verify", sure(mine.Verify(ctx, id)), sure(d.Verify(ctx, id)))
	for _, q := range []ops.Query{
		{Limit: 2},
		{Limit: 5000, Outcomes: []run.Outcome{run.Accepted, run.Failed}},
		{Limit: 9, Reason: reason.PromptInjection},
	} {
		window := sure(mine.Records(ctx, id, q))
		same("records", window, sure(d.Records(ctx, id, q)))
		same("page", sure(mine.Page(ctx, id, window.Records[0].ID)), sure(d.Page(ctx, id, window.Records[0].ID)))
	}

	login := http.Header{"Cookie": {"a=1", "b=2"}, "X-Team": {"orcas"}}
	if page := sure(
		c.Open(ctx, ops.OpenRequest{URL: site.URL + "/login", Header: login}),
	); !strings.Contains(
		page.Markdown,
		"2 cookies and 1 teams",
	) {
		t.Errorf("opened %+v", page)
	}
	operator := sure(New(s.URL, apitest.Admin))
	runs, more, err := operator.For("acme").List(ctx, "", 1)
	if err != nil || len(runs) != 1 || !more {
		t.Fatalf("%d runs, more %v, %v", len(runs), more, err)
	}
	if runs, more, err = c.List(ctx, runs[0].ID, 5000); err != nil || len(runs) != 1 || runs[0].Ref != older || more {
		t.Errorf("%+v, more %v, %v", runs, more, err)
	}
	if err := mine.Delete(ctx, id); err != nil || !apierr.Is(mine.Delete(ctx, id), apierr.NotFound) {
		t.Errorf("deleting: %v", err)
	}
	if v := sure(c.VerifyAudit(ctx)); v.Entries != 5 || len(v.Faults) > 0 {
		t.Errorf("audit %+v", v)
	}
}

func TestErrorsKeepTheirKindAndNameTheirCause(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	hangsUp := httptest.NewServer(
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	)
	defer hangsUp.Close()
	for _, c := range []struct {
		server, token, address string
		want                   apierr.Error
	}{
		{s.URL, apitest.Admin, "ftp://127.0.0.1", apierr.Error{Kind: apierr.Invalid, Reason: reason.UnsupportedScheme, Message: "URL 1 of 1"}},
		{s.URL, "", site.URL, apierr.Error{Kind: apierr.Unauthorized, Message: "BALEEN_API_TOKEN"}},
		{s.URL, apitest.Viewer, site.URL, apierr.Error{Kind: apierr.Forbidden, Message: "admin"}},
		{site.URL, "", site.URL, apierr.Error{Kind: apierr.Unavailable, Message: "not as a Baleen frontier does"}},
		{hangsUp.URL, "", site.URL, apierr.Error{Kind: apierr.Unavailable, Message: "cannot reach the server at " + hangsUp.URL}},
	} {
		_, err := sure(New(c.server, c.token)).Submit(t.Context(), crawlOf(c.address))
		if got, ok := errors.AsType[*apierr.Error](
			err,
		); !ok || got.Kind != c.want.Kind || got.Reason != c.want.Reason ||
			!strings.Contains(got.Message, c.want.Message) {
			t.Errorf("got %#v, want %#v", err, c.want)
		}
	}
}

func TestASubmissionWhoseReplyIsLostStartsOneRun(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	var calls atomic.Int32
	proxy := httputil.NewSingleHostReverseProxy(sure(url.Parse(s.URL)))
	proxy.ModifyResponse = func(r *http.Response) error {
		if calls.Add(1) == 1 {
			r.StatusCode = http.StatusBadGateway
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	c := sure(New(front.URL, ""))
	info := sure(c.Submit(t.Context(), crawlOf(site.URL)))
	if runs, _, err := c.List(
		t.Context(),
		"",
		10,
	); err != nil || len(runs) != 1 || runs[0].ID != info.ID ||
		calls.Load() != 3 {
		t.Errorf("%d runs after %d calls, %v", len(runs), calls.Load(), err)
	}
}

func TestAServerAddressWorksAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:8787": "http://localhost:8787", "127.0.0.1:8787/v1/": "http://127.0.0.1:8787", "[::1]:1": "http://[::1]:1",
		"baleen.example": "https://baleen.example", "http://baleen.example/crawler/": "http://baleen.example/crawler",
		"": "", "nats://baleen.example": "", "https://a:b@baleen.example": "", "https://baleen.example?x": "",
	} {
		if c, err := New(" "+typed+"\r\n", ""); (err != nil) != (want == "") || err == nil && c.base != want {
			t.Errorf("%q: %+v, %v", typed, c, err)
		}
	}
}
