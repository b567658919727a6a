package firecrawl

import (
	"net/http"
	"strings"

	"github.com/coder/websocket"
)

// closeWebSockets accepts a WebSocket and closes it unused. The SDK's watcher then polls; after a refused
// handshake it would report the job as failed.
func closeWebSockets(plain http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			plain.ServeHTTP(w, r)
			return
		}
		// The SDK offers its key as the protocol, and a client insists on getting one of its offers back.
		offered, _, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ",")
		// The chain has checked the origin.
		options := &websocket.AcceptOptions{Subprotocols: []string{offered}, InsecureSkipVerify: true}
		conn, err := websocket.Accept(w, r, options)
		if err == nil {
			_ = conn.Close(websocket.StatusNormalClosure, "poll instead")
		}
	})
}
