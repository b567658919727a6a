// Package fleet starts the built services on loopback, with real NATS servers, for a test.
package fleet

import (
	"bufio"
	"cmp"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"baleen/internal/client"
	"baleen/internal/testkit/binaries"
	"baleen/internal/testkit/proc"
	"baleen/internal/testkit/s3test"
)

// Config is the shape of a fleet. A count of 0 means 1.
type Config struct {
	NATSNodes, Frontiers, Workers, ScanPools int
	// S3 is the store, reached through Fleet.StoreLink. Without it the store is the folder Fleet.StoreDir.
	S3 *s3test.Server
	// Env is added to every service's environment, in which 127.0.0.1 is open and no rate limits apply.
	Env []string
}

// Service is a running process of the fleet.
type Service struct {
	*proc.Process
	// URL is its HTTP address.
	URL string
}

// Fleet is a running fleet.
type Fleet struct {
	NATS                          []*proc.Process
	NATSURL                       string
	NATSDirs                      []string
	Frontiers, Workers, ScanPools []*Service
	StoreDir                      string
	StoreLink                     *Link

	t testing.TB
}

// Start returns when every service is ready and a frontier leads.
func Start(t testing.TB, cfg Config) *Fleet {
	t.Helper()
	f := &Fleet{t: t}
	nodes := cmp.Or(cfg.NATSNodes, 1)
	f.startNATS(nodes)

	env := append([]string{
		"BALEEN_NATS_URL=" + f.NATSURL, "BALEEN_NATS_REPLICAS=" + strconv.Itoa(nodes),
		"BALEEN_ALLOW_CIDRS=127.0.0.1/32", "BALEEN_HOST_RPS=0", "BALEEN_SEAL_KEY=" + strings.Repeat("test-key", 4),
		"BALEEN_SCANNER_TIMEOUT=1m", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
	}, cfg.Env...)
	start := func(name string, count int, more ...string) (services []*Service) {
		for _, address := range proc.Addresses(t, cmp.Or(count, 1)) {
			own := slices.Concat(env, more, []string{"BALEEN_LISTEN=" + address})
			services = append(services, &Service{proc.Start(t, own, binaries.Path(t, name)), "http://" + address})
		}
		return services
	}
	f.Frontiers = start("frontier", cfg.Frontiers, f.storeEnv(cfg.S3)...)
	f.Workers = start("worker", cfg.Workers)
	f.ScanPools = start("scanpool", cfg.ScanPools)
	for _, service := range f.Services() {
		f.AwaitReady(service)
	}
	proc.Await(t, "a leader", func() bool { return f.Leader() != nil })
	return f
}

func (f *Fleet) startNATS(nodes int) {
	clients := proc.Addresses(f.t, nodes)
	routes := proc.Addresses(f.t, nodes)
	f.NATSURL = "nats://" + strings.Join(clients, ",nats://")
	for i, address := range clients {
		host, port, _ := net.SplitHostPort(address)
		dir := f.t.TempDir()
		argv := []string{
			binaries.Path(f.t, "nats-server"), "-a", host, "-p", port, "-js", "-sd", dir, "-n", "n" + strconv.Itoa(i),
		}
		if len(clients) > 1 {
			argv = append(argv, "-cluster_name", "test", "-cluster", "nats://"+routes[i],
				"-routes", "nats://"+strings.Join(routes, ",nats://"))
		}
		f.NATS = append(f.NATS, proc.Start(f.t, []string{}, argv...))
		f.NATSDirs = append(f.NATSDirs, dir)
	}
}

func (f *Fleet) storeEnv(s3 *s3test.Server) []string {
	if s3 == nil {
		f.StoreDir = f.t.TempDir()
		return []string{"BALEEN_STORE_DIR=" + f.StoreDir}
	}
	f.StoreLink = newLink(f.t, strings.TrimPrefix(s3.Endpoint, "http://"))
	return []string{
		"BALEEN_S3_ENDPOINT=http://" + f.StoreLink.Address(),
		"AWS_ACCESS_KEY_ID=" + s3.AccessKey, "AWS_SECRET_ACCESS_KEY=" + s3.SecretKey,
	}
}

// Services returns the frontiers, workers and scan pools.
func (f *Fleet) Services() []*Service { return slices.Concat(f.Frontiers, f.Workers, f.ScanPools) }

// AwaitReady waits for a service's readiness check to pass.
func (f *Fleet) AwaitReady(s *Service) {
	proc.Await(f.t, s.URL+" to be ready", func() bool {
		select {
		case <-s.Exited():
			f.t.Fatalf("the service at %s has exited", s.URL)
		default:
		}
		response, err := probe(s.URL + "/readyz")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
}

func probe(url string) (*http.Response, error) {
	return (&http.Client{Timeout: 2 * time.Second}).Get(url)
}

// Leader returns a frontier that holds the lease, or nil.
func (f *Fleet) Leader() *Service {
	for _, frontier := range f.Frontiers {
		if frontier.Metric("baleen_frontier_leading") == 1 {
			return frontier
		}
	}
	return nil
}

// Client returns a client of a frontier's API.
func (f *Fleet) Client(frontier *Service) *client.Client {
	c, err := client.New(frontier.URL, "")
	if err != nil {
		f.t.Fatal(err)
	}
	return c
}

// Metric sums the series whose name and labels start with a prefix. It is 0 for a service that does not answer.
func (s *Service) Metric(prefix string) (sum float64) {
	response, err := probe(s.URL + "/metrics")
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if line := lines.Text(); strings.HasPrefix(line, prefix) {
			value, _ := strconv.ParseFloat(line[strings.LastIndexByte(line, ' ')+1:], 64)
			sum += value
		}
	}
	return sum
}
