package crawl

import (
	"net/http"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"

	"baleen/internal/bus"
	"baleen/internal/run"
	"baleen/internal/testkit/binaries"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
)

// withBrowser is the environment of a worker that renders, one page at a time.
func withBrowser(t *testing.T) []string {
	return []string{"BALEEN_BROWSER=" + proc.Browser(t), "BALEEN_BROWSER_SLOTS=1", "BALEEN_RENDER_TIMEOUT=4m"}
}

// shell is a page that is empty until its script has run.
func shell(script string) http.HandlerFunc {
	return versioned(`<!doctype html><title>App</title><div id="app"></div><script>
		const show = (html) => { app.innerHTML = "<h1>App</h1><p>A script has written this page for its reader.</p>" + html };
		` + script + `</script>`)
}

// npmSite serves a folder of testdata, with npm's packages under /npm. A path without an extension gets the index.
func npmSite(t *testing.T, name string) *site {
	const packages = "../clients/node_modules"
	if _, err := os.Stat(packages + "/" + name); err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs `npm ci` in integration/clients")
	}
	return newSite(t, routes{"*": func(w http.ResponseWriter, r *http.Request) {
		switch inPackage, found := strings.CutPrefix(r.URL.Path, "/npm/"); {
		case found:
			http.ServeFile(w, r, path.Join(packages, inPackage))
		case path.Ext(r.URL.Path) == "":
			http.ServeFile(w, r, path.Join("testdata", name, "index.html"))
		default:
			http.ServeFile(w, r, path.Join("testdata", name, r.URL.Path))
		}
	}})
}

func TestADocsifySiteIsCrawledWholeByItsRoutes(t *testing.T) {
	t.Parallel()
	s := npmSite(t, "docsify")
	u := newUser(t, withBrowser(t)...)
	got := u.crawl(s.URL)
	got.want(nil, "/", "/#/guide/install", "/#/guide/reference")
	contains(t, got.markdown("/#/guide/install"),
		"# Install", "```sh\nmake install\n```", "| Linux | yes |", "[reference]("+s.URL+"/#/guide/reference)")
	contains(t, u.run("inspect", got.ID, s.URL+"/#/guide/reference").stdout, "The function `predict` takes a harbour")
	s.wantVisits(1, "/npm/docsify/lib/docsify.min.js")
}

func TestAVueSiteIsCrawledWholeByItsRouter(t *testing.T) {
	t.Parallel()
	got := newUser(t, withBrowser(t)...).crawl(npmSite(t, "vue").URL)
	got.want(nil, "/", "/harbour/0", "/harbour/1")
	equal(t, "the Markdown", got.markdown("/harbour/0"),
		"# North Quay\n\nThe range at spring tides is six metres, and the bar dries at low water.\n")
}

func TestARenderedPageIsHeldToAllThatAnyOtherIs(t *testing.T) {
	t.Parallel()
	closed := closedSite(t)
	s := newSite(t, routes{
		"/robots.txt": text("User-agent: *\nDisallow: /private"),
		"/":           page("Home", "/asks", "/leaves", "/escapes", "/hides"),
		"/asks": shell(`Promise.allSettled([fetch("/private"), fetch("/moved"), fetch("` + closed.URL + `"),
			fetch("/change", {method: "POST"}), fetch("/mine").then((r) => r.text()).then(show)])`),
		"/moved": redirect(closed.URL), "/mine": inSequence(status(http.StatusBadGateway), text("Three letters")),
		"/leaves": shell(`location.replace("/arr" + "ived")`), "/arrived": page("Arrived"),
		"/escapes": shell(`location.replace("` + closed.URL + `" + "/")`),
		"/hides":   shell(`fetch("/note").then((r) => r.text()).then((note) => show("<p hidden>" + note))`),
		"/note":    text(injection),
	})
	u := newUser(t, withBrowser(t)...)
	got := u.crawl("-H", "Authorization: Bearer abcdefgh12345678", s.URL)
	got.want(outcomes{"/escapes": "REDIRECT_BLOCKED", "/hides": "PROMPT_INJECTION"}, "/", "/asks", "/leaves")
	contains(t, got.markdown("/asks"), "Three letters")
	contains(t, strings.Join(got.record("/asks").Warnings, " "), run.WarnRequestFailed)
	equal(t, "the login", s.visits("/mine")[0].header.Get("Authorization"), "Bearer abcdefgh12345678")
	equal(t, "the final URL", got.record("/leaves").FinalURL, s.URL+"/arrived")
	equal(t, "the home page is rendered", got.record("/").Rendered, false)
	s.wantVisits(0, "/private", "/change")
	closed.wantVisits(0)
	wantNowhere(t, canary, u.traces())
}

func TestARecrawlDoesNotTrustAShellAndKeepsItsPageWithoutABrowser(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/": shell(`fetch("/news").then((r) => r.text()).then(show)`), "/news": inSequence(text("Old"), text("New")),
	})
	u := newUser(t, withBrowser(t)...)
	first := u.crawl(s.URL)
	equal(t, "rendered", first.record("/").Rendered, true)
	second := u.crawl("--since", first.ID)
	equal(t, "the change", second.record("/").Change, run.Changed)
	u.env = append(u.env, "BALEEN_BROWSER=none")
	equal(t, "the change without a browser", u.crawl("--since", second.ID).record("/").Change, run.Stale)
}

func TestAnEmptyPageIsRenderedAgainOnlyIfThatMayHelpAndKeepsItsCopyInAnOutage(t *testing.T) {
	t.Parallel()
	script := typed("text/javascript", `document.body.append("A script has written this page for its reader.")`)
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	cdn := newSite(t, routes{"/app.js": script})
	s := newSite(t, routes{
		"/":    html(`<body><script src="` + cdn.named("cdn") + `/app.js"></script>`),
		"/own": html(`<body><script src="/app.js"></script>`), "/app.js": inSequence(hangUp, hangUp, script),
	})
	u := newUser(t, withBrowser(t)...)
	u.crawl("--depth", "0", s.URL+"/own").want(nil, "/own")

	first := u.crawl(s.URL)
	cdn.set(routes{"/app.js": hangUp})
	s.clearLog()
	equal(t, "the change", u.crawl("--since", first.ID).record("/").Change, run.Stale)
	s.wantVisits(2, "/") // once by any worker, and once for the browser
}

func TestWithoutABrowserTheReasonSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/app": shell(`show("")`), "/plain": page("Plain"),
		"/thin": html(`<h1>Prices</h1><div id="root"></div><script src="/app.js"></script>`),
	})
	u := newUser(t, "BALEEN_BROWSER=none")
	contains(t, u.run("open", s.URL+"/app").stderr, "NEEDS_JAVASCRIPT", "install chromium-headless-shell")
	contains(t, u.run("open", "--render", "never", s.URL+"/app").stderr, run.RuleRenderNever)
	contains(t, u.run("open", "--render", "always", s.URL+"/plain").stderr, run.RuleNoBrowser)
	contains(t, u.run("open", "--json", s.URL+"/thin").stdout, "Prices", run.WarnNotRendered)
	contains(t, u.run("open", "--wait-for", "2000", s.URL).stderr, "needs a unit")
}

func TestWorkersWithABrowserTakeOnlyThePagesThatNeedOne(t *testing.T) {
	t.Parallel()
	env := withBrowser(t)
	s := newSite(t, routes{
		"/": page("Home", "/app"), "/app": shell(`show("")`),
		"/hides": html(document("Hides", "", `<p id="p">Concealed</p><script>p.style.opacity = 0</script>`)),
	})
	o := newOperator(t, fleet.Config{Env: []string{"BALEEN_BROWSER=none"}})
	address := proc.Addresses(t, 1)[0]
	renderer := &fleet.Service{URL: "http://" + address, Process: proc.Start(t, append(env,
		"BALEEN_RENDER_ONLY=true", "BALEEN_LISTEN="+address, "BALEEN_NATS_URL="+o.NATSURL,
		"BALEEN_ALLOW_CIDRS=127.0.0.1/32"), binaries.Path(t, "worker"))}
	o.AwaitReady(renderer)
	var reports atomic.Int32
	o.listen("baleen.slots."+string(bus.RenderCrawlQueue), func(*nats.Conn, *nats.Msg) { reports.Add(1) })
	proc.Await(t, "the leader to hear of the renderer", func() bool { return reports.Load() > 1 })

	o.finish(o.submit(object{"url": s.URL})).want(nil, "/", "/app")
	var reply struct{ Data struct{ Markdown string } }
	o.call(http.MethodPost, "/v2/scrape", object{"url": s.URL + "/hides", "waitFor": 1}, &reply)
	if markdown := reply.Data.Markdown; !strings.Contains(markdown, "whales") || strings.Contains(markdown, "Concealed") {
		t.Errorf("got %q", markdown)
	}
	equal(t, "pages rendered", renderer.Metric(`baleen_renders_total{result="ok"}`), 2)
	equal(t, "pages delivered by the renderer", renderer.Metric(`baleen_stage_seconds_count{stage="deliver"}`), 2)
}

func TestPagesQueuedForBrowsersThatDoNotComeEndAllTheSame(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": page("Home")})
	// A new leader counts on browsers until it has had time to hear from them.
	o := newOperator(t, fleet.Config{Env: []string{"BALEEN_BROWSER=none"}})
	got := o.finish(o.submit(object{"url": s.URL, "render": "always"}))
	equal(t, "the rule", got.record("/").Rule, run.RuleNoBrowser)
}
