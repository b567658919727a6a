package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func compress(kind, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch kind {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	default:
		w, _ = flate.NewWriter(&out, flate.BestSpeed)
	}
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func TestBodiesAreWholeOrFailByName(t *testing.T) {
	const limit = 300_000
	full := strings.Repeat("0123456789", limit/10)
	zipped := compress("gzip", full)
	cases := map[string]struct {
		encoding, wire string
		declared       int
		body, err      string
	}{
		"chunked at the cap":  {wire: full, body: full},
		"declared at the cap": {wire: full, declared: limit, body: full},
		"gzip":                {encoding: "GZIP", wire: zipped, declared: len(zipped), body: full},
		"zlib":                {encoding: "deflate", wire: compress("zlib", full), body: full},
		"bare deflate":        {encoding: "deflate", wire: compress("flate", full), body: full},
		"gzip in two members": {encoding: "gzip", wire: compress("gzip", "one ") + compress("gzip", "two"), body: "one two"},
		"newline after gzip":  {encoding: "gzip", wire: zipped + "\n", body: full},
		"comment after gzip":  {encoding: "gzip", wire: zipped + "<!-- cached at noon -->", body: full},
		"second member cut": {
			encoding: "gzip",
			wire:     compress("gzip", "one") + zipped[:5],
			err:      "FETCH_FAILED (corrupt-body)",
		},
		"cut between members": {
			encoding: "gzip",
			wire:     zipped,
			declared: len(zipped) + 50,
			err:      "FETCH_FAILED (truncated-body)",
		},
		"empty members": {
			encoding: "gzip",
			wire:     strings.Repeat(compress("gzip", ""), limit/10),
			err:      "CONTENT_TOO_LARGE (max-bytes)",
		},
		"empty gzip":    {encoding: "gzip"},
		"over the cap":  {wire: full + "x", err: "CONTENT_TOO_LARGE (max-bytes)"},
		"declared over": {wire: "x", declared: limit + 1, err: "CONTENT_TOO_LARGE (max-bytes)"},
		"gzip bomb":     {encoding: "gzip", wire: compress("gzip", full+full), err: "CONTENT_TOO_LARGE (max-bytes)"},
		"empty blocks": {
			encoding: "deflate",
			wire:     strings.Repeat("\x00\x00\x00\xff\xff", limit),
			err:      "CONTENT_TOO_LARGE (max-bytes)",
		},
		"brotli":         {encoding: "br", wire: compress("br", full), body: full},
		"brotli cut":     {encoding: "br", wire: compress("br", full)[:20], err: "FETCH_FAILED (corrupt-body)"},
		"brotli bomb":    {encoding: "br", wire: compress("br", full+full), err: "CONTENT_TOO_LARGE (max-bytes)"},
		"zstd":           {encoding: "zstd", wire: compress("zstd", full), body: full},
		"zstd cut":       {encoding: "zstd", wire: compress("zstd", full)[:20], err: "FETCH_FAILED (corrupt-body)"},
		"stacked":        {encoding: "gzip, br", wire: compress("br", zipped), body: full},
		"stacked thrice": {encoding: "gzip, gzip, gzip", wire: zipped, err: "UNSUPPORTED_CONTENT_TYPE (content-encoding)"},
		"stacked empty blocks": {
			encoding: "deflate, gzip",
			wire:     compress("gzip", strings.Repeat("\x00\x00\x00\xff\xff", limit)),
			err:      "FETCH_FAILED (corrupt-body)",
		},
		"none":               {encoding: "none", wire: full, body: full},
		"a charset":          {encoding: "UTF-8", wire: "<p>é", body: "<p>é"},
		"a charset and gzip": {encoding: "utf-8, gzip", wire: zipped, body: full},
		"unknown coding": {
			encoding: "compress", wire: "\x1f\x9d\x90<", err: "UNSUPPORTED_CONTENT_TYPE (content-encoding)",
		},
		"cut short": {wire: "abc", declared: 10, err: "FETCH_FAILED (truncated-body)"},
		"gzip cut in transit": {
			encoding: "gzip",
			wire:     zipped[:100],
			declared: len(zipped),
			err:      "FETCH_FAILED (truncated-body)",
		},
		"gzip cut at source":  {encoding: "gzip", wire: zipped[:100], err: "FETCH_FAILED (corrupt-body)"},
		"gzip has no trailer": {encoding: "gzip", wire: zipped[:len(zipped)-8], err: "FETCH_FAILED (corrupt-body)"},
		"not gzip":            {encoding: "gzip", wire: "<p>plain text", err: "FETCH_FAILED (corrupt-body)"},
	}
	s := newSite(t, Config{MaxBytes: limit}, func(w http.ResponseWriter, r *http.Request) {
		c := cases[r.URL.Path[1:]]
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", c.encoding)
		if c.declared > 0 {
			w.Header().Set("Content-Length", strconv.Itoa(c.declared))
		}
		_, _ = io.WriteString(w, c.wire)
	})
	for _, origin := range []string{"http://example.com/", "https://example.com/"} {
		for name, c := range cases {
			var reserved int64
			resp, err := s.Get(
				t.Context(),
				Request{URL: origin + name, Reserve: func(_ context.Context, n int64) error { reserved += n; return nil }},
			)
			if errorText(err) != c.err || string(resp.Body) != c.body || reserved > limit || reserved < int64(len(c.body)) {
				t.Errorf("%s%s: got %v, with %d bytes reserved", origin, name, err, reserved)
			}
			resp.Release()
		}
	}
	for _, name := range []string{"gzip", "declared at the cap"} {
		resp, err := s.Get(t.Context(), Request{URL: "http://a.test/" + name, MaxBytes: 12, Truncate: true})
		if err != nil || string(resp.Body) != full[:12] || !resp.Truncated {
			t.Errorf("truncating %s gave %v", name, err)
		}
	}
}

func TestTheTypeDecidesAndNotTheName(t *testing.T) {
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = r.Header["X-Type"]
		_, _ = io.WriteString(w, "<p>page")
	})
	for _, c := range []struct {
		path, header, want string
		accepted           bool
	}{
		{"/x.pdf", "Text/HTML ; charset=GBK", TypeHTML, true},
		{"/", "text/x-markdown", TypeMarkdown, true},
		{"/", "application/json;;=", TypeJSON, true},
		{"/download", "application/pdf", TypePDF, false},
		{"/x.html", "text/remote-words", TypeOther, false},
		{"/x.pdf", "", TypeHTML, true},
	} {
		req := Request{URL: "http://a.test" + c.path, Header: http.Header{"X-Type": {c.header}}}
		resp, err := s.Get(t.Context(), req)
		if resp.MediaType != c.want || resp.ContentType != c.header || (resp.Body != nil) != c.accepted ||
			!c.accepted && errorText(err) != "UNSUPPORTED_CONTENT_TYPE (media-type)" {
			t.Errorf("%+v: got %+v, %v", c, resp, err)
		}
		req.Accept = func(string) bool { return !c.accepted }
		if _, err := s.Get(t.Context(), req); (err != nil) != c.accepted {
			t.Errorf("%+v: Accept was not obeyed: %v", c, err)
		}
	}
}

func TestOtherStatusesAreAnswersWithoutABody(t *testing.T) {
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("Date", "Mon, 01 Jan 2001 00:00:00 GMT")
		w.Header()["Retry-After"] = r.Header["X-Retry"]
		http.Error(w, "remote words", status)
	})
	for _, c := range []struct {
		status int
		header string
		wait   time.Duration
	}{
		{304, "", 0}, {302, "", 0}, {404, "soon", 0}, {500, "-1", 0}, {429, "7", 7 * time.Second},
		{503, "Mon, 01 Jan 2001 00:01:00 GMT", time.Minute}, {429, "99999999999999999999", maxRetryAfter},
	} {
		resp, err := s.Get(
			t.Context(),
			Request{URL: "http://a.test/" + strconv.Itoa(c.status), Header: http.Header{"X-Retry": {c.header}}},
		)
		if err != nil || resp.Status != c.status || resp.Body != nil || resp.RetryAfter != c.wait {
			t.Errorf("%+v: got %+v, %v", c, resp, err)
		}
	}
	if _, err := s.Get(t.Context(), Request{URL: "http://a.test/206"}); errorText(err) != "FETCH_FAILED (truncated-body)" {
		t.Errorf("a part of a page gave %v", err)
	}
}
