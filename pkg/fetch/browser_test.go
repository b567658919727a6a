package fetch

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestCookiesLastForOneFetchAndStayWithTheirSite(t *testing.T) {
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		_, err := r.Cookie("seen")
		switch {
		case r.URL.Path == "/gate" && err != nil:
			w.Header().Set("Set-Cookie", "seen=1; Path=/")
			http.Redirect(w, r, r.RequestURI, http.StatusFound)
		case r.URL.Path == "/set":
			w.Header()["Set-Cookie"] = []string{"id=new", "wide=1; Domain=test", "safe=1; Secure"}
			redirectOrPage(w, r)
		default:
			fmt.Fprint(w, "got ", r.Header["Cookie"])
		}
	})
	for _, c := range []struct{ url, login, want string }{
		{"http://a.test/gate", "", "got [seen=1]"},
		{"http://a.test/", "", "got []"},
		{"http://a.test/gate", "id=old", "got [id=old; seen=1]"},
		{"http://a.test/set?to=/", "id=old; theme=dark", "got [theme=dark; id=new]"},
		{"http://a.test/set?to=//b.test/", "id=old", "got []"},
	} {
		req := Request{URL: c.url}
		if c.login != "" {
			req.Origin, req.OriginHeader = "http://a.test", http.Header{"Cookie": {c.login}}
		}
		if resp, err := s.Get(t.Context(), req); err != nil || string(resp.Body) != c.want {
			t.Errorf("%+v: got %q, %v", c, resp.Body, err)
		}
	}
}

func TestACookieGoesBackAsItWasSet(t *testing.T) {
	for _, cookie := range []string{`a={"k":"v"}`, "a[b]=1", "a=x,y z", `a="quoted"`, "a=Zoë", "a="} {
		s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") != cookie {
				w.Header().Set("Set-Cookie", cookie+" ; Path=/; HttpOnly")
				http.Redirect(w, r, "/", http.StatusFound)
				return
			}
			fmt.Fprint(w, "the page")
		})
		if _, err := s.Get(t.Context(), Request{URL: "http://a.test/"}); err != nil {
			t.Errorf("%s: %v", cookie, err)
		}
	}
}

func TestASitesOwnHTTPAddressIsAskedForOverHTTPS(t *testing.T) {
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.TLS == nil {
			t.Errorf("%s was requested in clear", r.RequestURI)
		}
		if r.URL.Path == "/plain" {
			http.Redirect(w, r, "http://example.com/plain", http.StatusFound)
			return
		}
		redirectOrPage(w, r)
	})
	for to, want := range map[string]string{
		"http://example.com/a/":     "https://example.com/a/",
		"http://www.example.com/a/": "https://www.example.com/a/",
		"http://example.com:443/a":  "https://example.com/a",
		"http://example.com/plain":  "FETCH_FAILED (https-downgrade)",
		"http://example.com:8080/":  "FETCH_FAILED (https-downgrade)",
		"http://a.test/":            "REDIRECT_BLOCKED (https-downgrade)",
	} {
		resp, err := s.Get(t.Context(), Request{URL: "https://example.com/?to=" + to})
		if errorText(err) != want && (err != nil || resp.URL.String() != want) {
			t.Errorf("%s: got %s, %v", to, resp.URL, err)
		}
	}
}

func TestTheTypeIsKnownAsABrowserKnowsIt(t *testing.T) {
	const xhtml = `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE html><html xmlns="http://www.w3.org/1999/xhtml">`
	cases := []struct{ headers, body, mediaType, contentType string }{
		{"text/html; charset=GBK\ntext/html", "", TypeHTML, "text/html; charset=GBK"},
		{"text/html;charset=GBK, text/html;charset=Big5", "", TypeHTML, "text/html;charset=Big5"},
		{"text/plain; charset=GBK, text/html", "", TypeHTML, "text/html"},
		{"text/html\n*/*\nnonsense\n", "", TypeHTML, "text/html"},
		{`text/html; a="b,text/plain"`, "", TypeHTML, `text/html; a="b,text/plain"`},
		{"application/ld+json", "{}", TypeJSON, "application/ld+json"},
		{"text/json", "{}", TypeJSON, "text/json"},
		{"", "\ufeff\n<!DOCTYPE html>", TypeHTML, ""},
		{"html", "<html>", TypeHTML, ""},
		{"unknown/unknown", "words", TypeText, "unknown/unknown"},
		{"", "%PDF-1.7", TypePDF, ""},
		{"", "\x00\x01", TypeBinary, ""},
		{"", xhtml, TypeXHTML, ""},
		{"", "<html>nosniff", TypeText, ""},
		{"text/xml", xhtml, TypeXHTML, "text/xml"},
		{"text/xml", "<feed><html>", TypeXML, "text/xml"},
		{"text/plain", "<html>" + strings.Repeat("long ", 1000), TypeText, "text/plain"},
		{"text/plain", "PK\x03\x04", TypeBinary, "text/plain"},
		{"text/plain", "\xff\xfea\x00", TypeText, "text/plain"},
	}
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		c := cases[len(r.URL.RawQuery)]
		w.Header()["Content-Type"] = strings.Split(c.headers, "\n")
		if strings.HasSuffix(c.body, "nosniff") {
			w.Header().Set("X-Content-Type-Options", "nosniff")
		}
		_, _ = io.WriteString(w, c.body)
	})
	for i, c := range cases {
		req := Request{URL: "http://a.test/?" + strings.Repeat("x", i), Accept: func(string) bool { return true }}
		resp, err := s.Get(t.Context(), req)
		if err != nil || resp.MediaType != c.mediaType || resp.ContentType != c.contentType || string(resp.Body) != c.body {
			t.Errorf("%.40q: got %s from %q, %v", c, resp.MediaType, resp.ContentType, err)
		}
	}
}
