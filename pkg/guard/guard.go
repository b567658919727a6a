// Package guard decides which URLs and addresses may be reached, and connects to those alone.
// Every refusal is a *reason.Error that names its rule.
package guard

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// Reach says how far a request may go.
type Reach int

const (
	// Public reaches globally routable addresses only.
	Public Reach = iota
	// Intranet also reaches Config.AllowCIDRs, but never a metadata address, an extra block or an own service.
	Intranet
)

// Guard applies the rules. It is safe for concurrent use.
type Guard struct {
	allowed, blocked []netip.Prefix
	blockedHosts     []string
	resolver         Resolver
	dialer           Dialer
	// proxy is nil if there is none.
	proxy *proxy

	mu  sync.Mutex
	own []service
}

// Check parses a URL and applies every rule that needs no network. What a name resolves to is
// judged by Lookup and DialContext.
func (g *Guard) Check(text string, r Reach) (weburl.URL, error) {
	u, err := weburl.Parse(text)
	if err != nil {
		return weburl.URL{}, err
	}
	written := u.Host()
	if text != u.String() {
		written = weburl.Authority(text)
	}
	if u.HasUserinfo() || strings.Contains(written, "@") {
		return weburl.URL{}, reason.New(reason.InvalidURL, RuleUserinfo)
	}
	name := nameOf(u)
	if err := g.checkHost(name, portOf(u), r); err != nil {
		return weburl.URL{}, err
	}
	if addr, ok := parseIPLiteral(name); ok && addr.Is4() {
		if spelling, _, _ := strings.Cut(written, ":"); spelling != name {
			return weburl.URL{}, refuse(RuleAmbiguousIPv4)
		}
	}
	return u, nil
}

// CheckLink judges a link by the text that weburl.AsWritten gave for it, and makes sure that this
// text means the resolved URL, fragments aside. It uses no network.
func (g *Guard) CheckLink(asWritten, resolved string, r Reach) error {
	u, err := g.Check(asWritten, r)
	if err != nil {
		return err
	}
	resolved, _, _ = strings.Cut(resolved, "#")
	if u.WithoutFragment().String() != resolved {
		return reason.New(reason.InvalidURL, RuleLinkMismatch)
	}
	return nil
}

// Opens reports whether addr is one that only Config.AllowCIDRs makes reachable.
func (g *Guard) Opens(addr netip.Addr) bool {
	return g.refusingRule(addr, 0, Public, nil) != "" && g.refusingRule(addr, 0, Intranet, nil) == ""
}

func (g *Guard) checkHost(name string, port uint16, r Reach) error {
	if port == 0 {
		return reason.New(reason.InvalidURL, RulePortZero)
	}
	if name == "" {
		return reason.New(reason.InvalidURL, weburl.RuleSyntax)
	}
	if addr, ok := parseIPLiteral(name); ok {
		return refuse(g.refusingRule(addr, port, r, g.ownServices()))
	}
	isTarget := func(s service) bool { return s.name == name && s.port == port }
	switch {
	case inDomain(name, "metadata.google.internal") || inDomain(name, "metadata.goog"):
		return refuse(RuleMetadata)
	case slices.ContainsFunc(g.blockedHosts, func(domain string) bool { return inDomain(name, domain) }):
		return refuse(RuleBlockedHosts)
	case (r == Intranet || g.proxy.resolves(name, port)) && slices.ContainsFunc(g.ownServices(), isTarget):
		return refuse(RuleOwnService)
	case inDomain(name, "localhost"):
		addrs := g.openedLoopback()
		if r != Intranet || len(addrs) == 0 {
			return refuse(RuleLocalhost)
		}
		return g.checkAddrs(addrs, port, r, g.ownServices())
	}
	return nil
}

func (g *Guard) checkAddrs(addrs []netip.Addr, port uint16, r Reach, own []service) error {
	for _, addr := range addrs {
		if rule := g.refusingRule(addr, port, r, own); rule != "" {
			return refuse(rule)
		}
	}
	return nil
}

// refusingRule returns the rule that refuses an address, or "". Rules that no setting lifts come first.
func (g *Guard) refusingRule(addr netip.Addr, port uint16, r Reach, own []service) string {
	forms := appendForms(make([]netip.Addr, 0, 4), normalize(addr))
	for _, form := range forms {
		if slices.Contains(metadataAddrs, form) {
			if blocked, ok := rangeOf(form); ok {
				return RuleMetadata + " in " + blocked.rule
			}
			return RuleMetadata
		}
		if contains(g.blocked, form) {
			return RuleBlockedCIDRs
		}
	}
	for _, form := range forms {
		blocked, ok := rangeOf(form)
		switch {
		case !ok:
		case r != Intranet || !blocked.openable || !contains(g.allowed, form):
			return blocked.rule
		case slices.ContainsFunc(own, func(s service) bool { return s.port == port && contains(s.addrs, form) }):
			return RuleOwnService
		}
	}
	return ""
}

// openedLoopback returns what localhost means under Intranet.
func (g *Guard) openedLoopback() []netip.Addr {
	addrs := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	return slices.DeleteFunc(addrs, func(addr netip.Addr) bool { return !contains(g.allowed, addr) })
}

// refuse returns the error for a rule, or nil for none.
func refuse(rule string) error {
	if rule == "" {
		return nil
	}
	return reason.New(reason.SSRFBlocked, rule)
}

// parseIPLiteral returns the address that a normalized host spells, if it spells one.
func parseIPLiteral(host string) (netip.Addr, bool) {
	if host == "" || host[len(host)-1] > '9' && !strings.Contains(host, ":") {
		return netip.Addr{}, false // spares ordinary names the cost of a parse error
	}
	addr, err := netip.ParseAddr(host)
	return addr, err == nil
}

func inDomain(name, domain string) bool {
	sub, ok := strings.CutSuffix(name, domain)
	return ok && (sub == "" || sub[len(sub)-1] == '.')
}

func nameOf(u weburl.URL) string { return strings.TrimRight(u.Hostname(), ".") }

func portOf(u weburl.URL) uint16 {
	switch {
	case u.Port() != "":
		port, _ := strconv.ParseUint(u.Port(), 10, 16) // a URL's port is always in range
		return uint16(port)
	case u.Scheme() == "https":
		return 443
	}
	return 80
}
