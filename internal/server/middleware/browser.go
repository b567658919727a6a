package middleware

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/ops/identity"
)

// browserRules keep a web page from using the API through its visitor's browser.
type browserRules struct {
	origins    []string
	protection *http.CrossOriginProtection
	// localOnly is set when being on this machine is all that a caller needs.
	localOnly bool
}

func newBrowserRules(settings config.API) browserRules {
	return browserRules{
		origins: settings.Origins(), protection: http.NewCrossOriginProtection(),
		localOnly: !settings.Authenticates() && !settings.AllowAnonymous,
	}
}

func (b browserRules) listed(r *http.Request) bool {
	return slices.Contains(b.origins, r.Header.Get("Origin"))
}

func (b browserRules) setHeaders(h http.Header, r *http.Request) {
	h.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Frame-Options", "DENY")
	h.Set("Referrer-Policy", "same-origin") // under no-referrer, browsers send forms with Origin: null
	h.Set("Permissions-Policy", "camera=(), geolocation=(), microphone=()")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	h.Set("Vary", "Origin")
	if b.listed(r) {
		h.Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
		h.Set("Access-Control-Expose-Headers", "Location, Retry-After, X-Request-Id, Mcp-Session-Id, Baleen-Run")
	}
}

// isPreflight says whether a request is the CORS preflight of a listed origin.
func (b browserRules) isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != "" && b.listed(r)
}

// answerPreflight never allows credentials, so another origin's scripts need a token.
func answerPreflight(w http.ResponseWriter) {
	w.Header().Set("Access-Control-Allow-Methods", strings.Join(methods, ", "))
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, *")
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}

// checkHost stops DNS rebinding, where a page points its own name at the loopback address.
func (b browserRules) checkHost(r *http.Request) error {
	name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if addr, _ := netip.ParseAddr(name); !b.localOnly || name == "localhost" || addr.IsLoopback() {
		return nil
	}
	return apierr.Errorf(apierr.Forbidden,
		"without a token, only localhost and loopback addresses are served: set BALEEN_API_TOKEN")
}

// checkSite refuses what a page of another origin asks for, unless it brings a token, which no browser adds by itself.
// A link may be followed to here, as that changes nothing and the page sees nothing.
func (b browserRules) checkSite(r *http.Request, caller identity.Caller) error {
	followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	if caller.Method == identity.ByToken || followsLink || caller.Method != identity.ByCookie && b.listed(r) {
		return nil
	}
	asChange := *r
	asChange.Method = http.MethodPost // the library lets every GET pass
	if b.protection.Check(&asChange) != nil {
		return apierr.Errorf(apierr.Forbidden,
			"requests from pages of another origin are refused, unless BALEEN_CORS_ORIGINS lists it")
	}
	return nil
}
