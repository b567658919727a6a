package fetch

import (
	"fmt"
	"testing"
)

func TestIdleConnectionsAreClosedToStayWithinMaxConns(t *testing.T) {
	for _, scheme := range []string{"http", "https"} { // the second is HTTP/2
		s := newSite(t, Config{MaxConns: 8}, redirectOrPage)
		for host := range 40 {
			response, err := s.Get(t.Context(), Request{URL: fmt.Sprintf("%s://h%d.example.com/", scheme, host)})
			if err != nil {
				t.Fatal(err)
			}
			response.Release()
		}
		// A connection may still be on its way to the idle ones when they are closed.
		if open := s.conns.Load(); open > 16 {
			t.Errorf("%s: %d connections are open", scheme, open)
		}
	}
}
