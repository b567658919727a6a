package crawl

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestPagesAreDecodedBeforeTheScan(t *testing.T) {
	t.Parallel()
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String(document("鯨のひげ", `<meta charset="Shift_JIS">`, ""))
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(document("鲸须过滤", "", ""))
	wide, _ := unicode.UTF16(
		unicode.LittleEndian,
		unicode.UseBOM,
	).NewEncoder().String(
		document("Wide", "", "<p>"+injection+"</p>"),
	)
	_, got := crawlSite(t, routes{
		"/": page("Home", "/ja", "/zh", "/wide"), "/ja": typed("text/html", shiftJIS),
		"/zh": typed("text/html; charset=GBK", gbk), "/wide": typed("text/html", wide),
	})
	got.want(outcomes{"/wide": "PROMPT_INJECTION"}, "/", "/ja", "/zh")
	contains(t, got.markdown("/ja"), "鯨のひげ")
	contains(t, got.markdown("/zh"), "鲸须过滤")
}

func TestBaseResolvesLinksAndNeverWidensScope(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"*": anyPage()})
	s := newSite(t, routes{
		"/v1/guide/start": html(document("Start", `<base href="/v2/">`, anchors("install"))),
		"/v2/install":     html(document("Install", `<base href="`+other.URL+`/">`, anchors("next"))),
	})
	u := newUser(t)
	got := u.crawl(s.URL + "/v1/guide/start")
	got.want(nil, "/v1/guide/start", "/v2/install")
	contains(t, got.markdown("/v1/guide/start"), "("+s.URL+"/v2/install)")
	u.crawl("--scope", "path", s.URL+"/v1/guide/start").want(nil, "/v1/guide/start")
	other.wantVisits(0)
}

// apexAndWWW redirects each request for the apex to the same path under www.
func apexAndWWW(t *testing.T, r routes) (s *site, apex string) {
	s = unstartedSite(t, r)
	s.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.Host, "www."):
			s.ServeHTTP(w, r)
		case r.URL.Path == "/robots.txt":
			http.NotFound(w, r)
		default:
			redirect("http://www."+r.Host+r.RequestURI)(w, r)
		}
	})
	s.Start()
	return s, s.named("site")
}

func TestScopeRobotsAndPacingFollowASeedToWWW(t *testing.T) {
	t.Parallel()
	s, apex := apexAndWWW(t, routes{
		"/robots.txt": text("User-agent: *\nDisallow: /private\nCrawl-delay: 0.2\n"),
		"/":           page("Home", "/a", "/private"), "/b": page("B"), "/c": page("C"), "/d": page("D"),
	})
	s.set(routes{"/a": page("A", "/b", apex+"/c", apex+"/d")})
	got := newUser(t).crawl("--sitemap", "skip", apex)
	got.want(outcomes{"/private": "ROBOTS_DISALLOWED"}, "/", "/a", "/b", "/c", "/d")
	equal(t, "the seed's final URL", got.record("/").FinalURL, s.named("www.site")+"/")
	wantSpacing(t, s.visits(), 200*time.Millisecond)
}

func TestASeedThatRedirectsToItsFirstPageKeepsItsFolder(t *testing.T) {
	t.Parallel()
	s, apex := apexAndWWW(t, routes{
		"/docs/": redirect("/docs/intro"), "/docs/intro": page("Intro", "/blog", "install"), "/docs/install": page("Install"),
		"/docs/sitemap.xml": typed("text/xml", sitemap("/docs/unlinked")), "/docs/unlinked": page("Unlinked"),
	})
	for _, origin := range []string{apex, s.named("www.site")} {
		newUser(t).crawl("--scope", "path", origin+"/docs/").want(nil, "/docs/", "/docs/install", "/docs/unlinked")
	}
	newUser(
		t,
	).crawl(
		"--max-pages",
		"2",
		"--sitemap",
		"skip",
		apex+"/docs/",
	).want(
		outcomes{"/blog": "LIMIT_REACHED"},
		"/docs/",
		"/docs/install",
	)
}

// secureSite serves HTTPS for site.localhost, and returns the variable that makes Baleen trust it.
func secureSite(t *testing.T, r routes) (s *site, trust string) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		t.Skip("this system does not read SSL_CERT_FILE")
	}
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{"site.localhost"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	file := filepath.Join(t.TempDir(), "site.pem")
	must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))
	s = unstartedSite(t, r)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.EnableHTTP2, s.TLS = true, &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}},
	}
	s.StartTLS()
	return s, "SSL_CERT_FILE=" + file
}

func TestScopeFollowsASeedToHTTPSAndNeverBack(t *testing.T) {
	t.Parallel()
	plain := newSite(t, nil)
	secure, trust := secureSite(t, routes{
		"/robots.txt": text("User-agent: *\nDisallow: /private\n"),
		"/": page(
			"Home",
			"/a",
			"/private",
			"/down",
		),
		"/a":    page("A"),
		"/down": redirect(plain.named("site") + "/plain"),
	})
	plain.set(routes{"/": redirect(secure.named("site") + "/")})
	got := newUser(t, trust).crawl(plain.named("site"))
	got.want(outcomes{"/private": "ROBOTS_DISALLOWED", "/down": "FETCH_FAILED"}, "/", "/a")
	plain.wantVisits(0, "/plain")

	untrusting := newUser(t).crawl(secure.named("site"))
	equal(t, "the rule", untrusting.Rule, "tls-certificate")
}

func TestRedirectToAnUnrelatedSiteIsOutOfScopeButOpenFollowsIt(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"/there": page("Elsewhere")})
	s := newSite(t, routes{"/": page("Home", "/away"), "/away": redirect(other.named("other") + "/there")})
	u := newUser(t)
	u.crawl(s.named("site")).want(outcomes{"/away": "OUT_OF_SCOPE"}, "/")
	u.crawl(s.named("site") + "/away").want(outcomes{"/away": "OUT_OF_SCOPE"})
	other.wantVisits(0)
	contains(t, u.run("open", s.named("site")+"/away").stdout, "Elsewhere")
}

func TestURLsAreRequestedAsLinked(t *testing.T) {
	t.Parallel()
	const odd = "/docs/%7Euser/a%2Fb?z=1&a=%2f"
	s := newSite(t, routes{"/docs/a/": page("A", "../b/", odd), "/docs/b/": page("B"), odd: page("Odd")})
	newUser(t).crawl(s.URL+"/docs/a/").want(nil, "/docs/a/", "/docs/b/", odd)
	s.wantVisits(0, "/docs/a", "/docs/b")
}

func refresh(to string) http.HandlerFunc {
	return html(`<!doctype html><meta http-equiv="refresh" content="0; url=` + to + `">`)
}

func TestMetaRefreshIsARedirectHop(t *testing.T) {
	t.Parallel()
	s, got := crawlSite(t, routes{
		"/": page("Home", "/moved", "/loop"), "/moved": refresh("/target"), "/target": page("Target"),
		"/loop": refresh("/loop2"), "/loop2": redirect("/loop"),
	})
	got.want(outcomes{"/loop": "FETCH_FAILED"}, "/", "/moved")
	equal(t, "the final URL", got.record("/moved").FinalURL, s.URL+"/target")
	equal(t, "the rule", got.record("/loop").Rule, "max-redirects")
	s.wantVisits(6, "/loop", "/loop2")
}

func TestNothingThatASiteNamesLeadsToAClosedAddress(t *testing.T) {
	t.Parallel()
	closed := closedSite(t)
	_, got := crawlSite(t, routes{
		"/":           page("Home", "/redirect", "/refresh", closed.URL+"/link"),
		"/redirect":   redirect(closed.URL),
		"/refresh":    refresh(closed.URL),
		"/robots.txt": text("Sitemap: " + closed.URL + "/sitemap.xml\n"),
		"/llms.txt":   text("# Site\n- [Closed](" + closed.URL + "/entry)\n"),
	})
	got.want(outcomes{"/redirect": "REDIRECT_BLOCKED", "/refresh": "REDIRECT_BLOCKED"}, "/")
	seeded := newUser(t).crawl(closed.URL)
	seeded.want(outcomes{"/": "SSRF_BLOCKED"})
	equal(t, "the exit code", seeded.exitCode, 3)
	closed.wantVisits(0)
}

func TestProxyVariablesAreIgnored(t *testing.T) {
	t.Parallel()
	proxy, s := newSite(t, nil), newSite(t, routes{"/": page("Home")})
	var env []string
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		env = append(env, name+"="+proxy.URL, strings.ToLower(name)+"="+proxy.URL)
	}
	// Go's own proxy rules would exempt an address on loopback, but not this name.
	newUser(t, env...).crawl(s.named("site")).want(nil, "/")
	proxy.wantVisits(0)
}

func TestUnknownEncodingsAndBombsAreNamedFailures(t *testing.T) {
	t.Parallel()
	whole := document("Cut", "", "")
	s := newSite(t, routes{
		"/":    page("Home", "/lzw", "/bomb", "/cut", "/gzip"),
		"/lzw": withHeader("Content-Encoding", "compress", html("\x1f\x9d\x90hello")),
		"/bomb": withHeader(
			"Content-Encoding",
			"gzip",
			html(gzipped(document("Bomb", "", strings.Repeat("krill ", 50_000)))),
		),
		"/cut":  withHeader("Content-Length", fmt.Sprint(2*len(whole)), html(whole)),
		"/gzip": withHeader("Content-Encoding", "gzip", html(gzipped(document("Packed", "", "")))),
	})
	got := newUser(t, "BALEEN_MAX_PAGE_BYTES=100kB").crawl(s.URL)
	got.want(
		outcomes{"/lzw": "UNSUPPORTED_CONTENT_TYPE", "/bomb": "CONTENT_TOO_LARGE", "/cut": "FETCH_FAILED"},
		"/",
		"/gzip",
	)
	equal(t, "the rule", got.record("/lzw").Rule, "content-encoding")
}

func TestTheTypeDecidesAndNotTheName(t *testing.T) {
	t.Parallel()
	home := page("Home", "/x.pdf", "/download")
	_, got := crawlSite(t, routes{
		"/": home, "/x.pdf": page("Not a PDF"), "/download": typed("image/png", "\x89PNG"),
		"/llms.txt": html(document("Home", "", "<p>See [more](/phantom).</p>")), "/sitemap.xml": home,
	})
	got.want(outcomes{"/download": "UNSUPPORTED_CONTENT_TYPE"}, "/", "/x.pdf")
	equal(t, "warnings", len(got.Warnings), 0)
}

const scriptShell = `<!doctype html><html><head><title>App</title></head><body><div id="root"></div><script src="/app.js"></script></body></html>`

func TestChallengesAndScriptShellsHaveNamedOutcomes(t *testing.T) {
	t.Parallel()
	_, got := crawlSite(t, routes{
		"/":      page("Home", "/challenge", "/shell"),
		"/shell": html(scriptShell),
		"/challenge": html(
			`<!doctype html><title>Just a moment...</title><h1>Verify you are human</h1><p>Complete the check below to continue.</p>`,
		),
	})
	got.want(outcomes{"/challenge": "BOT_CHALLENGE", "/shell": "NEEDS_JAVASCRIPT"}, "/")
}

func TestOnlyPassingFailuresAreTriedAgain(t *testing.T) {
	t.Parallel()
	s, got := crawlSite(t, routes{
		"/":      page("Home", "/flaky", "/broken", "/missing"),
		"/flaky": inSequence(status(http.StatusBadGateway), page("Flaky")), "/broken": status(http.StatusInternalServerError),
	})
	got.want(outcomes{"/broken": "HTTP_ERROR", "/missing": "HTTP_ERROR"}, "/", "/flaky")
	s.wantVisits(3, "/broken")
	s.wantVisits(1, "/missing")
	wantSpacing(t, s.visits("/broken"), 10*time.Millisecond)
	if slices.ContainsFunc(
		s.visits(),
		func(v visit) bool { return !strings.HasPrefix(v.header.Get("User-Agent"), "Baleen/") },
	) {
		t.Error("a request does not name Baleen and its version")
	}
}
