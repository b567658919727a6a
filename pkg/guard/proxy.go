package guard

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// ProxyConfig names an HTTP proxy, through which the guard connects with CONNECT. Its zero value is no proxy.
type ProxyConfig struct {
	// URL is http://host:port or https://host:port, with or without user:password@.
	URL string
	// User and Password replace those of the URL, and need no encoding.
	User, Password string
	// Exceptions are reached directly, as loopback always is. They are written like the entries of NO_PROXY.
	Exceptions []string
	// SendNames has the proxy resolve names, for a network with no outside DNS. The guard then never sees their
	// addresses, so the proxy must refuse the private ones.
	SendNames bool
	// RootCAs replaces the system's certificate authorities for an https proxy.
	RootCAs *x509.CertPool
}

// proxy is a checked ProxyConfig.
type proxy struct {
	// url always has a port.
	url       *url.URL
	choose    func(*url.URL) (*url.URL, error)
	sendNames bool
	roots     *x509.CertPool
}

// newProxy returns nil for no proxy. Its errors quote nothing, as any part of a mistyped URL may be a password.
func newProxy(cfg ProxyConfig) (*proxy, error) {
	if cfg.URL == "" {
		return nil, nil
	}
	u, err := parseProxyURL(cfg.URL)
	if err != nil {
		return nil, err
	}
	if cfg.User != "" {
		u.User = url.UserPassword(cfg.User, cfg.Password)
	}
	if strings.Contains(u.User.Username(), ":") {
		return nil, errors.New("the proxy's user may not hold a colon")
	}
	for i, entry := range cfg.Exceptions {
		if !validException(strings.TrimSpace(entry)) {
			return nil, errors.New("the proxy's exception number " + strconv.Itoa(i+1) +
				" is not a name, address or range, such as example.com, .example.com, 10.1.2.3 or 10.0.0.0/8")
		}
	}
	rules := httpproxy.Config{HTTPProxy: "http://" + u.Host, NoProxy: strings.Join(cfg.Exceptions, ",")}
	return &proxy{url: u, choose: rules.ProxyFunc(), sendNames: cfg.SendNames, roots: cfg.RootCAs}, nil
}

func parseProxyURL(text string) (*url.URL, error) {
	errURL := errors.New("the proxy must be a URL such as http://proxy.example:3128, with http or https and no path. " +
		"In a user or password, percent-encode each of % / ? # \\ and space")
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || strings.ContainsAny(text, "?#") {
		return nil, errURL
	}
	defaultPort := defaultPortOf(u.Scheme)
	u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort))
	if s, err := parseService(u.Host); err != nil || s.port == 0 || defaultPort == "" {
		return nil, errURL
	}
	return u, nil
}

// validException refuses an entry that package httpproxy would take and never match.
func validException(entry string) bool {
	if _, err := netip.ParsePrefix(entry); err == nil || entry == "*" {
		return true
	}
	if host, port, err := net.SplitHostPort(entry); err == nil && strings.Trim(port, "0123456789") == "" {
		entry = host
	}
	if _, err := netip.ParseAddr(entry); err == nil {
		return true
	}
	_, err := parseName(strings.TrimPrefix(strings.TrimPrefix(entry, "*."), "."))
	return err == nil && !strings.HasSuffix(entry, ".")
}

// carries reports whether a connection to a name or an address goes through the proxy, which may be nil.
// Loopback never does: to the proxy it would mean its own machine.
func (p *proxy) carries(host string, port uint16) bool {
	if p == nil || inDomain(host, "localhost") {
		return false
	}
	chosen, _ := p.choose(&url.URL{Scheme: "http", Host: joinHostPort(host, port)}) // it fails only under CGI
	return chosen != nil
}

// resolves reports whether a host is a name that is left for the proxy to resolve.
func (p *proxy) resolves(host string, port uint16) bool {
	if p == nil || !p.sendNames {
		return false
	}
	_, isAddress := parseIPLiteral(host)
	return !isAddress && p.carries(host, port)
}

// HasProxy reports whether Config.Proxy names a proxy.
func (g *Guard) HasProxy() bool { return g.proxy != nil }

// ProxyFor returns the proxy, with its credentials, for an address that the operator chose and the guard does not
// judge. It returns nil for an exception. No name is resolved.
func (g *Guard) ProxyFor(target *url.URL) *url.URL {
	if g.proxy == nil {
		return nil
	}
	port, _ := strconv.ParseUint(cmp.Or(target.Port(), defaultPortOf(target.Scheme)), 10, 16)
	if !g.proxy.carries(strings.ToLower(target.Hostname()), uint16(port)) {
		return nil
	}
	return new(*g.proxy.url)
}

func defaultPortOf(scheme string) string {
	return map[string]string{"http": "80", "https": "443"}[scheme]
}

func joinHostPort(host string, port uint16) string {
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}
