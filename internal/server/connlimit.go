package server

import (
	"bytes"
	"net"
	"net/http"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	maxWaiting = 2048
	// Of those, only maxHeavy may have sent more than heavyBytes.
	maxHeavy, heavyBytes = 128, 8 << 10
	// maxLines is for one request's headers. net/http takes twenty times their size for short ones.
	maxLines = 200
)

// pendingListener bounds the connections which have not yet sent a whole request, and so belong to no client.
// It closes the one that has waited longest: refusing new ones would let a slow sender lock everyone out.
type pendingListener struct {
	net.Listener

	mu             sync.Mutex
	waiting, heavy *connSet
}

type connSet = simplelru.LRU[*pendingConn, struct{}]

func newPendingListener(listener net.Listener) *pendingListener {
	// These fail only for a size of 0.
	waiting, _ := simplelru.NewLRU[*pendingConn, struct{}](maxWaiting+1, nil)
	heavy, _ := simplelru.NewLRU[*pendingConn, struct{}](maxHeavy+1, nil)
	return &pendingListener{Listener: listener, waiting: waiting, heavy: heavy}
}

func (l *pendingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err // not wrapped: net/http tests its type
	}
	return &pendingConn{TCPConn: conn.(*net.TCPConn), listener: l}, nil
}

// track is the server's ConnState.
func (l *pendingListener) track(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := conn.(*pendingConn)
	c.bytes, c.lines = 0, 0
	l.heavy.Remove(c)
	l.waiting.Remove(c)
	if state == http.StateNew || state == http.StateIdle {
		addEvicting(l.waiting, maxWaiting, c)
	}
}

// withinLimits checks a connection before each read. While it is waiting, all that it has sent is headers.
func (l *pendingListener) withinLimits(c *pendingConn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.bytes > heavyBytes && !l.heavy.Contains(c) {
		addEvicting(l.heavy, maxHeavy, c)
	}
	return c.lines <= maxLines
}

func (l *pendingListener) count(c *pendingConn, sent []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting.Contains(c) {
		c.bytes += len(sent)
		c.lines += bytes.Count(sent, []byte("\n"))
	}
}

// addEvicting adds a connection, and closes the oldest if the set is then over its limit.
func addEvicting(set *connSet, limit int, c *pendingConn) {
	set.Add(c, struct{}{})
	if set.Len() > limit {
		oldest, _, _ := set.RemoveOldest()
		_ = oldest.Close()
	}
}

// pendingConn tells its listener what is read from it.
type pendingConn struct {
	*net.TCPConn
	listener *pendingListener
	// What it has sent while waiting. The listener's lock guards them.
	bytes, lines int
}

func (c *pendingConn) Read(buffer []byte) (int, error) {
	if !c.listener.withinLimits(c) {
		_ = c.Close()
	}
	n, err := c.TCPConn.Read(buffer)
	c.listener.count(c, buffer[:n])
	return n, err
}
