package middleware

import (
	"cmp"
	"net/http"
	"time"

	"go.uber.org/zap"

	"baleen/internal/ops/identity"
	"baleen/internal/ops/ratelimit"
	"baleen/internal/run"
)

const (
	// writeTimeout is for each write. One for the whole reply would cut long polls and event streams.
	writeTimeout = time.Minute
	// lingerTime is how long the body of a refused request is still taken in, so that its sender hears the refusal.
	lingerTime = time.Second
	// unreadBytes is how much of its replies one client may leave unread.
	unreadBytes = 64 << 20
)

// reply is the response writer that handlers get. It keeps what the access log needs.
type reply struct {
	http.ResponseWriter
	control *http.ResponseController
	unread  *ratelimit.Quota

	route         Route
	caller        identity.Caller
	status, bytes int
}

func newReply(w http.ResponseWriter, unread *ratelimit.Quota) *reply {
	return &reply{ResponseWriter: w, control: http.NewResponseController(w), unread: unread}
}

func (w *reply) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

// Write drops the connection of a client that leaves too much unread, since each such reply stays in memory.
func (w *reply) Write(data []byte) (int, error) {
	client, held := w.caller.Client(), min(len(data), unreadBytes/2)
	if err := w.unread.Take(client, held); err != nil {
		w.status = http.StatusTooManyRequests
		panic(http.ErrAbortHandler)
	}
	defer w.unread.Return(client, held)
	w.prepareWrite()
	n, err := w.ResponseWriter.Write(data)
	w.bytes += n
	return n, err
}

func (w *reply) Flush() {
	w.prepareWrite()
	_ = w.control.Flush() // the next write fails too
}

func (w *reply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// prepareWrite notes the default status and renews the write deadline, which fails only on a closed connection.
func (w *reply) prepareWrite() {
	w.status = cmp.Or(w.status, http.StatusOK)
	_ = w.control.SetWriteDeadline(time.Now().Add(writeTimeout))
}

// stopReading keeps net/http from waiting for the rest of a body that nobody wants.
func (w *reply) stopReading(r *http.Request) {
	if r.ContentLength != 0 {
		w.Header().Set("Connection", "close")
		_ = w.control.SetReadDeadline(time.Now().Add(lingerTime))
	}
}

func runField(r *http.Request) zap.Field {
	if id := r.PathValue("id"); run.ValidID(id) {
		return zap.String("run_id", id)
	}
	return zap.Skip()
}
