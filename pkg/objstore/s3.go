package objstore

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
	"golang.org/x/sync/semaphore"

	"baleen/pkg/objstore/internal/names"
)

const (
	defaultPrefix  = "baleen"
	defaultRegion  = "us-east-1"
	defaultTimeout = 30 * time.Second

	requestAttempts = 4
	idleConnections = maxExtraWriters

	// In a shared bucket, an object under this prefix says that a Bucket was created.
	markerPrefix = ".baleen-buckets/"
)

// S3Config says where an S3 store is and how it is laid out.
type S3Config struct {
	// Endpoint is an http or https URL without a path.
	Endpoint string
	// Region defaults to the one in an Amazon endpoint's name, which it may not contradict, or else to DefaultRegion.
	Region string
	// DefaultRegion defaults to us-east-1.
	DefaultRegion string
	// Prefix starts each bucket's name: <Prefix>-<Tenant>-<Run> and <Prefix>-system. It defaults to baleen.
	// A tenant's collections are under <Collection>/ in <Prefix>-<Tenant>-collections.
	Prefix string
	// SingleBucket, if set, holds everything instead, under <Tenant>/<Run>/, <Tenant>/collections/<Collection>/
	// and .baleen/.
	SingleBucket string
	// CAFile holds PEM certificates to trust beside the system's.
	CAFile      string
	Credentials *credentials.Credentials
	// Timeout bounds a request with its retries, and a stall in a download. It defaults to 30 s.
	Timeout time.Duration
	// SkipProbe makes OpenS3 send no request. It is for a caller that does not rely on Add to exclude other writers,
	// and does not call Replace.
	SkipProbe bool
}

type s3Store struct {
	client    minio.Core
	transport *http.Transport
	config    S3Config
	// bareETags says that the server wants the ETag in If-Match without its quotes. Only the probe sets it.
	bareETags bool
	// extraWriters is explained at takeWriters.
	extraWriters *semaphore.Weighted
}

// OpenS3 connects to an S3 server, creates the system bucket (or the single one) if it is
// absent, and refuses a server on which two conditional writes of one key can both succeed.
func OpenS3(ctx context.Context, config S3Config) (Store, error) {
	s, err := newS3Store(config)
	if err != nil {
		return nil, err
	}
	if config.SkipProbe {
		return s, nil
	}
	if err := s.probe(ctx); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("S3 store at %s: %w", s.client.EndpointURL(), err)
	}
	return s, nil
}

func newS3Store(config S3Config) (*s3Store, error) {
	endpoint, err := parseEndpoint(config.Endpoint)
	if err != nil {
		return nil, err
	}
	config.Prefix = cmp.Or(config.Prefix, defaultPrefix)
	named := s3utils.GetRegionFromURL(*endpoint)
	config.Region = cmp.Or(config.Region, named, config.DefaultRegion, defaultRegion)
	if named != "" && named != config.Region { // the client would go to the other region's endpoint without a word
		return nil, fmt.Errorf("the S3 endpoint is in %s, but the region is set to %s", named, config.Region)
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	if !names.IsLabel(config.Prefix, names.MaxPrefix) || config.Prefix[0] == '-' {
		return nil, fmt.Errorf("%w: the bucket prefix is 1 to %d of a-z, 0-9 and -, and does not start with -",
			ErrInvalidName, names.MaxPrefix)
	}
	if config.SingleBucket != "" {
		if err := s3utils.CheckValidBucketNameStrict(config.SingleBucket); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalidName, err)
		}
	}
	secure := endpoint.Scheme == "https"
	transport, err := newTransport(secure, config.CAFile)
	if err != nil {
		return nil, err
	}
	client, err := minio.NewCore(endpoint.Host, &minio.Options{
		Creds:      config.Credentials,
		Secure:     secure,
		Region:     config.Region,
		Transport:  transport,
		MaxRetries: requestAttempts,
	})
	if err != nil {
		return nil, fmt.Errorf("S3 endpoint: %w", err)
	}
	return &s3Store{
		client: *client, transport: transport, config: config, extraWriters: semaphore.NewWeighted(maxExtraWriters),
	}, nil
}

// parseEndpoint does not quote a bad endpoint, which may hold a password.
func parseEndpoint(endpoint string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(endpoint))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return nil, errors.New("the S3 endpoint must be a URL such as https://s3.example.com")
	}
	if u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		return nil, errors.New("the S3 endpoint must have only a scheme, a host and a port")
	}
	return u, nil
}

func newTransport(secure bool, caFile string) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.MaxIdleConns = idleConnections
	transport.MaxIdleConnsPerHost = idleConnections
	transport.WriteBufferSize = 64 << 10 // most pages then leave in one write, with their headers
	if caFile == "" {
		return transport, nil
	}
	if !secure {
		return nil, errors.New("an S3 CA file is set, but the endpoint is not https")
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("S3 CA file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("reading the system's certificates: %w", err)
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("S3 CA file %s holds no PEM certificate", caFile)
	}
	transport.TLSClientConfig.RootCAs = roots
	return transport, nil
}

func (s *s3Store) Close() error {
	s.transport.CloseIdleConnections()
	return nil
}

func (s *s3Store) Bucket(name Name) Bucket {
	if err := name.check(); err != nil {
		return invalidBucket{err}
	}
	return s.bucket(name)
}

func (s *s3Store) bucket(name Name) s3Bucket {
	b := s3Bucket{store: s, name: s.config.SingleBucket}
	switch {
	case b.name != "" && name.isSystem():
		b.prefix = systemFolder + "/"
		b.marker = markerPrefix + "system"
	case b.name != "" && name.isCollection():
		b.prefix = name.Tenant + "/" + collectionsFolder + "/" + name.Collection + "/"
		b.marker = markerPrefix + name.Tenant + "." + collectionsFolder + "." + name.Collection
	case name.isCollection():
		b.name = s.config.Prefix + "-" + name.Tenant + "-" + collectionsFolder
		b.prefix = name.Collection + "/"
		b.marker = markerPrefix + name.Collection
	case b.name != "":
		b.prefix = name.Tenant + "/" + name.Run + "/"
		b.marker = markerPrefix + name.Tenant + "." + name.Run
	case name.isSystem():
		b.name = s.config.Prefix + "-system"
	default:
		b.name = s.config.Prefix + "-" + name.Tenant + "-" + name.Run
	}
	return b
}

// request runs one request within the time limit.
func (s *s3Store) request(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.config.Timeout, errNoAnswer)
	defer cancel()
	return translate(ctx, do(ctx))
}

// withStallTimer returns a context that ends when the timer fires, for a download or a listing of any length.
// The caller runs the timer only while it waits for the server.
func (s *s3Store) withStallTimer(ctx context.Context) (context.Context, *time.Timer, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(s.config.Timeout, func() { cancel(errNoAnswer) })
	return ctx, timer, func() {
		timer.Stop()
		cancel(nil)
	}
}
