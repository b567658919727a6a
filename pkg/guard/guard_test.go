package guard

import (
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// ruleOf returns the rule that err names, or "" for no error.
func ruleOf(err error) string {
	if e := reason.Of(err); e != nil {
		return e.Rule
	}
	if err != nil {
		return "not ours: " + err.Error()
	}
	return ""
}

// checkHosts checks hosts, listed with spaces between them, against the rule that must refuse them.
func checkHosts(t *testing.T, cfg Config, r Reach, cases map[string]string) {
	t.Helper()
	network := &fakeNetwork{}
	g := network.guard(t, cfg)
	for want, hosts := range cases {
		for host := range strings.FieldsSeq(hosts) {
			if _, err := g.Check("http://"+host+"/", r); ruleOf(err) != want {
				t.Errorf("%s: got %v, want %q", host, err, want)
			}
		}
	}
	if len(network.asked)+len(network.dialed) > 0 {
		t.Errorf("Check used the network: %v %v", network.asked, network.dialed)
	}
}

func TestBlockedRangesAreRefusedToTheirEdges(t *testing.T) {
	checkHosts(t, Config{}, Public, map[string]string{
		"0.0.0.0/8":          "0.0.0.0 0.255.255.255",
		"10.0.0.0/8":         "10.0.0.0 10.255.255.255",
		"100.64.0.0/10":      "100.64.0.0 100.127.255.255",
		"127.0.0.0/8":        "127.0.0.1 127.255.255.255",
		"169.254.0.0/16":     "169.254.0.0 169.254.255.255",
		"172.16.0.0/12":      "172.16.0.0 172.31.255.255",
		"192.0.0.0/24":       "192.0.0.0 192.0.0.255",
		"192.168.0.0/16":     "192.168.0.0 192.168.255.255",
		"198.18.0.0/15":      "198.18.0.0 198.19.255.255",
		"224.0.0.0/4":        "224.0.0.0 239.255.255.255",
		"240.0.0.0/4":        "240.0.0.0 255.255.255.254",
		"255.255.255.255/32": "255.255.255.255",
		"192.0.2.0/24":       "192.0.2.1",
		"192.88.99.0/24":     "192.88.99.2",
		"198.51.100.0/24":    "198.51.100.1",
		"203.0.113.0/24":     "203.0.113.1",
		"::/128":             "[::]",
		"::1/128":            "[::1]",
		"fc00::/7":           "[fc00::] [fdff::1]",
		"fe80::/10":          "[fe80::1] [febf::1]",
		"fec0::/10":          "[fec0::1]",
		"ff00::/8":           "[ff02::1]",
		"64:ff9b:1::/48":     "[64:ff9b:1::808:808]",
		"100::/64":           "[100::1]",
		"100:0:0:1::/64":     "[100:0:0:1::1]",
		"2001:2::/48":        "[2001:2::1]",
		"2001::/23":          "[2001:10::1]",
		"2001:db8::/32":      "[2001:db8::1]",
		"3fff::/20":          "[3fff::1]",
		"5f00::/16":          "[5f00::1]",
		RuleReservedIPv6:     "[4000::1] [1::]",
		"":                   "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 198.20.0.0 223.255.255.255 [2600::1] [2001:200::1]",
	})
}

func TestEmbeddedIPv4IsJudged(t *testing.T) {
	checkHosts(t, Config{}, Public, map[string]string{
		"10.0.0.0/8": `[::ffff:10.0.0.1] [::10.0.0.1] [::ffff:0:10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::]
			[2001:0:a00:1::f7f7:f7f7] [2001:0:808:808::f5ff:fffe]
			[2600::5efe:10.0.0.1] [2600::200:5efe:10.0.0.1] [2002:808:808::5efe:10.0.0.1]`,
		"fe80::/10": "[fe80::5efe:8.8.8.8]",
		"":          "[::ffff:8.8.8.8] [::8.8.8.8] [64:ff9b::8.8.8.8] [2002:808:808::] [2001:0:808:808::f7f7:f7f7] [2600::5efe:8.8.8.8]",
	})
}

func TestOddIPv4SpellingsAreRefused(t *testing.T) {
	checkHosts(t, Config{}, Public, map[string]string{
		"127.0.0.0/8":     "2130706433 0x7f000001 017700000001 127.1 127.0.0.1. 127.0.0.1.. １２７。０。０。１",
		RuleAmbiguousIPv4: "1572395042 010.0.0.1 93.184.216.34. 93.184.216.34.. 0x8.8.8.8:81 %38.8.8.8 ８.8.8.8",
		"":                "93.184.216.34 93.184.216.34:80 1.example",
	})
}

func TestNamesAreRefusedWithoutResolving(t *testing.T) {
	checkHosts(
		t,
		Config{
			BlockHosts: []string{" Bücher.Example.. ", "_a.test"},
			BlockCIDRs: []string{"8.8.8.9/24", "::ffff:9.9.9.0/120"},
		},
		Public,
		map[string]string{
			RuleLocalhost:                       "localhost LOCALHOST. a.b.localhost ｌocalhost",
			RuleMetadata:                        "metadata.google.internal Metadata.Google.Internal. 168.63.129.16",
			RuleMetadata + " in 169.254.0.0/16": "169.254.169.254 0xa9fea9fe",
			RuleBlockedHosts:                    "bücher.example www.xn--bcher-kva.example. _a.test",
			RuleBlockedCIDRs:                    "8.8.8.8 [64:ff9b::8.8.8.8] 9.9.9.9",
			RuleUserinfo:                        "u:p@example.com @example.com :@example.com",
			RulePortZero:                        "example.com:0 example.com:00",
			weburl.RuleSyntax:                   ".",
			"":                                  `notlocalhost localhost.example axn--bcher-kva.example example.com/@a example.com\@a EXAMPLE.com?@`,
		},
	)
}

func TestRefusalsCarryTheirCode(t *testing.T) {
	g := (&fakeNetwork{}).guard(t, Config{})
	for text, want := range map[string]reason.Code{
		"gopher://example.com/": reason.UnsupportedScheme, "http://@example.com/": reason.InvalidURL,
		"http://example.com:0/": reason.InvalidURL, "http://10.0.0.1/": reason.SSRFBlocked,
		"http://1572395042/": reason.SSRFBlocked,
	} {
		if u, err := g.Check(text, Public); err == nil || reason.Of(err).Code != want || !u.IsZero() {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAllowedRangesOpenOnlyWhatMayBeOpened(t *testing.T) {
	cfg := Config{
		AllowCIDRs: []string{"0.0.0.0/0", "::/0"}, BlockCIDRs: []string{"10.9.0.0/16"},
		OwnServices: []string{"10.0.0.5:4222", "NATS.internal:4222", "0.0.0.0:8787", "localhost:9000"},
	}
	checkHosts(t, cfg, Intranet, map[string]string{
		"":                                  "10.0.0.5 127.0.0.1 [::1] localhost app.localhost [fd00::1] nats.internal 8.8.8.8:8787",
		RuleOwnService:                      "10.0.0.5:4222 [64:ff9b::10.0.0.5]:4222 nats.internal.:4222 127.0.0.9:8787 [::1]:8787 localhost:8787 127.0.0.1:9000",
		RuleMetadata + " in 169.254.0.0/16": "169.254.169.254 [::ffff:169.254.169.254] [2002:a9fe:a9fe::] 169.254.170.2 169.254.170.23 169.254.0.23 169.254.42.42",
		RuleMetadata + " in 100.64.0.0/10":  "100.100.100.200",
		RuleMetadata + " in fc00::/7":       "[fd00:ec2::254] [fd00:ec2::23] [fd20:ce::254] [fd00:100::100:200] [fd00:c1::a9fe:a9fe] [fd00:a9fe:a9fe::1] [fd00:42::42]",
		RuleMetadata + " in fe80::/10":      "[fe80::a9fe:a9fe]",
		RuleMetadata + " in 192.0.0.0/24":   "192.0.0.192",
		RuleMetadata:                        "168.63.129.16 metadata.goog metadata.google.internal",
		RuleBlockedCIDRs:                    "10.9.0.1",
		RuleAmbiguousIPv4:                   "127.1",
		"0.0.0.0/8":                         "0.0.0.0:8787",
		"::/128":                            "[::]:8787",
	})
	checkHosts(t, cfg, Public, map[string]string{"10.0.0.0/8": "10.0.0.1", RuleLocalhost: "localhost"})
	checkHosts(
		t,
		Config{AllowCIDRs: []string{"10.1.0.0/16"}},
		Intranet,
		map[string]string{"": "10.1.0.1", "10.0.0.0/8": "10.2.0.1", RuleLocalhost: "localhost"},
	)

	g := (&fakeNetwork{}).guard(t, cfg)
	for addr, want := range map[string]bool{
		"10.0.0.1": true, "::ffff:10.0.0.1": true, "8.8.8.8": false, "10.9.0.1": false,
		"169.254.169.254": false,
	} {
		if g.Opens(netip.MustParseAddr(addr)) != want {
			t.Errorf("Opens(%s) is not %v", addr, want)
		}
	}
	for rule, want := range map[string]bool{
		"10.0.0.0/8": true, RuleLocalhost: true, "0.0.0.0/8": false, RuleOwnService: false,
		RuleMetadata + " in 169.254.0.0/16": false,
	} {
		if Openable(rule) != want {
			t.Errorf("Openable(%s) is not %v", rule, want)
		}
	}
}

func TestLinksAreJudgedAsWritten(t *testing.T) {
	g := (&fakeNetwork{}).guard(t, Config{})
	for _, c := range [][3]string{
		{"HTTP://Example.com/a#x", "http://example.com/a", ""},
		{"http://example.com/a", "http://example.com/a#x", ""},
		{"http://@example.com/", "http://example.com/", RuleUserinfo},
		{"http://0x8.8.8.8/", "http://8.8.8.8/", RuleAmbiguousIPv4},
		{"http://example.com/", "http://10.0.0.1/", RuleLinkMismatch},
	} {
		if err := g.CheckLink(c[0], c[1], Public); ruleOf(err) != c[2] {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestBadEntriesAreNamedAtStart(t *testing.T) {
	bad := map[string]Config{"nats": {OwnServices: []string{"nats"}}, "10.0.0.2": {AllowCIDRs: []string{"10.0.0.2"}}}
	for _, entry := range []string{
		"", "1.2.3.4", "0x7f.1", "2130706433", "::1", "[::1]", "a.test:80", "*.a.test", ".a.test", "a..test",
		"http://a.test", "a b", ".",
	} {
		bad[entry] = Config{BlockHosts: []string{entry}}
	}
	for _, entry := range []string{"10.0.0.1", "10.0.0.0/33", "a.test/8"} {
		bad[entry] = Config{BlockCIDRs: []string{entry}}
	}
	for entry, cfg := range bad {
		if _, err := New(cfg); err == nil || !strings.Contains(err.Error(), strconv.Quote(entry)) {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}

func BenchmarkCheckLink(b *testing.B) {
	g := (&fakeNetwork{}).guard(b, Config{AllowCIDRs: []string{"127.0.0.0/8"}})
	for name, link := range map[string]string{
		"name":    "https://docs.example.com/3/library/functions.html",
		"address": "http://127.0.0.1:8000/3/library/functions.html",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_ = g.CheckLink(link, link, Intranet)
			}
		})
	}
}
