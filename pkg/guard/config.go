package guard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"baleen/pkg/weburl"
)

// Resolver finds a name's addresses. *net.Resolver is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Dialer connects to an address that passed the guard. *net.Dialer is one.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Config is what an operator adds to the fixed rules. Its zero value reaches the public web only.
type Config struct {
	// AllowCIDRs are the private ranges that Intranet opens.
	AllowCIDRs []string
	// BlockCIDRs are refused under either reach.
	BlockCIDRs []string
	// BlockHosts are refused with their subdomains under either reach.
	BlockHosts []string
	// OwnServices are host:port pairs that AllowCIDRs never opens, by name or by address.
	// An empty or unspecified host means every local address. Port 0 matches nothing.
	OwnServices []string
	// Proxy, if set, carries the connections. It counts as an own service.
	Proxy ProxyConfig
	// Resolver and Dialer default to the system's.
	Resolver Resolver
	Dialer   Dialer
}

// service is one of the fleet's own endpoints, known by name or by its addresses.
type service struct {
	entry string
	name  string
	addrs []netip.Prefix
	port  uint16
}

// New checks the configuration, without using the network. Its error names the bad entry.
func New(cfg Config) (*Guard, error) {
	g := &Guard{resolver: cfg.Resolver, dialer: cfg.Dialer}
	if g.resolver == nil {
		g.resolver = net.DefaultResolver
	}
	if g.dialer == nil {
		g.dialer = &net.Dialer{}
	}
	var errs [5]error
	g.allowed, errs[0] = parseAll("allowed range", cfg.AllowCIDRs, parseCIDR)
	g.blocked, errs[1] = parseAll("blocked range", cfg.BlockCIDRs, parseCIDR)
	g.blockedHosts, errs[2] = parseAll("blocked host", cfg.BlockHosts, parseName)
	g.proxy, errs[3] = newProxy(cfg.Proxy)
	own := cfg.OwnServices
	if g.proxy != nil {
		own = append(slices.Clip(own), g.proxy.url.Host)
	}
	errs[4] = g.AddOwnServices(own)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return g, nil
}

// AddOwnServices closes more services, written as in Config.OwnServices. A repeated entry costs little.
func (g *Guard) AddOwnServices(entries []string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	unknown := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		return slices.ContainsFunc(g.own, func(s service) bool { return s.entry == entry })
	})
	added, err := parseAll("own service", unknown, parseService)
	g.own = append(g.own, added...)
	return err
}

// ownServices returns a list that is only ever appended to.
func (g *Guard) ownServices() []service {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.own
}

func parseAll[T any](what string, entries []string, parse func(string) (T, error)) ([]T, error) {
	parsed := make([]T, len(entries))
	for i, entry := range entries {
		var err error
		if parsed[i], err = parse(strings.TrimSpace(entry)); err != nil {
			return nil, fmt.Errorf("%s %q: %w", what, entry, err)
		}
	}
	return parsed, nil
}

func parseCIDR(entry string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(entry)
	if err != nil {
		return prefix, errors.New("write an address and a prefix length, such as 10.1.0.0/16 or 10.1.2.3/32")
	}
	if prefix.Addr().Is4In6() && prefix.Bits() >= 96 {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	return prefix.Masked(), nil
}

// parseName normalizes a host name exactly as a URL's host is.
func parseName(entry string) (string, error) {
	errAddress := errors.New("an IP address belongs with the blocked ranges, as address/prefix")
	errName := errors.New("write a bare host name such as example.com, with no scheme, port, wildcard or empty label; " +
		"it covers its subdomains")
	if _, err := netip.ParseAddr(strings.Trim(entry, "[]")); err == nil {
		return "", errAddress
	}
	u, err := weburl.Parse("http://" + strings.TrimRight(entry, ".") + "/")
	if err != nil || strings.ContainsAny(entry, ":/\\?#@\t\r\n") {
		return "", errName
	}
	name := nameOf(u)
	if _, isAddress := parseIPLiteral(name); isAddress {
		return "", errAddress
	}
	// Underscores and odd hyphens are common in real names, so only the labels' lengths are checked.
	if _, err := idna.New(idna.VerifyDNSLength(true)).ToASCII(name); err != nil || strings.Contains(name, "*") {
		return "", errName
	}
	return name, nil
}

func parseService(entry string) (service, error) {
	host, portText, splitErr := net.SplitHostPort(entry)
	port, err := strconv.ParseUint(portText, 10, 16)
	if splitErr != nil || err != nil {
		return service{}, errors.New("write host:port")
	}
	s := service{entry: entry, port: uint16(port)}
	loopback := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	addr, notAddress := netip.ParseAddr(host)
	switch {
	case host == "" || normalize(addr).IsUnspecified():
		s.addrs, err = appendInterfaces(loopback)
	case notAddress == nil:
		s.addrs = []netip.Prefix{hostPrefix(addr)}
	default:
		s.name, err = parseName(host)
		if inDomain(s.name, "localhost") {
			s.name, s.addrs = "", loopback
		}
	}
	return s, err
}

func appendInterfaces(prefixes []netip.Prefix) ([]netip.Prefix, error) {
	addrs, err := net.InterfaceAddrs()
	if err != nil {
		return nil, fmt.Errorf("listing this machine's addresses: %w", err)
	}
	for _, addr := range addrs {
		if network, err := netip.ParsePrefix(addr.String()); err == nil {
			prefixes = append(prefixes, hostPrefix(network.Addr()))
		}
	}
	return prefixes, nil
}

func hostPrefix(addr netip.Addr) netip.Prefix {
	addr = normalize(addr)
	return netip.PrefixFrom(addr, addr.BitLen())
}
