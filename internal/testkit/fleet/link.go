package fleet

import (
	"context"
	"io"
	"net"
	"sync"
	"testing"
)

// Link forwards TCP connections, and can be cut in mid-transfer.
type Link struct {
	listener net.Listener
	mu       sync.Mutex
	up       context.Context
	cut      context.CancelFunc
}

func newLink(t testing.TB, target string) *Link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := &Link{listener: listener}
	l.Mend()
	t.Cleanup(func() {
		_ = listener.Close()
		l.Cut()
	})
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go l.forward(conn, target)
		}
	}()
	return l
}

// Address is the host:port of the near end.
func (l *Link) Address() string { return l.listener.Addr().String() }

// Cut breaks every connection, and each new one until Mend.
func (l *Link) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut()
}

// Mend lets connections through again.
func (l *Link) Mend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.up, l.cut = context.WithCancel(context.Background())
}

func (l *Link) forward(near net.Conn, target string) {
	defer near.Close()
	l.mu.Lock()
	ctx, done := context.WithCancel(l.up)
	l.mu.Unlock()
	defer done()
	far, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	defer far.Close()
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		go func() {
			_, _ = io.Copy(ends[0], ends[1])
			done()
		}()
	}
	<-ctx.Done()
}
