package subresource

import (
	"errors"
	"net/http"
	"testing"

	"baleen/internal/run/login"
	"baleen/pkg/weburl"
)

func (f *fixture) forward(loader *Loader[string], path string, call Call) *Resource[string] {
	f.Helper()
	r, err := loader.Forward(f.Context(), f.at(path)[0], call)
	if err != nil {
		f.Fatal(err)
	}
	return r
}

func TestALoginServesOnlyReadsByItsOwnOrigin(t *testing.T) {
	f := newFixture(t)
	own := f.page()
	own.Login = login.Login{Origin: f.origin.Origin(), Header: http.Header{"Cookie": {"login"}}}
	other := own
	other.URL, _ = weburl.Parse("https://other.example/")
	for _, c := range []struct {
		page       Page
		from, want string
	}{{own, "", "for login"}, {own, "null", "for "}, {other, "", "for "}} {
		call := Call{Method: "GET", Header: http.Header{"Origin": {c.from}}, Shared: true}
		if r := f.forward(f.cache.For(c.page), "/", call); r.Value != c.want {
			t.Errorf("%s, with the Origin %q, got %+v", c.page.URL, c.from, r)
		}
	}
	if r := f.forward(f.cache.For(own), "/", Call{Method: "POST"}); !errors.Is(r.Err, errNotReadOnly) {
		t.Errorf("a POST gave %+v", r)
	}
	f.wantRequests(3)
}

func TestPagesShareOnlyTheFirstAnswerToASharedGet(t *testing.T) {
	for name, c := range map[string]struct {
		path     string
		call     Call
		samePage bool
		requests int32
	}{
		"shared":     {"/", Call{Method: "GET", Shared: true}, false, 1},
		"repeated":   {"/", Call{Method: "GET", Shared: true}, true, 2},
		"not shared": {"/", Call{Method: "GET"}, false, 2},
		"posted":     {"/", Call{Method: "POST", Shared: true}, false, 2},
		"busy":       {"/down", Call{Method: "GET", Shared: true}, false, 2},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			loader := f.cache.For(f.page())
			f.forward(loader, c.path, c.call)
			if !c.samePage {
				loader = f.cache.For(f.page())
			}
			f.forward(loader, c.path, c.call)
			f.wantRequests(c.requests)
		})
	}
}

func TestAPageMakesABoundedNumberOfCalls(t *testing.T) {
	f := newFixture(t)
	loader := f.cache.For(f.page())
	for range MaxResources {
		f.forward(loader, "/", Call{Method: "GET"})
	}
	if _, err := loader.Forward(f.Context(), f.origin, Call{Method: "GET"}); !errors.Is(err, errTooMany) {
		t.Errorf("got %v", err)
	}
}
