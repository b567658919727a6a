package browser

import (
	"context"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"baleen/internal/run"
	"baleen/internal/testkit/proc"
	"baleen/pkg/extract"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// origin is never connected to: a site answers from memory.
const origin = "http://site.test"

func testConfig(t testing.TB) Config {
	return Config{Path: proc.Browser(t), UserAgent: "Test", Timeout: 2 * time.Minute, MaxMemory: 2 << 30}
}

func newTestPool(t testing.TB, cfg Config) *Pool {
	pool := NewPool(cfg, 1, zap.NewNop())
	t.Cleanup(pool.Close)
	return pool
}

// site holds files by their paths, and notes what it is asked for.
type site struct {
	files map[string]string
	mu    sync.Mutex
	asked []string
}

func (s *site) answer(_ context.Context, request Request) *Response {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, request.Method+" "+strings.TrimPrefix(request.URL.String(), origin)+string(request.Body))
	body, found := s.files[request.URL.Path()]
	if !found {
		return nil
	}
	return &Response{200, http.Header{"Content-Type": {mime.TypeByExtension(path.Ext(request.URL.Path()))}}, []byte(body)}
}

func (s *site) page(html string) Page {
	u, _ := weburl.Parse(origin)
	return Page{
		URL: u, Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}, Answer: s.answer,
		Body: []byte("<!doctype html>" + html),
	}
}

func read(t *testing.T, pool *Pool, page Page) *extract.Document {
	t.Helper()
	result, err := pool.Render(t.Context(), page)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := extract.Extract(
		extract.Page{URL: page.URL, MediaType: "text/html", Body: page.Body, Rendered: result.HTML},
		extract.Options{FullPage: true, Images: true})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func wantText(t *testing.T, doc *extract.Document, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(string(doc.Markdown), text) {
			t.Errorf("%q is missing from:\n%s", text, doc.Markdown)
		}
	}
}

const filler = "<p>This paragraph is here so that the page does not count as blank.</p>"

func TestAPageIsReadOnceItHasSettled(t *testing.T) {
	s := &site{files: map[string]string{"/one.txt": "/two.txt", "/two.txt": "fetched twice", "/lazy.txt": "scrolled to"}}
	page := s.page(filler + `<img src="/a.png"><video src="/a.mp4"></video><iframe src="http://other.test/"></iframe>
		<style>@font-face { font-family: f; src: url(/a.woff) } p { font-family: f }</style>
		<div id="out"></div><div style="height: 3000px"></div><p id="end">.</p><script>
		const get = (url, options) => fetch(url, options).then((r) => r.text());
		const say = (text) => out.append(Object.assign(document.createElement("p"), { textContent: text }));
		alert("a dialog"); navigator.sendBeacon("/beacon"); window.open("/popup");
		get("/one.txt", { method: "POST", body: "?query" }).then(get).then(say);
		get("http://other.test/two.txt").then(() => say("read across origins"), () => say("held to its origin"));
		setTimeout(() => setTimeout(() => say("after two timers"), 1500), 1500);
		new IntersectionObserver(([e]) => e.isIntersecting && get("/lazy.txt").then(say)).observe(end);
		</script>`)
	wantText(t, read(t, newTestPool(t, testConfig(t)), page),
		"fetched twice", "held to its origin", "after two timers", "scrolled to")
	slices.Sort(s.asked)
	want := []string{"GET /lazy.txt", "GET /two.txt", "GET http://other.test/two.txt", "POST /one.txt?query"}
	asked := slices.DeleteFunc(s.asked, func(r string) bool { return r == "GET /favicon.ico" })
	if !slices.Equal(asked, want) {
		t.Errorf("the page asked for %q, want %q", asked, want)
	}
}

func TestPagesShareNothingAndMayWaitOrLeave(t *testing.T) {
	pool, s := newTestPool(t, testConfig(t)), &site{}
	first := s.page(filler + `<script>localStorage.a = "stored"; document.cookie = "a=baked"; let n = 0;
		setInterval(() => ++n == 8 && document.body.insertAdjacentHTML("beforeend", "<p id=late>came late"), 100)</script>`)
	first.Selector = "#late"
	wantText(t, read(t, pool, first), "came late")

	second := s.page(filler + `<script>document.write("has " + localStorage.length + document.cookie + " items")</script>`)
	wantText(t, read(t, pool, second), "has 0 items")

	result, err := pool.Render(t.Context(), s.page(`<script>location.href = "/next" + "#/route"</script>`))
	if err != nil || result.Redirect != origin+"/next#/route" || slices.Contains(s.asked, "GET /next") {
		t.Errorf("got %+v and %v, after the requests %q", result, err, s.asked)
	}
}

func TestAPageThatSpinsOrGrowsFailsAlone(t *testing.T) {
	cfg, s := testConfig(t), &site{}
	pool := newTestPool(t, cfg)
	fails := func(script, rule string) {
		t.Helper()
		_, err := pool.Render(t.Context(), s.page("<script>"+script+"</script>"))
		if cause := reason.Of(err); cause == nil || cause.Rule != rule || pool.Running() != 0 {
			t.Errorf("got %v with %d browsers left, want %s and none", err, pool.Running(), rule)
		}
	}
	pool.cfg.Timeout = time.Second
	fails("for (;;);", run.RuleRenderTime)
	if hasNamespaces {
		pool.cfg.Timeout, pool.cfg.MaxMemory = cfg.Timeout, 256<<20
		fails("const kept = new Uint8Array(300 << 20).fill(1); for (;;) kept[0]++;", run.RuleRenderMemory)
	}
	pool.cfg = cfg
	wantText(t, read(t, pool, s.page(filler)), "paragraph")
}

func TestABrowserEndsWhenItsPipesClose(t *testing.T) {
	p, err := newTestPool(t, testConfig(t)).take(t.Context(), group{})
	if err != nil {
		t.Fatal(err)
	}
	defer p.stop()
	closeAll(p.pipes...) // as when the worker is killed
	if state, err := p.cmd.Process.Wait(); err != nil || !state.Exited() {
		t.Errorf("got %v and %v", state, err)
	}
}

func TestAProgramThatIsNoBrowserFailsToStart(t *testing.T) {
	_, err := newTestPool(t, Config{Path: proc.Find(t, "true")}).Render(t.Context(), (&site{}).page(""))
	if cause := reason.Of(err); cause == nil || cause.Rule != run.RuleBrowserStart {
		t.Errorf("got %v", err)
	}
}

func TestAGroupsPagesShareScriptsAndNothingThatAPageStored(t *testing.T) {
	pool := newTestPool(t, testConfig(t))
	s := &site{files: map[string]string{"/app.js": `
		const found = [localStorage.length, sessionStorage.length, document.cookie, name, history.length];
		const store = () => { localStorage.a = sessionStorage.a = name = "a"; document.cookie = "a=b; path=/" };
		store();
		addEventListener("pagehide", store);
		const open = indexedDB.open("a");
		open.onupgradeneeded = () => found.push("new");
		open.onsuccess = () => document.body.append("found " + found.join("-") + " on " + innerWidth + "x" + outerHeight);`}}
	for _, step := range []struct {
		group, origin   string
		loaded, windows int
	}{
		{"a", origin, 1, 1}, {"a", origin, 1, 1}, {"a", origin + ":81", 2, 2}, {"a", origin, 2, 2},
		{"b", origin, 3, 1}, {"a", origin, 4, 1}, {"", origin, 5, 0}, {"", origin, 6, 0},
	} {
		page := s.page(`<body><script src="/app.js"></script>`)
		page.Group = step.group
		page.URL, _ = weburl.Parse(step.origin)
		wantText(t, read(t, pool, page), "found 0-0---2-new on 1440x900")
		loaded := slices.DeleteFunc(slices.Clone(s.asked), func(r string) bool { return !strings.HasSuffix(r, "/app.js") })
		if windows := len(pool.idle[0].windows); len(loaded) != step.loaded || windows != step.windows {
			t.Errorf("%+v: the script was asked for %d times, and %d windows are left", step, len(loaded), windows)
		}
	}
}

func TestAPageInASandboxIsReadWithOrWithoutItsScripts(t *testing.T) {
	pool := newTestPool(t, testConfig(t))
	for policy, want := range map[string]string{
		"default-src 'unsafe-inline'; Sandbox": "unchanged", "sandbox allow-scripts": "rewritten",
	} {
		page := (&site{}).page(filler + `<p id="p">unchanged</p><script>p.textContent = "rewritten"</script>`)
		page.Header.Set("Content-Security-Policy", policy)
		wantText(t, read(t, pool, page), want)
	}
}

func TestAFormulaOfMathJaxIsReadAsTeXIfThatSaysNoMoreThanItShows(t *testing.T) {
	page := (&site{}).page(filler + `<p>First <mjx-container id="a"></mjx-container>, then <mjx-container id="b">
		</mjx-container>.<script>
		const item = (typesetRoot, math, root) => ({ typesetRoot, math, root, inputJax: { name: "TeX" } });
		const math = [
			item(a, "x^2", "<msup><mi>x</mi><mn>2</mn></msup>"),
			item(b, "y\\phantom{more words}", "<mi>y</mi><mphantom><mtext>more words</mtext></mphantom>"),
		];
		MathJax = { startup: { document: { math }, toMML: (root) => "<math>" + root + "</math>" } };
		</script>`)
	wantText(t, read(t, newTestPool(t, testConfig(t)), page), "First $x^2$, then y")
}

func TestABlankPageIsWaitedForOnlyWhileItMayBeAtWork(t *testing.T) {
	pool := newTestPool(t, testConfig(t))
	page := (&site{}).page(`<body><script>
		const worker = new Worker(URL.createObjectURL(new Blob(["setTimeout(() => postMessage('computed'), 1000)"])));
		worker.onmessage = ({ data }) => document.body.append(data)</script>`)
	wantText(t, read(t, pool, page), "computed")

	// The page counts how often its text is looked at.
	page = (&site{}).page(`<body><script>let looks = 0;
		Object.defineProperty(document.body, "innerText", { get() { document.body.id = "looks" + ++looks; return "" } })
		</script>`)
	if result, err := pool.Render(t.Context(), page); err != nil || !strings.Contains(string(result.HTML), `"looks3"`) {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestAScriptThatIsImportedLateIsWaitedFor(t *testing.T) {
	large := strings.Repeat("globalThis.f = function (a) { return [a, 1, 2].map((b) => b + a) };\n", 100_000)
	s := &site{files: map[string]string{"/route.js": large + `document.body.append("the route")`}}
	page := s.page(filler + `<script>onload = () => import("/route.js")</script>`)
	wantText(t, read(t, newTestPool(t, testConfig(t)), page), "the route")
}
