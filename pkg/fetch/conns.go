package fetch

import (
	"context"
	"net"
	"sync"
)

type dialFunc = func(ctx context.Context, network, addr string) (net.Conn, error)

// counting makes a dialer keep to Config.MaxConns. Transport.MaxIdleConns would not do: it closes no HTTP/2
// connection, and each reach has a Transport of its own.
func (c *Client) counting(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		if c.cfg.MaxConns > 0 && c.conns.Load() >= int64(c.cfg.MaxConns) {
			c.Close()
		}
		conn, err := dial(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		c.conns.Add(1)
		return &countedConn{Conn: conn, uncount: sync.OnceFunc(func() { c.conns.Add(-1) })}, nil
	}
}

type countedConn struct {
	net.Conn
	uncount func()
}

func (c *countedConn) Close() error {
	c.uncount()
	return c.Conn.Close()
}
