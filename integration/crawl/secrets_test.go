package crawl

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"baleen/internal/testkit/fleet"
)

const (
	password = "k3VhQ9x_Lm27PzR8tYw4"
	login    = "Authorization: Bearer " + password
	// keyTail follows a vendor's prefix, which is kept apart so that this file holds no key.
	keyTail = "u8Kq2ZmX4vTn7RbW1yHc5LdJ9sFg3PaE6oNi"
	key     = "ghp" + "_" + keyTail
)

func behindLogin(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func wantNoLogin(t *testing.T, places map[string]string) {
	t.Helper()
	for _, spelling := range []string{
		password, password[8:], base64.RawStdEncoding.EncodeToString([]byte("Bearer " + password)),
	} {
		wantNowhere(t, spelling, places)
	}
	for name := range places {
		if strings.Contains(name, "login/") {
			t.Errorf("%s outlived its run", name)
		}
	}
}

func TestLoginHeadersGoOnlyToTheSeedsOrigin(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	origin, sibling := s.named("site"), s.named("blog.site")
	s.set(routes{
		"/": behindLogin(page("Home", "/inner", "/hop", sibling+"/post")), "/inner": behindLogin(page("Inner")),
		"/hop": redirect(sibling + "/landed"), "/landed": page("Landed"), "/post": page("Post"),
	})
	u := newUser(t, "BALEEN_LOG_LEVEL=debug")
	got := u.crawl("--scope", "domain", "--header", login, "--header", "Referer: "+origin+"/", origin)
	got.want(nil, "/", "/inner", "/hop", "/post")
	equal(t, "the names in run.json", fmt.Sprint(got.LoginHeaders), "[Authorization Referer]")
	for _, v := range s.visits() {
		if "http://"+v.host != origin && v.header.Get("Authorization") != "" {
			t.Errorf("the header went to %s%s", v.host, v.uri)
		}
	}
	equal(t, "the exit code with seeds of two origins", u.run("crawl", "--header", login, origin, sibling).code, 2)
	equal(t, "the exit code of a recrawl without the header", u.run("crawl", "--since", got.ID, origin).code, 2)
	wantNoLogin(t, u.traces())
}

func TestLoginHeadersAreNeverInClearAndAreErasedAtTheEnd(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/": behindLogin(
			page("Home", "/echo", "/signed"),
		),
		"/signed": redirect("/file?token=" + password),
		"/file":   page("File"),
		"/echo":   withHeader("ETag", `"`+password+`"`, page("Hello "+password, "/logout?token="+password)),
	})
	o := newOperator(t, fleet.Config{Env: []string{"BALEEN_LOG_LEVEL=debug"}})
	heard := o.tap(">")
	headers := object{"Authorization": "Bearer " + password}
	got := o.finish(o.submit(object{"url": s.URL, "headers": headers}))
	got.want(nil, "/", "/echo", "/signed")
	contains(t, got.markdown("/echo"), "Hello REDACTED-LOGIN")
	o.readEverything(got)
	o.call(http.MethodPost, "/v1/open", object{"url": s.URL, "headers": headers}, nil)

	places := heard()
	contains(t, fmt.Sprint(places), `"login":"`)
	// What a page echoes outside its Markdown still goes to the scanner, like all its text.
	takeScans(places)
	maps.Copy(places, o.traces())
	wantNoLogin(t, places)
}

func TestCredentialsInPagesAndURLsAreNotStored(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/":       page("Home", "/config", "/signed", "/linked?key="+key, "/encoded?key=ghp%5F"+keyTail),
		"/config": html(document("Token "+key, "", "<pre>TOKEN="+key+" # keep this</pre>")),
		"/signed": redirect("/file?key=" + key), "/file": page("File"),
	})
	s.set(routes{"/sitemap.xml": typed("text/xml", sitemap(s.URL+"/mapped?key="+key))})
	u := newUser(t, "BALEEN_LOG_LEVEL=debug")
	got := u.crawl(s.URL)
	got.want(nil, "/", "/config", "/signed")
	contains(t, got.markdown("/config"), "TOKEN=REDACTED", " # keep this")
	equal(t, "redactions are counted", got.record("/config").Redactions > 0, true)
	equal(t, "the final URL", got.record("/signed").FinalURL, s.URL+"/file")

	s.clearLog()
	for _, command := range []string{"crawl", "open"} {
		out := u.run(command, s.URL+"/?key="+key)
		equal(t, "the exit code of "+command, out.code, 3)
		contains(t, out.stderr, "SECRET_IN_URL")
	}
	s.wantVisits(0)
	wantNowhere(t, keyTail, u.traces())
}
