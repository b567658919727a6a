package middleware

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"baleen/internal/config"
	"baleen/internal/ops/authz"
	"baleen/internal/run/runstore"
	"baleen/internal/server/authn"
	"baleen/pkg/objstore"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve puts a route behind the chain. The tokens a and b are two clients.
func serve(t *testing.T, route Route) *httptest.Server {
	objects, err := objstore.OpenDir(t.TempDir())
	must(t, err)
	t.Cleanup(func() { objects.Close() })
	settings := config.API{Token: "a", TenantTokens: []string{"acme:admin:b"}, MaxBody: 1 << 10}
	server := httptest.NewServer(NewHandler(Config{
		Settings: settings, Authenticator: authn.New(settings), Log: zap.NewNop(), Registry: prometheus.NewRegistry(),
		Authz: authz.New(t.Context(), authz.Config{Store: runstore.New(objects), Log: zap.NewNop()}),
	}, []Route{route}))
	t.Cleanup(server.Close)
	return server
}

func call(t *testing.T, token, address string, body io.Reader) (status int, text string) {
	request, err := http.NewRequest(http.MethodPost, address, body)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(data)
}

// abandon sends a request as client a, and never reads the reply.
func abandon(t *testing.T, server *httptest.Server, path string) {
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: baleen\r\nAuthorization: Bearer a\r\n\r\n", path)
}

func TestEveryRefusalHasTheShapeOfItsRoute(t *testing.T) {
	server := serve(t, Route{
		Pattern: "/other", Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("a detail of ours") }),
		Refuse: func(w http.ResponseWriter, _ *http.Request, p *Problem) {
			w.WriteHeader(p.GetStatus())
			fmt.Fprint(w, "no: ", p.Code, " ", strings.Contains(p.Message, "detail"))
		},
	})
	unannounced := io.MultiReader(strings.NewReader(strings.Repeat("x", 2<<10)))
	for _, c := range []struct {
		token string
		body  io.Reader
		want  string
	}{
		{"c", nil, "401 no: unauthorized false"}, {"a", unannounced, "413 no: too_large false"},
		{"a", nil, "500 no: internal false"},
	} {
		if status, text := call(t, c.token, server.URL+"/other", c.body); fmt.Sprint(status, " ", text) != c.want {
			t.Errorf("got %d %s, want %s", status, text, c.want)
		}
	}
}

func TestOneClientHoldsOnlySoManyRequests(t *testing.T) {
	arrived := make(chan struct{})
	server := serve(t, Route{Pattern: "/poll", Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			arrived <- struct{}{}
			<-r.Context().Done()
		}
	})})
	for range requestsAtOnce {
		abandon(t, server, "/poll")
		<-arrived
	}
	a, _ := call(t, "a", server.URL+"/poll", nil)
	b, _ := call(t, "b", server.URL+"/poll", nil)
	if a != http.StatusTooManyRequests || b != http.StatusOK {
		t.Errorf("the busy client got %d, and the other %d", a, b)
	}
}

func TestRepliesThatAreNeverReadDoNotPileUp(t *testing.T) {
	const requests, held = 10, 2
	page, ended := make([]byte, unreadBytes/held), make(chan struct{}, requests+1)
	server := serve(t, Route{Pattern: "/page", Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		defer func() { ended <- struct{}{} }()
		_, _ = w.Write(page)
	})})
	for range requests {
		abandon(t, server, "/page")
	}
	for range requests - held {
		<-ended
	}
	if len(ended) > 0 {
		t.Error("a reply within the limit was dropped")
	}
	if status, text := call(t, "b", server.URL+"/page", nil); status != http.StatusOK || len(text) != len(page) {
		t.Errorf("another client got %d with %d bytes", status, len(text))
	}
}
