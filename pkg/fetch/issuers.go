package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"slices"

	"baleen/pkg/guard"
)

// The limits on completing a server's chain of certificates.
const (
	maxChainLength  = 4
	maxIssuerURLs   = 2 // of one certificate
	maxIssuerBytes  = 64 << 10
	maxKnownIssuers = 128
)

// fetchingIssuer marks the context of a request for an issuer, which may not lead to another such request.
type fetchingIssuer struct{}

// missingIssuers returns the certificates that complete the chain which a server sent, or nil. They come from the
// addresses that the chain names (RFC 5280, section 4.2.2.1), and are trusted only if they lead to a root.
func (c *Client) missingIssuers(host string, sent []*x509.Certificate, reach guard.Reach) []*x509.Certificate {
	key := string(sent[0].RawIssuer) + string(sent[0].AuthorityKeyId)
	if known, ok := c.issuers.Get(key); ok && c.verify(host, sent, known) == nil {
		return known
	}
	// A fresh context, as the dial's carries the trace of the request that caused it.
	ctx := context.WithValue(context.Background(), fetchingIssuer{}, true)
	ctx, cancel := context.WithTimeout(ctx, c.cfg.ConnectTimeout)
	defer cancel()
	var fetched []*x509.Certificate
	last := sent[0]
	for range maxChainLength {
		if issuer := issuerAmong(last, sent[1:min(len(sent), 2*maxChainLength)]); issuer != nil {
			last = issuer
			continue
		}
		last = c.fetchIssuer(ctx, last, reach)
		if last == nil {
			break
		}
		fetched = append(fetched, last)
		if c.verify(host, sent, fetched) == nil {
			c.issuers.Add(key, fetched)
			return fetched
		}
	}
	return nil
}

func (c *Client) fetchIssuer(ctx context.Context, of *x509.Certificate, reach guard.Reach) *x509.Certificate {
	for _, address := range of.IssuingCertificateURL[:min(len(of.IssuingCertificateURL), maxIssuerURLs)] {
		resp, err := c.Get(ctx, Request{
			URL: address, Reach: reach, MaxBytes: maxIssuerBytes, MinRedirects: DefaultMaxRedirects,
			Accept: func(string) bool { return true },
		})
		var file []byte
		if err == nil {
			file = slices.Clone(resp.Body) // a certificate keeps the bytes that it was parsed from
		}
		resp.Release()
		if issuer := issuerAmong(of, parseCertificates(file)); issuer != nil {
			return issuer
		}
	}
	return nil
}

func issuerAmong(of *x509.Certificate, candidates []*x509.Certificate) *x509.Certificate {
	for _, candidate := range candidates {
		if slices.Equal(candidate.RawSubject, of.RawIssuer) && !candidate.Equal(of) {
			return candidate
		}
	}
	return nil
}

// parseCertificates reads a certificate or a PKCS #7 bundle (RFC 2315, section 9.1), in DER or PEM.
func parseCertificates(file []byte) []*x509.Certificate {
	if block, _ := pem.Decode(file); block != nil {
		file = block.Bytes
	}
	var bundle struct {
		Type   asn1.ObjectIdentifier
		Signed struct {
			Version          int
			Digests, Content asn1.RawValue
			Certificates     asn1.RawValue `asn1:"tag:0"`
		} `asn1:"explicit,tag:0"`
	}
	if _, err := asn1.Unmarshal(file, &bundle); err == nil {
		file = bundle.Signed.Certificates.Bytes
	}
	certificates, _ := x509.ParseCertificates(file) // a file that cannot be read holds no issuer
	return certificates
}

// verify makes crypto/tls's check of a server's certificates, with further intermediates.
func (c *Client) verify(host string, sent, more []*x509.Certificate) error {
	options := x509.VerifyOptions{DNSName: host, Roots: c.cfg.RootCAs, Intermediates: x509.NewCertPool()}
	for _, certificate := range slices.Concat(sent[1:], more) {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := sent[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: sent, Err: err}
	}
	return nil
}
