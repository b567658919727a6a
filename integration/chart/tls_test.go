//go:build slow

package chart

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"baleen/internal/testkit/binaries"
	"baleen/internal/testkit/proc"
)

func TestReleasesCrawlOverTLSAndWithCredentialFiles(t *testing.T) {
	t.Parallel()
	certificates, roots := newCertificates(t)
	included := newCluster(t, render(t, "tls", smallWithCollection(t)...))
	maps.Copy(included.data, certificates)
	included.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	included.start("seaweedfs", "nats")
	included.start(services...)
	info := included.crawl()
	included.checkNothingWasDenied()
	included.checkCollection()
	included.checkAgents(info, "/pages/.baleen/")
	if conn, err := nats.Connect(
		included.natsURL(),
		included.natsUser("worker"),
		nats.Secure(&tls.Config{RootCAs: roots}),
	); err == nil {
		conn.Close()
		t.Error("NATS took a client without a certificate")
	}

	// To a second release, the first one's store is the operator's own.
	external := newCluster(t, render(t, "external", append([]string{"frontier.replicas=1"}, small...)...))
	maps.Copy(external.data, certificates)
	external.data["secret/aws"] = map[string]string{"credentials": fmt.Sprintf(
		"[default]\naws_access_key_id = %s\naws_secret_access_key = %s\n",
		included.secret("s3-access-key"),
		included.secret("s3-secret-key"),
	)}
	external.outside = []string{
		"nats.example:4222", external.startOperatorNATS(),
		"https://s3.example", included.s3("s3").EndpointURL().String(),
	}
	external.start(services...)
	if info := external.crawl(); !strings.HasPrefix(info.Location, "s3://crawl-default-") {
		t.Errorf("the run is at %s", info.Location)
	}
}

// newCertificates returns the Secrets authority, server and client.
func newCertificates(t *testing.T) (map[string]map[string]string, *x509.CertPool) {
	var authority *x509.Certificate
	var authorityKey *ecdsa.PrivateKey
	secrets := map[string]map[string]string{}
	for _, name := range []string{"authority", "server", "client"} {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		must(t, err)
		template := &x509.Certificate{
			Subject: pkix.Name{
				CommonName: name,
			},
			NotAfter:              time.Now().Add(time.Hour),
			IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
			IsCA:                  authority == nil,
			BasicConstraintsValid: true,
		}
		if authority == nil {
			authority, authorityKey = template, key
		}
		certificate, err := x509.CreateCertificate(rand.Reader, template, authority, key.Public(), authorityKey)
		must(t, err)
		private, err := x509.MarshalPKCS8PrivateKey(key)
		must(t, err)
		secrets["secret/"+name] = map[string]string{
			"tls.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
			"tls.key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
		}
	}
	root := secrets["secret/authority"]["tls.crt"]
	secrets["secret/authority"] = map[string]string{"ca.crt": root}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(root))
	return secrets, roots
}

// startOperatorNATS runs a server that demands a client certificate and a user JWT, and makes the Secret nats-users.
func (c *cluster) startOperatorNATS() (address string) {
	t := c.t
	newKey := func(kind nkeys.PrefixByte) (nkeys.KeyPair, string) {
		pair, err := nkeys.CreatePair(kind)
		must(t, err)
		public, err := pair.PublicKey()
		must(t, err)
		return pair, public
	}
	sign := func(claims jwt.Claims, signer nkeys.KeyPair) string {
		token, err := claims.Encode(signer)
		must(t, err)
		return token
	}
	operator, operatorID := newKey(nkeys.PrefixByteOperator)
	_, systemID := newKey(nkeys.PrefixByteAccount)
	account, accountID := newKey(nkeys.PrefixByteAccount)
	claims := jwt.NewAccountClaims(accountID)
	claims.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: 256 << 20, Streams: -1, Consumer: -1}

	c.data["secret/nats-users"] = map[string]string{}
	for _, service := range services {
		user, userID := newKey(nkeys.PrefixByteUser)
		seed, err := user.Seed()
		must(t, err)
		file, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
		must(t, err)
		c.data["secret/nats-users"][service+".creds"] = string(file)
	}

	dir, address := t.TempDir(), proc.Addresses(t, 1)[0]
	for name, content := range map[string]string{
		"ca.crt":  c.value("secret/authority", "ca.crt"),
		"tls.crt": c.value("secret/server", "tls.crt"),
		"tls.key": c.value("secret/server", "tls.key"),
		"nats.conf": fmt.Sprintf(`
			listen: %q
			jetstream { store_dir: "%[2]s" }
			tls { ca_file: "%[2]s/ca.crt", cert_file: "%[2]s/tls.crt", key_file: "%[2]s/tls.key", verify: true }
			operator: %q
			system_account: %q
			resolver: MEMORY
			resolver_preload { %[4]s: %q, %s: %q }`,
			address, dir, sign(jwt.NewOperatorClaims(operatorID), operator),
			systemID, sign(jwt.NewAccountClaims(systemID), operator), accountID, sign(claims, operator)),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	proc.Start(t, []string{}, binaries.Path(t, "nats-server"), "--config", filepath.Join(dir, "nats.conf"))
	return address
}
