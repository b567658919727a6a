package fetch

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

// issue makes a certificate for a host or, with no host, for an authority. Without a parent it signs itself.
func issue(t *testing.T, parent *tls.Certificate, issuerURL string, hosts ...string) *tls.Certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, DNSNames: hosts, NotAfter: time.Now().Add(time.Hour),
		IsCA: len(hosts) == 0, BasicConstraintsValid: true, IssuingCertificateURL: []string{issuerURL},
	}
	if parent == nil {
		parent = &tls.Certificate{Leaf: template, PrivateKey: private}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent.Leaf, public, parent.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		t.Fatal(err)
	}
	return &tls.Certificate{Certificate: [][]byte{der}, Leaf: leaf, PrivateKey: private}
}

// pkcs7 returns a bundle of one certificate, as a .p7c file holds it.
func pkcs7(der []byte) []byte {
	wrap := func(class, tag int, parts ...[]byte) []byte {
		out, _ := asn1.Marshal(asn1.RawValue{Class: class, Tag: tag, IsCompound: true, Bytes: slices.Concat(parts...)})
		return out
	}
	data, _ := asn1.Marshal(asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, 1})
	signedData, _ := asn1.Marshal(asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, 2})
	version, _ := asn1.Marshal(1)
	none := wrap(asn1.ClassUniversal, asn1.TagSet)
	signed := wrap(asn1.ClassUniversal, asn1.TagSequence,
		version, none, wrap(asn1.ClassUniversal, asn1.TagSequence, data), wrap(asn1.ClassContextSpecific, 0, der), none)
	return wrap(asn1.ClassUniversal, asn1.TagSequence, signedData, wrap(asn1.ClassContextSpecific, 0, signed))
}

func TestAMissingIssuerIsFetchedThroughTheGuardAndMustLeadToARoot(t *testing.T) {
	const refused = "FETCH_FAILED (tls-certificate)"
	root, stranger := issue(t, nil, ""), issue(t, nil, "http://ca.test/stranger")
	upper := issue(t, root, "")
	lower := issue(t, upper, "http://ca.test/der")
	files := map[string][]byte{
		"/der": upper.Leaf.Raw, "/p7c": pkcs7(upper.Leaf.Raw), "/lower": lower.Leaf.Raw, "/stranger": stranger.Leaf.Raw,
		"/pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: upper.Leaf.Raw}),
	}
	for name, c := range map[string]struct {
		parent                  *tls.Certificate
		issuerURL, host, named  string
		want                    string
		requestsForCertificates int32
	}{
		"DER":                      {upper, "http://ca.test/der", "a.test", "a.test", "", 1},
		"PEM":                      {upper, "http://ca.test/pem", "a.test", "a.test", "", 1},
		"PKCS #7":                  {upper, "http://ca.test/p7c", "a.test", "a.test", "", 1},
		"two are missing":          {lower, "http://ca.test/lower", "a.test", "a.test", "", 2},
		"inside the intranet":      {upper, "http://ca.corp/der", "a.corp", "a.corp", "", 1},
		"public, naming intranet":  {upper, "http://ca.corp/der", "a.test", "a.test", refused, 0},
		"for another host":         {upper, "http://ca.test/der", "a.test", "b.test", refused, 0},
		"behind its own chain":     {upper, "https://a.test/der", "a.test", "a.test", refused, 0},
		"a root that nobody knows": {stranger, "http://ca.test/stranger", "a.test", "a.test", refused, 4},
	} {
		var requests atomic.Int32
		s := &site{secure: httptest.NewUnstartedServer(http.HandlerFunc(redirectOrPage))}
		s.plain = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			_, _ = w.Write(files[r.URL.Path])
		}))
		s.secure.Config.ErrorLog = log.New(io.Discard, "", 0)
		s.secure.TLS = &tls.Config{Certificates: []tls.Certificate{*issue(t, c.parent, c.issuerURL, c.named)}}
		s.secure.StartTLS()
		t.Cleanup(s.plain.Close)
		t.Cleanup(s.secure.Close)
		cfg := Config{RootCAs: x509.NewCertPool(), ConnectTimeout: time.Minute}
		cfg.RootCAs.AddCert(root.Leaf)
		client := newClient(t, s, cfg)
		for range 2 { // the second connection finds a good issuer in the cache
			if _, err := client.Get(t.Context(), Request{URL: "https://" + c.host, Seed: true}); errorText(err) != c.want {
				t.Errorf("%s: got %v", name, err)
			}
			client.Close()
		}
		if got := requests.Load(); got != c.requestsForCertificates {
			t.Errorf("%s: %d requests for certificates", name, got)
		}
	}
}
