package authn

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the ranges whose X-Forwarded-For header is trusted.
type Proxies []netip.Prefix

// Address returns the address of a request's sender, and whether a trusted proxy passed the request on.
// X-Forwarded-For is read from its end, since a sender can put anything at its start.
func (p Proxies) Address(r *http.Request) (address string, proxied bool) {
	sender := parseAddress(r.RemoteAddr)
	proxied = p.contains(sender)
	if proxied {
		forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		for _, entry := range slices.Backward(strings.Split(forwarded, ",")) {
			hop := parseAddress(strings.TrimSpace(entry))
			if !hop.IsValid() || !p.contains(sender) {
				break
			}
			sender = hop
		}
	}
	return sender.String(), proxied
}

func (p Proxies) contains(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
}

func parseAddress(text string) netip.Addr {
	addr, _ := netip.ParseAddr(text)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}
