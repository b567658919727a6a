package guard

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// fakeNetwork is a resolver and a dialer that record what they are asked, and open no socket.
type fakeNetwork struct {
	names         map[string]string // a name's addresses with spaces between, or "down"
	dead, silent  string            // addresses that refuse, and that never answer
	mu            sync.Mutex
	asked, dialed []string
}

func (n *fakeNetwork) guard(tb testing.TB, cfg Config) *Guard {
	tb.Helper()
	cfg.Resolver, cfg.Dialer = n, n
	g, err := New(cfg)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func (n *fakeNetwork) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	n.asked = append(n.asked, host)
	answer, exists := n.names[host]
	if !exists || answer == "down" {
		return nil, &net.DNSError{Name: host, IsNotFound: !exists}
	}
	var addrs []netip.Addr
	for text := range strings.FieldsSeq(answer) {
		addrs = append(addrs, netip.MustParseAddr(text))
	}
	return addrs, nil
}

func (n *fakeNetwork) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	n.mu.Lock()
	n.dialed = append(n.dialed, address)
	n.mu.Unlock()
	if strings.Contains(n.silent, address) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	if strings.Contains(n.dead, address) {
		return nil, errors.New("refused")
	}
	conn, _ := net.Pipe()
	return conn, nil
}

func TestDialGoesOnlyToJudgedAddresses(t *testing.T) {
	names := map[string]string{
		"public.test": "::ffff:8.8.8.8", "mixed.test": "8.8.8.8 2600::1 10.0.0.1", "zoned.test": "fe80::1%eth0",
		"nats.test": "10.0.0.5", "alias.test": "10.0.0.5", "wiki.test": "10.0.0.6", "store.test": "down",
		"creds.test": "169.254.169.254", "empty.test": "", "dead.test": "8.8.4.4",
	}
	cfg := Config{
		AllowCIDRs:  []string{"10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16"},
		OwnServices: []string{"nats.test:4222", "store.test:9000"},
	}
	for _, c := range []struct {
		addr         string
		reach        Reach
		rule, dialed string
	}{
		{"public.test:443", Public, "", "8.8.8.8:443"},
		{"mixed.test:80", Public, "10.0.0.0/8", ""},
		{"zoned.test:80", Public, "fe80::/10", ""},
		{"10.0.0.1:80", Public, "10.0.0.0/8", ""},
		{"localhost:80", Public, RuleLocalhost, ""},
		{"missing.test:80", Public, RuleNoSuchHost, ""},
		{"empty.test:80", Public, RuleNoSuchHost, ""},
		{"store.test:80", Public, RuleDNSTemporary, ""},
		{"dead.test:80", Public, RuleConnect, "8.8.4.4:80"},
		{"app.localhost:81", Intranet, "", "127.0.0.1:81"},
		{"wiki.test:4222", Intranet, "", "10.0.0.6:4222"},
		{"alias.test:80", Intranet, "", "10.0.0.5:80"},
		{"alias.test:4222", Intranet, RuleOwnService, ""},
		{"10.0.0.5:4222", Intranet, RuleOwnService, ""},
		{"wiki.test:9000", Intranet, RuleDNSTemporary, ""}, // it may be the store, for all we can tell
		{"creds.test:80", Intranet, RuleMetadata + " in 169.254.0.0/16", ""},
	} {
		network := &fakeNetwork{names: names, dead: "8.8.4.4:80"}
		conn, err := network.guard(t, cfg).DialContext(c.reach)(t.Context(), "tcp", c.addr)
		if ruleOf(err) != c.rule || strings.Join(network.dialed, " ") != c.dialed ||
			err == nil && conn.RemoteAddr().String() != c.dialed {
			t.Errorf("%+v: got %v, dialed %v", c, err, network.dialed)
		}
	}
}

func TestRebindingCannotComeBetweenCheckAndConnect(t *testing.T) {
	network := &fakeNetwork{names: map[string]string{"a.test": "8.8.8.8"}}
	dial := network.guard(t, Config{}).DialContext(Public)
	_, first := dial(t.Context(), "tcp", "a.test:80")
	network.names["a.test"] = "127.0.0.1"
	_, second := dial(t.Context(), "tcp", "a.test:80")
	if first != nil || ruleOf(second) != "127.0.0.0/8" || len(network.asked) != 2 ||
		!slices.Equal(network.dialed, []string{"8.8.8.8:80"}) {
		t.Errorf("got %v, %v; asked %v, dialed %v", first, second, network.asked, network.dialed)
	}
}

func TestDeadAddressesCostOnlyAHeadStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakeNetwork{
			names: map[string]string{
				"a.test": "2600::1 2600::2 2600::3 8.8.8.8",
				"b.test": "8.8.4.4 8.8.8.8",
				"c.test": "2600::1",
			},
			silent: "[2600::1]:80 [2600::2]:80 [2600::3]:80",
			dead:   "8.8.4.4:80",
		}
		dial := network.guard(t, Config{}).DialContext(Public)
		for addr, want := range map[string]time.Duration{"a.test:80": attemptDelay, "b.test:80": 0} {
			start := time.Now()
			conn, err := dial(t.Context(), "tcp", addr)
			if err != nil || conn.RemoteAddr().String() != "8.8.8.8:80" || time.Since(start) != want {
				t.Errorf("%s: got %v after %v", addr, err, time.Since(start))
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := dial(ctx, "tcp", "c.test:80"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a black hole gave %v", err)
		}
	})
}
