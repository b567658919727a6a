package worker

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/scope"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// These tests connect to nothing. integration/crawl has the worker fetch real pages.

func parse(t *testing.T, address string) weburl.URL {
	t.Helper()
	u, err := weburl.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func newJobRun(t *testing.T, job message.Job) *jobRun {
	t.Helper()
	g, err := guard.New(guard.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return &jobRun{Worker: &Worker{guard: g}, job: &job, url: parse(t, job.URL)}
}

func TestARedirectIsHeldToScopeAndFilters(t *testing.T) {
	const start = "https://a.example/docs/start"
	areas := []scope.Area{scope.Around(parse(t, "https://a.example/docs/"), scope.Path)}
	link := message.Job{Via: run.ViaLink}
	seed := message.Job{Via: run.ViaSeed}
	single := message.Job{Via: run.ViaSeed, Open: true}
	for _, c := range []struct {
		job  message.Job
		to   string
		want reason.Code
	}{
		{link, "https://a.example/docs/next", ""},
		{link, "https://a.example/docs/old", reason.Filtered},
		{link, "https://a.example/blog", reason.OutOfScope},
		{link, "https://www.a.example/docs/start", reason.OutOfScope},
		{seed, "https://www.a.example/en/", ""},
		{seed, "https://b.example/docs/", reason.OutOfScope},
		{single, "https://b.example/", ""},
		{message.Job{Source: run.SourceSitemap}, "https://cdn.example/map.xml", ""},
	} {
		c.job.URL, c.job.Areas, c.job.Exclude = start, areas, []string{"old"}
		var got reason.Code
		if cause := reason.Of(newJobRun(t, c.job).checkScope(parse(t, c.to))); cause != nil {
			got = cause.Code
		}
		if got != c.want {
			t.Errorf("a %s to %s: got %q, want %q", c.job.Via, c.to, got, c.want)
		}
	}
}

func TestAResolverCannotOpenTheIntranetToASeed(t *testing.T) {
	j := newJobRun(t, message.Job{URL: "https://a.example/", Via: run.ViaSeed})
	for suggested, want := range map[string]bool{
		"https://a.example/index.md": true, "https://wiki.a.example/": false, "::": false,
	} {
		request := j.requestFor(candidate{url: suggested, selection: run.ByResolver})
		if request.Seed != want || (request.Reach == guard.Intranet) != want {
			t.Errorf("%s: seed is %v, with reach %v", suggested, request.Seed, request.Reach)
		}
	}
}

func TestOneSoundSpellingOfALinkIsEnough(t *testing.T) {
	_, refused := newJobRun(t, message.Job{URL: "https://a.example/"}).checkLinks([]extract.Link{
		{URL: "https://a.example/odd", AsWritten: "https://@a.example/odd"},
		{URL: "https://a.example/both", AsWritten: "https://@a.example/both"},
		{URL: "https://a.example/both"},
	}, guard.Public)
	if got, want := fmt.Sprint(refused), "map[https://a.example/odd:INVALID_URL (userinfo)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFailureHoldsNoTextOfItsError(t *testing.T) {
	res := failure(
		errors.New("the server said plankton"),
		&fetch.Response{Status: 200, MediaType: fetch.TypeOther, ContentType: "text/plankton"},
	)
	if data, err := res.Encode(); err != nil || bytes.Contains(data, []byte("plankton")) ||
		res.Record.Reason != reason.FetchFailed {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestOnlyStatusesThatMayPassAreTransient(t *testing.T) {
	for status, want := range map[int]bool{
		304: false, 401: false, 404: false, 408: true, 429: true, 500: true, 503: true,
	} {
		response := &fetch.Response{Status: status}
		res := failure(statusError(response, reason.HTTPError), response)
		if res.Transient != want || res.Record.Reason != reason.HTTPError {
			t.Errorf("%d: got %+v", status, res)
		}
	}
}

const (
	cookie = "s3ss10n_v4lu3/0a9b+c"
	// keyTail follows a vendor's prefix, which is kept apart so that this file holds no key.
	keyTail = "u8Kq2ZmX4vTn7RbW1yHc5LdJ9sFg3PaE6oNi"
)

func loggedIn(t *testing.T) *jobRun {
	j := newJobRun(t, message.Job{URL: "https://a.example/"})
	j.loginSecrets = secretsOf(login.Login{Origin: "https://a.example", Header: http.Header{
		"Cookie": {"theme=dark; from=https://a.example/; id=" + cookie}, "X-Theme": {"dark"},
		"Referer": {"https://a.example/caf"}, "Sec-Fetch-Dest": {"document"},
	}})
	return j
}

func TestRedactionTakesCredentialsAndNothingElse(t *testing.T) {
	const plain = "A document in a dark theme is 50% done: [100%](https://a.example/caf%C3%A9?q=a%20b) %"
	for text, want := range map[string]string{
		plain:                           plain,
		"You are " + cookie + ".":       "You are REDACTED-LOGIN.",
		`s3ss10n\_v4lu3/0a9b+c`:         "REDACTED-LOGIN",
		"/?id=s3ss10n_v4lu3%2F0a9b%2Bc": "/?id=REDACTED-LOGIN",
		"a%20b ghp" + "_" + keyTail:     "a%20b REDACTED-github-token",
		"5% [go](https://a.example/?next=%2F%3Fkey%3Dghp%5F" + keyTail + ") on": "5% [go](REDACTED-url) on",
	} {
		if got, count := loggedIn(t).redact([]byte(text)); string(got) != want || (count > 0) != (text != want) {
			t.Errorf("got %q with %d redactions, want %q", got, count, want)
		}
	}
}

func TestAValidatorIsKeptOnlyIfFitToStoreAndSendBack(t *testing.T) {
	for etag, kept := range map[string]bool{`W/"5e-1a"`: true, "caf\xe9": false, "a\tb": false, strings.Repeat("a", 257): false, cookie: false} {
		if got := loggedIn(t).validator(&fetch.Response{Header: http.Header{"Etag": {etag}}}, "ETag"); (got != "") != kept {
			t.Errorf("%q gave %q", etag, got)
		}
	}
}
