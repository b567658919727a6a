package crawl

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"baleen/internal/run"
	"baleen/internal/testkit/binaries"
	"baleen/internal/testkit/proc"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
)

const inOwnNetwork = "CRAWL_TEST_IN_OWN_NETWORK"

// withOwnDNS runs a test in a process that has only loopback, where the system's resolver asks a name server of the
// test's. That knows the names in zone, fails for those whose address is empty, and denies that others exist.
func withOwnDNS(t *testing.T, zone map[string]string, test func()) {
	ip := proc.Find(t, "ip")
	if os.Getenv(inOwnNetwork) == "" {
		rerunInOwnNetwork(t)
		return
	}
	must(t, exec.Command(ip, "link", "set", "lo", "up").Run())
	conf := filepath.Join(t.TempDir(), "resolv.conf")
	must(t, os.WriteFile(conf, []byte("nameserver 127.0.0.1\n"), 0o600))
	must(t, syscall.Mount(conf, "/etc/resolv.conf", "", syscall.MS_BIND, ""))
	conn, err := net.ListenPacket("udp", "127.0.0.1:53")
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	go serveDNS(conn, zone)
	test()
}

func rerunInOwnNetwork(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), inOwnNetwork+"=1", "TEST_BINARIES="+filepath.Dir(binaries.Path(t, "baleen")))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		// With this flag Go also makes the mounts private, so the machine's resolv.conf is never covered.
		Unshareflags: syscall.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil && os.Getenv("CI") != "true" {
		t.Skipf("needs user namespaces: %v", err)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func serveDNS(conn net.PacketConn, zone map[string]string) {
	packet := make([]byte, 1500)
	for {
		n, from, err := conn.ReadFrom(packet)
		if err != nil {
			return
		}
		var query dnsmessage.Message
		if query.Unpack(packet[:n]) != nil || len(query.Questions) != 1 {
			continue
		}
		if reply, err := answer(&query, zone).Pack(); err == nil {
			_, _ = conn.WriteTo(reply, from) // the resolver asks again
		}
	}
}

func answer(query *dnsmessage.Message, zone map[string]string) *dnsmessage.Message {
	question := query.Questions[0]
	reply := &dnsmessage.Message{
		Header:    dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true, RecursionAvailable: true},
		Questions: query.Questions,
	}
	switch address, known := zone[strings.TrimSuffix(question.Name.String(), ".")]; {
	case !known:
		reply.RCode = dnsmessage.RCodeNameError
	case address == "":
		reply.RCode = dnsmessage.RCodeServerFailure
	case question.Type == dnsmessage.TypeA:
		reply.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET},
			Body:   &dnsmessage.AResource{A: [4]byte(net.ParseIP(address).To4())},
		}}
	}
	return reply
}

func TestTheDomainScopeFollowsSubdomainsThroughDNS(t *testing.T) {
	withOwnDNS(t, map[string]string{
		"www.whales.test": "127.0.0.1", "whales.test": "127.0.0.1", "api.eu.whales.test": "127.0.0.1",
		"notwhales.test": "127.0.0.1", "whales.test.sharks.test": "127.0.0.1", "closed.whales.test": "127.0.0.2",
	}, func() {
		s := newSite(t, nil)
		at := func(host, path string) string { return strings.Replace(s.URL, "127.0.0.1", host, 1) + path }
		s.set(routes{"*": anyPage(), "/": page("Home",
			at("whales.test", "/apex"), at("api.eu.whales.test", "/deep"), at("gone.whales.test", "/gone"),
			at("closed.whales.test", "/closed"), at("notwhales.test", "/other"), at("whales.test.sharks.test", "/other"),
		)})
		got := newUser(t).crawl("--scope", "domain", "--sitemap", "skip", at("www.whales.test", "/"))
		got.want(outcomes{"/gone": "DNS_FAILED", "/closed": "SSRF_BLOCKED"}, "/", "/apex", "/deep")
		equal(t, "links out of scope", got.Counts.IgnoredLinks.OutOfScope, 2)
		equal(t, "the host that was asked", "http://"+s.visits("/deep")[0].host, at("api.eu.whales.test", ""))
		s.wantVisits(0, "/other")

		newUser(t).crawl("--sitemap", "skip", at("www.whales.test", "/")).want(nil, "/")
	})
}

func TestANameThatFailsInDNSFailsItsRunWithTheCause(t *testing.T) {
	withOwnDNS(t, map[string]string{"broken.test": ""}, func() {
		for host, rule := range map[string]string{"gone.test": guard.RuleNoSuchHost, "broken.test": guard.RuleDNSTemporary} {
			got := newUser(t).crawl("http://" + host + "/")
			equal(t, host+": the status", got.Status, run.RunFailed)
			equal(t, host+": the reason", got.Reason, reason.DNSFailed)
			equal(t, host+": the rule", got.Rule, rule)
		}
	})
}
