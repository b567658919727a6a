package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"

	"baleen/pkg/guard"
)

// tlsDialer makes the TLS connections of one reach.
type tlsDialer struct {
	client   *Client
	dial     func(ctx context.Context, network, addr string) (net.Conn, error)
	sessions tls.ClientSessionCache
}

// DialContext connects to addr. If the server leaves out an intermediate certificate, it fetches that as a
// browser does, and connects again.
func (d *tlsDialer) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{
		ServerName: host, RootCAs: d.client.cfg.RootCAs, NextProtos: []string{"h2", "http/1.1"},
		ClientSessionCache: d.sessions,
	}
	conn, reach, err := d.handshake(ctx, network, addr, config)
	refused, _ := errors.AsType[*tls.CertificateVerificationError](err)
	_, lacksIssuer := errors.AsType[x509.UnknownAuthorityError](err)
	if refused == nil || !lacksIssuer || ctx.Value(fetchingIssuer{}) != nil {
		return conn, err
	}
	issuers := d.client.missingIssuers(host, refused.UnverifiedCertificates, reach)
	if issuers == nil {
		return nil, err
	}
	// crypto/tls takes no further intermediates, so VerifyConnection makes its check in its place.
	config = config.Clone()
	config.InsecureSkipVerify, config.ClientSessionCache = true, nil
	config.VerifyConnection = func(state tls.ConnectionState) error {
		return d.client.verify(host, state.PeerCertificates, issuers)
	}
	conn, _, err = d.handshake(ctx, network, addr, config)
	return conn, err
}

// handshake also returns, even with an error, how far a request may go that this server asks for.
func (d *tlsDialer) handshake(
	ctx context.Context, network, addr string, config *tls.Config,
) (net.Conn, guard.Reach, error) {
	plain, err := d.dial(ctx, network, addr)
	if err != nil {
		return nil, guard.Public, err
	}
	reach := guard.Public
	if d.client.isOpened(plain) {
		reach = guard.Intranet
	}
	ctx, cancel := context.WithTimeout(ctx, d.client.cfg.ConnectTimeout)
	defer cancel()
	conn := tls.Client(plain, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = plain.Close()
		return nil, reach, err
	}
	return conn, reach, nil
}

// isOpened reports whether conn went to an address that only the guard's opened ranges allow.
func (c *Client) isOpened(conn net.Conn) bool {
	remote, ok := conn.RemoteAddr().(*net.TCPAddr)
	return ok && c.guard.Opens(remote.AddrPort().Addr())
}
