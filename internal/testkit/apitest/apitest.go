// Package apitest runs a frontier's API with a whole fleet in the test's process, and a site for it to crawl.
package apitest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"baleen/internal/cli/local"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/internal/scanner"
	"baleen/internal/server"
	"baleen/internal/service"
	"baleen/internal/worker/document/readers"
)

// The tokens of a server that is started with Tokens. Acme is another tenant's admin.
const (
	Admin  = "admin-token-for-tests"
	Viewer = "viewer-token-for-tests"
	Acme   = "acme-token-for-tests"
)

// Tokens returns settings with the tokens above, and any others.
func Tokens(more ...string) []string {
	return append([]string{
		"BALEEN_API_TOKEN=" + Admin, "BALEEN_VIEWER_TOKEN=" + Viewer, "BALEEN_TENANT_TOKENS=acme:admin:" + Acme,
	}, more...)
}

// Main is the body of TestMain. The services start the test binary again, as their scanner and their converter.
func Main(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "scanner" {
		os.Exit(scanner.Run(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	if len(os.Args) > 1 && os.Args[1] == "converter" {
		os.Exit(readers.Run(os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

// Server is a running frontier on a directory store.
type Server struct {
	URL, Dir string
	Store    *runstore.Store
	// Stop shuts it down as SIGTERM would, and waits. The test's end does so too.
	Stop func()

	t   testing.TB
	log *logBuffer
}

// Start returns a server that may crawl loopback addresses at any pace. Settings are NAME=value pairs.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	s := &Server{t: t, log: new(logBuffer)}
	env, err := service.NewEnv(append([]string{
		"BALEEN_LISTEN=127.0.0.1:0", "BALEEN_STORE_DIR=" + t.TempDir(), "BALEEN_ALLOW_CIDRS=127.0.0.0/8", "BALEEN_HOST_RPS=0",
		"BALEEN_SCANNER_PROCESSES=1", "BALEEN_SCANNER_TIMEOUT=1m", "BALEEN_REQUEST_TIMEOUT=2m",
		"BALEEN_SEAL_KEY=" + strings.Repeat("test-key", 4),
	}, settings...), s.log, true)
	must(t, err)
	listener, err := server.Listen(env)
	must(t, err)
	fleet, err := local.Start(t.Context(), env)
	must(t, err)
	s.URL = "http://" + env.General.Listen
	s.Dir, s.Store = env.Store.Dir, fleet.Store

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- server.Serve(ctx, env, listener, fleet.Conn, fleet.Store) }()
	s.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Errorf("the server failed: %v", err)
		}
		fleet.Close()
	})
	t.Cleanup(s.Stop)
	s.Call("", "GET /healthz", "").Want(http.StatusOK)
	return s
}

// Log returns what the server has logged.
func (s *Server) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

// Reply is an answer that has been read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   string

	t testing.TB
}

// Call sends a request such as "GET /v1/runs", with headers such as "Origin: null". It follows no redirect.
func (s *Server) Call(token, line, body string, headers ...string) Reply {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	must(s.t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	// On a connection of its own, a request does not depend on what became of the one before.
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultTransport.RoundTrip(request)
	must(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(s.t, err)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: string(data), t: s.t}
}

// Want ends the test unless the reply has a status, and each of some texts in its body.
func (r Reply) Want(status int, texts ...string) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("status %d, want %d: %.500s", r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.t.Fatalf("no %q in %.500s", text, r.Body)
		}
	}
	return r
}

// Decode returns a reply's body, which must fit the type exactly.
func Decode[T any](r Reply) (body T) {
	r.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(r.Body))
	decoder.DisallowUnknownFields()
	must(r.t, decoder.Decode(&body))
	return body
}

// Submit starts a crawl of a URL.
func (s *Server) Submit(token, address string) run.Info {
	s.t.Helper()
	return Decode[run.Info](s.Call(token, "POST /v1/runs", fmt.Sprintf(`{"url":%q}`, address)).Want(http.StatusAccepted))
}

// Await returns a run once it has ended.
func (s *Server) Await(token, id string) (info run.Info) {
	s.t.Helper()
	for info.Status = run.Running; !info.Ended(); {
		info = Decode[run.Info](s.Call(token, "GET /v1/runs/"+id+"?wait=30s", "").Want(http.StatusOK))
	}
	return info
}

// Crawl is Submit and then Await.
func (s *Server) Crawl(token, address string) run.Info {
	s.t.Helper()
	return s.Await(token, s.Submit(token, address).ID)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
