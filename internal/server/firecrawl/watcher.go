package firecrawl

import (
	"net/http"
	"strings"

	"github.com/coder/websocket"
)

// orHangUp accepts a WebSocket and closes it unused. The SDK's watcher then polls; after a refused
// handshake it would report the job as failed.
func orHangUp(plain http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			plain.ServeHTTP(w, r)
			return
		}
		// The SDK offers its key as the protocol, and a client insists on getting one of its offers back.
		offered, _, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ",")
		// The chain has checked the origin.
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{offered}, InsecureSkipVerify: true}); err == nil {
			_ = conn.Close(websocket.StatusNormalClosure, "poll instead")
		}
	})
}
