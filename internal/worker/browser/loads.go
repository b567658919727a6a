package browser

import (
	"encoding/json"
	"slices"
	"sync"
)

const requestBegins = "Network.requestWillBeSent"

// loads follows a page's requests as the page itself sees them. On a busy machine, a request reaches the worker well
// after the page has made it, and the answer reaches the page well after it was given. It is safe for concurrent use.
type loads struct {
	mu      sync.Mutex
	pending map[string]bool
	begun   int
}

// note takes an event that begins or ends a request.
func (l *loads) note(event *message) {
	var request struct{ RequestID, LoaderID, Type string }
	if json.Unmarshal(event.Params, &request) != nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	// A worker's script has no loader, and its end is not reported to the page.
	isWanted := request.LoaderID != "" && slices.Contains([]string{"Script", "Stylesheet", "XHR", "Fetch"}, request.Type)
	switch {
	case event.Method != requestBegins:
		delete(l.pending, request.RequestID)
	case isWanted && l.begun < maxRequests:
		l.pending[request.RequestID] = true
		l.begun++
	}
}

// count returns the number of requests that have not ended, and that have begun in all.
func (l *loads) count() (pending, begun int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.pending), l.begun
}

func (l *loads) forgetPending() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.pending)
}
