package service

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"baleen/internal/config"
	"baleen/pkg/guard"
)

// NewGuard returns the URL guard, with every service of the fleet that the settings name closed.
func (e *Env) NewGuard() (*guard.Guard, error) {
	urls := append(strings.Split(e.NATS.URL, ","), e.Store.Endpoint, e.Worker.ResolverURL)
	own := slices.Concat(e.Guard.OwnServices, endpoints(urls...))
	if e.General.Listen != "" {
		own = append(own, e.General.Listen)
	}
	if e.NATS.URL != "" { // a standby frontier may be on this machine, where it needs no token
		own = append(own, config.DefaultListen)
	}
	g, err := guard.New(guard.Config{
		AllowCIDRs:  e.Guard.AllowCIDRs,
		BlockCIDRs:  e.Guard.BlockCIDRs,
		BlockHosts:  e.Guard.BlockHosts,
		OwnServices: own,
		Proxy:       e.Proxy.ForGuard(),
	})
	if err != nil {
		return nil, BadSettings(fmt.Errorf("the URL guard: %w", err))
	}
	return g, nil
}

// endpoints returns the host:port of each URL that is set. Only a NATS URL may lack its scheme.
func endpoints(urls ...string) (list []string) {
	defaultPorts := map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}
	for _, address := range urls {
		address = strings.TrimSpace(address)
		if address != "" && !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			port := cmp.Or(u.Port(), defaultPorts[u.Scheme], "4222")
			list = append(list, net.JoinHostPort(u.Hostname(), port))
		}
	}
	return list
}

// listenAddresses expands a wildcard address to this machine's, since on another it would mean that machine.
func listenAddresses(listen string) (list []string) {
	address, err := netip.ParseAddrPort(listen)
	if err != nil {
		return nil
	}
	if !address.Addr().IsUnspecified() {
		return []string{listen}
	}
	local, _ := net.InterfaceAddrs() // NewGuard has refused to start without them
	for _, a := range local {
		if prefix, err := netip.ParsePrefix(a.String()); err == nil {
			list = append(list, netip.AddrPortFrom(prefix.Addr(), address.Port()).String())
		}
	}
	return list
}

// FrontierAddresses returns the frontier's own address and its store's, which workers must not fetch from.
func (e *Env) FrontierAddresses() []string {
	return slices.Concat(listenAddresses(e.General.Listen), endpoints(e.Store.Endpoint))
}
