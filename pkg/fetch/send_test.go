package fetch

import (
	"io"
	"net/http"
	"testing"

	"baleen/pkg/reason"
)

func TestSendMakesOneGuardedRequest(t *testing.T) {
	s := newSite(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.Method+" "+string(body))
	})
	for _, c := range []struct {
		method, path, want string
		status             int
	}{{"POST", "/", "POST query", 200}, {"HEAD", "/", "", 200}, {"POST", "/moved", "", 302}} {
		got, err := s.Send(t.Context(), c.method, []byte("query"), Request{URL: "https://example.com" + c.path})
		if err != nil || got.Status != c.status || string(got.Body) != c.want {
			t.Errorf("%s %s: got %+v and %v", c.method, c.path, got, err)
		}
	}
	_, err := s.Send(t.Context(), "POST", nil, Request{URL: s.plain.URL})
	if cause := reason.Of(err); cause == nil || cause.Code != reason.SSRFBlocked {
		t.Errorf("a request to loopback gave %v", err)
	}
}
