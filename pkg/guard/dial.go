package guard

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const (
	// attemptDelay is an address's head start over the next one (RFC 8305, section 5).
	attemptDelay = 250 * time.Millisecond
	// maxAttempts bounds the sockets that one DNS answer can make us open.
	maxAttempts = 16
)

// Lookup returns the addresses of u's host, and refuses the host if any one of them is blocked.
// For a name that only the proxy resolves it returns no address and no error. When ctx ends first it returns ctx.Err().
func (g *Guard) Lookup(ctx context.Context, u weburl.URL, r Reach) ([]netip.Addr, error) {
	port := portOf(u)
	if err := g.checkHost(nameOf(u), port, r); err != nil {
		return nil, err
	}
	if g.proxy.resolves(nameOf(u), port) {
		return nil, nil
	}
	addrs, err := g.addressesOf(ctx, u)
	if err != nil {
		return nil, err
	}
	if len(addrs) == 0 {
		return nil, reason.New(reason.DNSFailed, RuleNoSuchHost)
	}
	own := g.ownServices()
	if r == Intranet && slices.ContainsFunc(addrs, g.Opens) {
		if own, err = g.resolveOwnServices(ctx, port); err != nil {
			return nil, err
		}
	}
	if err := g.checkAddrs(addrs, port, r, own); err != nil {
		return nil, err
	}
	return addrs, nil
}

func (g *Guard) addressesOf(ctx context.Context, u weburl.URL) ([]netip.Addr, error) {
	if addr, ok := parseIPLiteral(nameOf(u)); ok {
		return []netip.Addr{normalize(addr)}, nil
	}
	if inDomain(nameOf(u), "localhost") {
		return g.openedLoopback(), nil
	}
	return g.resolve(ctx, u.Hostname())
}

// resolveOwnServices finds where the own services on a port are now, as they move in a cluster.
func (g *Guard) resolveOwnServices(ctx context.Context, port uint16) ([]service, error) {
	own := slices.Clone(g.ownServices())
	for i, s := range own {
		if s.name == "" || s.port != port {
			continue
		}
		addrs, err := g.resolve(ctx, s.name)
		if err != nil {
			return nil, err
		}
		for _, addr := range addrs {
			own[i].addrs = append(own[i].addrs, hostPrefix(addr))
		}
	}
	return own, nil
}

// resolve returns a name's addresses, normalized, and none if the name does not exist.
func (g *Guard) resolve(ctx context.Context, name string) ([]netip.Addr, error) {
	answers, err := g.resolver.LookupNetIP(ctx, "ip", name)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if dnsErr, ok := errors.AsType[*net.DNSError](err); ok && dnsErr.IsNotFound {
		return nil, nil
	}
	if err != nil {
		return nil, reason.New(reason.DNSFailed, RuleDNSTemporary)
	}
	addrs := make([]netip.Addr, len(answers))
	for i, answer := range answers {
		addrs[i] = normalize(answer)
	}
	return addrs, nil
}

// DialContext returns a TCP dial function for an http.Transport. It resolves a name once, judges
// every answer and connects only to those, so a name cannot change its address after the check.
// The caller bounds the time through ctx. The connection's RemoteAddr is the address that was judged,
// through a proxy too. For a name that only the proxy resolves, it is that name and no *net.TCPAddr.
func (g *Guard) DialContext(r Reach) func(ctx context.Context, network, addr string) (net.Conn, error) {
	return func(ctx context.Context, _, addr string) (net.Conn, error) {
		u, err := weburl.Parse("http://" + addr + "/")
		if err != nil {
			return nil, err
		}
		addrs, err := g.Lookup(ctx, u, r)
		if err != nil {
			return nil, err
		}
		if g.proxy.resolves(nameOf(u), portOf(u)) {
			return g.dialName(ctx, joinHostPort(u.Hostname(), portOf(u)))
		}
		return g.dialFirst(ctx, nameOf(u), alternateFamilies(addrs), portOf(u))
	}
}

// dial connects to one of a host's addresses: through the proxy, unless the host or the address is an exception.
func (g *Guard) dial(ctx context.Context, host string, to netip.AddrPort) (conn net.Conn, err error) {
	if g.proxy.carries(host, to.Port()) && g.proxy.carries(to.Addr().String(), to.Port()) {
		conn, err = g.tunnel(ctx, to.String())
	} else {
		conn, err = g.dialer.DialContext(ctx, "tcp", to.String())
	}
	if err != nil {
		return nil, cmp.Or(reason.Of(err), reason.New(reason.FetchFailed, RuleConnect))
	}
	return checkedConn{conn, to}, nil
}

// dialFirst tries the addresses in order, each when the one before has failed or had its head start.
func (g *Guard) dialFirst(parent context.Context, host string, addrs []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	type result struct {
		conn net.Conn
		err  error
	}
	results := make(chan result)
	attempt := func(to netip.AddrPort) {
		conn, err := g.dial(ctx, host, to)
		select {
		case results <- result{conn, err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close()
			}
		}
	}
	var failure error
	for pending := 0; pending > 0 || len(addrs) > 0; {
		var headStart <-chan time.Time
		if len(addrs) > 0 {
			go attempt(netip.AddrPortFrom(addrs[0], port))
			addrs = addrs[1:]
			pending++
			headStart = time.After(attemptDelay)
		}
		select {
		case r := <-results:
			if r.err == nil {
				return r.conn, nil
			}
			failure = r.err
			pending--
		case <-headStart:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, deadlineOr(ctx, failure)
}

// deadlineOr returns ctx.Err() if a dial failed because ctx has ended, and else the failure.
func deadlineOr(ctx context.Context, failure error) error {
	// A dialer can notice the deadline a moment before the context does.
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		<-ctx.Done()
	}
	return cmp.Or(ctx.Err(), failure)
}

// alternateFamilies keeps the resolver's first choice, then takes IPv4 and IPv6 in turn.
func alternateFamilies(addrs []netip.Addr) []netip.Addr {
	for i := 1; i < min(len(addrs), maxAttempts); i++ {
		if j := slices.IndexFunc(addrs[i:], func(a netip.Addr) bool { return a.Is4() != addrs[i-1].Is4() }); j > 0 {
			addrs[i], addrs[i+j] = addrs[i+j], addrs[i]
		}
	}
	return addrs[:min(len(addrs), maxAttempts)]
}

type checkedConn struct {
	net.Conn
	remote netip.AddrPort
}

func (c checkedConn) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(c.remote) }
