package guard

import (
	"net/netip"
	"slices"
)

// The rules that a refusal names, besides the blocked ranges, which are named by their CIDR.
const (
	RuleLocalhost     = "localhost"
	RuleMetadata      = "cloud-metadata"
	RuleOwnService    = "own-service"
	RuleBlockedHosts  = "extraBlockedHosts"
	RuleBlockedCIDRs  = "extraBlockedCidrs"
	RuleAmbiguousIPv4 = "ambiguous-ipv4-literal"
	RuleReservedIPv6  = "reserved-ipv6"
	RuleUserinfo      = "userinfo"
	RulePortZero      = "port-zero"
	RuleLinkMismatch  = "link-mismatch"
	RuleNoSuchHost    = "no-such-host"
	RuleDNSTemporary  = "dns-temporary"
	RuleConnect       = "connect"
)

type blockedRange struct {
	prefix   netip.Prefix
	rule     string
	openable bool
}

// private is a range that Config.AllowCIDRs can open, and never is one that it cannot.
func private(cidr string) blockedRange { return blockedRange{netip.MustParsePrefix(cidr), cidr, true} }
func never(cidr string) blockedRange   { return blockedRange{netip.MustParsePrefix(cidr), cidr, false} }

// blockedRanges holds multicast and what IANA's special-purpose registries mark as not globally
// reachable. A range stands before any that contains it.
var blockedRanges = []blockedRange{
	never("0.0.0.0/8"), // 0.0.0.0 reaches this machine under another name
	private("10.0.0.0/8"),
	private("100.64.0.0/10"),
	private("127.0.0.0/8"),
	private("169.254.0.0/16"),
	private("172.16.0.0/12"),
	private("192.0.0.0/24"),
	private("192.0.2.0/24"),
	private("192.88.99.0/24"),
	private("192.168.0.0/16"),
	private("198.18.0.0/15"),
	private("198.51.100.0/24"),
	private("203.0.113.0/24"),
	never("224.0.0.0/4"),
	never("255.255.255.255/32"),
	private("240.0.0.0/4"),

	never("::/128"),
	private("::1/128"),
	never("64:ff9b:1::/48"), // where the IPv4 address sits is a local choice, so it cannot be judged
	never("100::/64"),
	never("100:0:0:1::/64"),
	private("2001:2::/48"),
	never("2001::/23"),
	private("2001:db8::/32"),
	private("3fff::/20"),
	never("5f00::/16"),
	private("fc00::/7"),
	private("fe80::/10"),
	private("fec0::/10"),
	never("ff00::/8"),
}

// metadataAddrs hand out cloud credentials to whoever asks.
var metadataAddrs = []netip.Addr{
	netip.MustParseAddr("169.254.169.254"),    // most clouds
	netip.MustParseAddr("169.254.170.2"),      // Amazon ECS
	netip.MustParseAddr("169.254.170.23"),     // Amazon EKS
	netip.MustParseAddr("169.254.0.23"),       // Tencent
	netip.MustParseAddr("169.254.42.42"),      // Scaleway
	netip.MustParseAddr("100.100.100.200"),    // Alibaba
	netip.MustParseAddr("168.63.129.16"),      // Azure
	netip.MustParseAddr("192.0.0.192"),        // Oracle
	netip.MustParseAddr("fd00:ec2::254"),      // Amazon EC2
	netip.MustParseAddr("fd00:ec2::23"),       // Amazon EKS
	netip.MustParseAddr("fd20:ce::254"),       // Google
	netip.MustParseAddr("fd00:100::100:200"),  // Alibaba
	netip.MustParseAddr("fd00:c1::a9fe:a9fe"), // Oracle
	netip.MustParseAddr("fd00:a9fe:a9fe::1"),  // Akamai
	netip.MustParseAddr("fd00:42::42"),        // Scaleway
	netip.MustParseAddr("fe80::a9fe:a9fe"),    // OpenStack
}

var (
	globalUnicast = netip.MustParsePrefix("2000::/3")
	sixToFour     = netip.MustParsePrefix("2002::/16")
	teredo        = netip.MustParsePrefix("2001::/32")
	// These end in an IPv4 address: compatible, translated and NAT64.
	ipv4Carriers = []netip.Prefix{
		netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("::ffff:0:0:0/96"),
		netip.MustParsePrefix("64:ff9b::/96"),
	}
)

// Openable reports whether Config.AllowCIDRs could lift a refusal that names this rule.
func Openable(rule string) bool {
	return rule == RuleLocalhost ||
		slices.ContainsFunc(blockedRanges, func(r blockedRange) bool { return r.openable && r.rule == rule })
}

// rangeOf returns the blocked range that holds addr itself, whatever it may embed.
func rangeOf(addr netip.Addr) (blockedRange, bool) {
	if teredo.Contains(addr) {
		return blockedRange{}, false
	}
	for i := range blockedRanges {
		if blockedRanges[i].prefix.Contains(addr) {
			return blockedRanges[i], true
		}
	}
	if addr.Is4() || globalUnicast.Contains(addr) || contains(ipv4Carriers, addr) {
		return blockedRange{}, false
	}
	return blockedRange{rule: RuleReservedIPv6}, true
}

// appendForms appends a normalized address and each IPv4 address that a packet sent to it may end up at.
func appendForms(forms []netip.Addr, addr netip.Addr) []netip.Addr {
	forms = append(forms, addr)
	if addr.Is4() || addr.IsLoopback() || addr.IsUnspecified() {
		return forms
	}
	b := addr.As16()
	at := func(i int) netip.Addr { return netip.AddrFrom4([4]byte(b[i : i+4])) }
	switch {
	case contains(ipv4Carriers, addr):
		forms = append(forms, at(12))
	case sixToFour.Contains(addr):
		forms = append(forms, at(2))
	case teredo.Contains(addr):
		forms = append(forms, at(4), netip.AddrFrom4([4]byte{^b[12], ^b[13], ^b[14], ^b[15]}))
	}
	// An ISATAP interface identifier (RFC 5214, section 6.1), with its universal and group bits either way.
	if b[8]&^3 == 0 && b[9] == 0 && b[10] == 0x5e && b[11] == 0xfe {
		forms = append(forms, at(12))
	}
	return forms
}

// normalize drops a zone and the IPv4-mapped wrapper, with either of which an address matches no prefix.
func normalize(addr netip.Addr) netip.Addr { return addr.WithZone("").Unmap() }

func contains(prefixes []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(addr) })
}
