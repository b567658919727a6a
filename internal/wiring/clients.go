package wiring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/nats-io/nats.go"

	"baleen/internal/bus"
	"baleen/internal/config"
	"baleen/pkg/guard"
	"baleen/pkg/objstore"
)

// Connect reaches the operator's NATS as one of the services.
func (e *Env) Connect(service string) (*bus.Conn, error) {
	n := e.NATS
	if n.URL == "" {
		return nil, BadSettings(errors.New("set BALEEN_NATS_URL to the fleet's NATS servers, or use `baleen serve` to run all in one process"))
	}
	options := []nats.Option{nats.UserInfo(n.User, n.Password)}
	if n.CredsFile != "" {
		options = append(options, nats.UserCredentials(n.CredsFile))
	}
	if n.CAFile != "" {
		options = append(options, nats.RootCAs(n.CAFile))
	}
	if n.CertFile != "" {
		options = append(options, nats.ClientCert(n.CertFile, n.KeyFile))
	}
	conn, err := bus.Connect(bus.Config{URL: n.URL, Service: service, Replicas: n.Replicas, Options: options}, e.Log)
	if err != nil { // a server that is away is waited for, so this is a URL or a file
		return nil, BadSettings(err)
	}
	return conn, nil
}

// OpenStore returns the store that the settings choose.
func (e *Env) OpenStore(ctx context.Context) (objstore.Store, error) {
	s := e.Store
	switch {
	case s.Dir != "":
		store, err := objstore.OpenDir(s.Dir)
		if err != nil {
			return nil, BadSettings(err)
		}
		return store, nil
	case s.Endpoint == "":
		return nil, BadSettings(errors.New("set BALEEN_S3_ENDPOINT or BALEEN_STORE_DIR"))
	}
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	// With a token file this provider asks STS; without one it would ask the metadata address.
	if s.InstanceRole || os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "" {
		providers = append(providers, &credentials.IAM{})
	}
	return objstore.OpenS3(ctx, objstore.S3Config{
		Endpoint: s.Endpoint, Region: s.Region, Prefix: s.Prefix, SingleBucket: s.Bucket, CAFile: s.CAFile,
		Credentials: credentials.NewChainCredentials(providers),
	})
}

// NewGuard returns the URL guard, with every service of the fleet that the settings name closed.
func (e *Env) NewGuard() (*guard.Guard, error) {
	own := slices.Clone(e.Guard.OwnServices)
	if e.General.Listen != "" {
		own = append(own, e.General.Listen)
	}
	if e.NATS.URL != "" { // a frontier may be on this machine, where it needs no token
		own = append(own, config.DefaultListen)
	}
	for _, address := range append(strings.Split(e.NATS.URL, ","), e.Store.Endpoint, e.Worker.ResolverURL) {
		if address = strings.TrimSpace(address); address != "" && !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			port := cmp.Or(u.Port(), map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}[u.Scheme], "4222")
			own = append(own, net.JoinHostPort(u.Hostname(), port))
		}
	}
	g, err := guard.New(guard.Config{
		AllowCIDRs: e.Guard.AllowCIDRs, BlockCIDRs: e.Guard.BlockCIDRs, BlockHosts: e.Guard.BlockHosts, OwnServices: own,
	})
	if err != nil {
		return nil, BadSettings(fmt.Errorf("the URL guard: %w", err))
	}
	return g, nil
}
