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

// lobby is a listener that bounds the connections which have not yet sent a whole request, and so belong to no client.
// It closes the one that has waited longest: refusing new ones would let a slow sender lock everyone out.
type lobby struct {
	net.Listener

	mu             sync.Mutex
	waiting, heavy *simplelru.LRU[*guest, struct{}]
}

func newLobby(listener net.Listener) *lobby {
	// These fail only for a size of 0.
	waiting, _ := simplelru.NewLRU[*guest, struct{}](maxWaiting+1, nil)
	heavy, _ := simplelru.NewLRU[*guest, struct{}](maxHeavy+1, nil)
	return &lobby{Listener: listener, waiting: waiting, heavy: heavy}
}

func (l *lobby) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &guest{TCPConn: conn.(*net.TCPConn), lobby: l}, nil
}

// track is the server's ConnState.
func (l *lobby) track(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	g := conn.(*guest)
	g.bytes, g.lines = 0, 0
	l.heavy.Remove(g)
	if l.waiting.Remove(g); state == http.StateNew || state == http.StateIdle {
		seat(l.waiting, maxWaiting, g)
	}
}

// mayGoOn judges a connection when the server asks for more of it. If it still waits, all so far was headers.
func (l *lobby) mayGoOn(g *guest) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if g.bytes > heavyBytes && !l.heavy.Contains(g) {
		seat(l.heavy, maxHeavy, g)
	}
	return g.lines <= maxLines
}

func (l *lobby) count(g *guest, sent []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting.Contains(g) {
		g.bytes, g.lines = g.bytes+len(sent), g.lines+bytes.Count(sent, []byte("\n"))
	}
}

func seat(room *simplelru.LRU[*guest, struct{}], most int, g *guest) {
	if room.Add(g, struct{}{}); room.Len() > most {
		oldest, _, _ := room.RemoveOldest()
		_ = oldest.Close()
	}
}

// guest tells the lobby what is read from it.
type guest struct {
	*net.TCPConn
	lobby *lobby
	// What it has sent while waiting. The lobby's lock guards them.
	bytes, lines int
}

func (g *guest) Read(buffer []byte) (int, error) {
	if !g.lobby.mayGoOn(g) {
		_ = g.Close()
	}
	n, err := g.TCPConn.Read(buffer)
	g.lobby.count(g, buffer[:n])
	return n, err
}
