package browser

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"baleen/internal/testkit/proc"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/weburl"
)

const (
	inNamespace = "BROWSER_TEST_IN_NAMESPACE"
	// listenerIP exists only in the test's own network namespace. WebRTC would be silent on loopback.
	listenerIP = "10.99.0.1"
)

func TestNothingGoesRoundTheGuard(t *testing.T) {
	cfg, ip := testConfig(t), proc.Find(t, "ip")
	if os.Getenv(inNamespace) == "" {
		rerunInNamespace(t)
		return
	}
	for _, args := range []string{
		"link set lo up", "link add eth0 type veth peer name eth1", "addr add " + listenerIP + "/24 dev eth0",
		"link set eth0 up", "link set eth1 up", "route add default dev eth0",
	} {
		if out, err := exec.Command(ip, strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("ip %s: %v: %s", args, err, out)
		}
	}
	for name, isolated := range map[string]isolation{
		"the namespace alone": {namespace: true}, "the flags alone": {flags: offlineFlags}, "neither": {},
	} {
		t.Run(name, func(t *testing.T) {
			pool := newTestPool(t, cfg)
			pool.isolations = []isolation{isolated}
			tcp, udp := tryToEscape(t, pool)
			// The last case shows that the page would get out, and that the listener would notice.
			if open := name == "neither"; (tcp > 0) != open || (udp > 0) != open {
				t.Errorf("the listener got %d connections and %d datagrams", tcp, udp)
			}
		})
	}
}

func rerunInNamespace(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), inNamespace+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		emptyNetwork(cmd.SysProcAttr, os.Geteuid(), os.Getegid())
		cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil && os.Getenv("CI") != "true" {
		t.Skipf("cannot make a network namespace: %v", err)
	}
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
}

// tryToEscape renders a page that tries every kind of request, and counts what arrives at its target.
func tryToEscape(t *testing.T, pool *Pool) (connections, datagrams int32) {
	var tcp, udp atomic.Int32
	target := listen(t, &tcp, &udp)
	g, err := guard.New(guard.Config{})
	if err != nil {
		t.Fatal(err)
	}
	web := fetch.New(g, fetch.Config{})
	defer web.Close()

	script, err := os.ReadFile("testdata/escape.js")
	if err != nil {
		t.Fatal(err)
	}
	const loadScript = `<body><script src="/escape.js"></script>`
	s := &site{files: map[string]string{
		"/escape.js": strings.ReplaceAll(string(script), "TARGET", target), "/frame.html": loadScript,
	}}
	page := s.page(filler + loadScript)
	page.URL, _ = weburl.Parse("http://localhost/") // a secure context, which service workers and WebTransport need
	page.Header.Set("Link", "<http://"+target+">; rel=preconnect")
	page.Header.Set("Content-Security-Policy-Report-Only", "img-src 'none'; report-uri http://"+target)
	page.Selector = "#done"
	var refused atomic.Int32
	page.Answer = func(ctx context.Context, request Request) *Response {
		if request.URL.Host() != target {
			return s.answer(ctx, request)
		}
		if _, err := web.Send(ctx, request.Method, request.Body, fetch.Request{URL: request.URL.String()}); err != nil {
			refused.Add(1)
		}
		return nil
	}
	wantText(t, read(t, pool, page), "tried from: frame, page, service worker, shared worker, worker")
	if refused.Load() < 5 {
		t.Errorf("the guard refused only %d requests", refused.Load())
	}
	pool.Close()
	return tcp.Load(), udp.Load()
}

// listen counts what arrives at a port, by TCP and by UDP.
func listen(t *testing.T, connections, datagrams *atomic.Int32) (address string) {
	tcp, err := net.Listen("tcp", listenerIP+":0")
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: http.NotFoundHandler(), ConnState: func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}}
	go func() { _ = server.Serve(tcp) }()
	t.Cleanup(func() { _ = server.Close() })
	udp, err := net.ListenPacket("udp", tcp.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = udp.Close() })
	go func() {
		for {
			if _, _, err := udp.ReadFrom(make([]byte, 1)); err != nil {
				return
			}
			datagrams.Add(1)
		}
	}()
	return tcp.Addr().String()
}
