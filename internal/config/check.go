package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"baleen/pkg/guard"
)

const minSealKey = 32

// problems collects what is wrong with the settings.
type problems []error

// need adds a problem unless ok. The message starts with a variable's name, less the prefix.
func (p *problems) need(ok bool, message string) {
	if !ok {
		*p = append(*p, errors.New(Prefix+message))
	}
}

func (s *Settings) check() error {
	var p problems
	_, _, listenErr := net.SplitHostPort(s.General.Listen)
	p.need(s.General.Listen == "" || listenErr == nil, "LISTEN must be host:port")
	p.need(slices.Contains([]string{"", "debug", "info", "warn", "error"}, strings.ToLower(s.General.LogLevel)),
		"LOG_LEVEL must be debug, info, warn or error")
	p.need(s.General.SealKey == "" || len(s.General.SealKey) >= minSealKey, "SEAL_KEY must have at least 32 characters")
	p.need(s.General.MaxSecurityText > 0 && s.General.MaxSecurityText <= 256<<20,
		"MAX_SECURITY_TEXT must be more than 0 and at most 256MiB")

	p.need(s.NATS.Replicas >= 1 && s.NATS.Replicas <= 5, "NATS_REPLICAS must be from 1 to 5")
	p.need((s.NATS.CertFile == "") == (s.NATS.KeyFile == ""), "NATS_CERT_FILE and BALEEN_NATS_KEY_FILE go together")
	p.need(s.Store.Dir == "" || s.Store.Endpoint == "",
		"STORE_DIR and BALEEN_S3_ENDPOINT each choose a store: set only one")
	p.need(s.Store.Endpoint == "" || IsPlainHTTP(s.Store.Endpoint),
		"S3_ENDPOINT must be an http or https URL with no user or password")
	p.need(s.Store.Bucket == "" || s.Store.Endpoint != "", "S3_BUCKET needs BALEEN_S3_ENDPOINT")

	p.need(s.Frontier.HostConcurrency >= 1, "HOST_CONCURRENCY must be 1 or more")
	p.need(s.Frontier.HostRPS == 0 || s.Frontier.HostRPS >= 0.001, "HOST_RPS must be 0, or at least 0.001")
	p.need(s.Frontier.RetryDelay > 0, "RETRY_DELAY must be more than 0")
	p.need(s.Frontier.MaxRuns >= 1, "MAX_RUNS must be 1 or more")
	p.need(s.Frontier.URLMemory >= 16<<20, "URL_MEMORY must be at least 16MiB")
	actions := []string{"block", "warn", "allow"}
	p.need(slices.Contains(actions, s.Policy.Medium), "INJECTION_MEDIUM must be block, warn or allow")
	p.need(slices.Contains(actions, s.Policy.Low), "INJECTION_LOW must be block, warn or allow")
	p.need(slices.Contains([]string{"withhold", "store", "quarantine"}, s.Policy.WarnHandling),
		"WARN_HANDLING must be withhold, store or quarantine")

	w := s.Worker
	p.need(w.Slots >= 1, "WORKER_SLOTS must be 1 or more")
	p.need(w.MaxPageBytes > 0, "MAX_PAGE_BYTES must be more than 0")
	p.need(w.BytesInFlight >= w.MaxPageBytes, "BYTES_IN_FLIGHT must be at least BALEEN_MAX_PAGE_BYTES")
	p.need(w.ConnectTimeout > 0, "CONNECT_TIMEOUT must be more than 0")
	p.need(w.RequestTimeout > 0, "REQUEST_TIMEOUT must be more than 0")
	p.need(w.MaxRedirects >= 0, "MAX_REDIRECTS must be 0 or more")
	p.need(w.MaxLinks >= 1, "MAX_LINKS must be 1 or more")
	p.need(httpguts.ValidHeaderFieldValue(w.UserAgent), "USER_AGENT must be a valid header value")
	p.need(w.ResolverURL == "" || IsPlainHTTP(w.ResolverURL),
		"RESOLVER_URL must be an http or https URL with no user or password")

	d := s.Documents
	p.need(d.MaxBytes > 0 && d.MaxBytes <= 1000<<20, "MAX_DOCUMENT_BYTES must be more than 0 and at most 1000MiB")
	p.need(d.MaxPages >= 1, "MAX_DOCUMENT_PAGES must be 1 or more")
	p.need(d.Processes >= 1, "CONVERTER_PROCESSES must be 1 or more")
	p.need(d.Timeout > 0, "CONVERTER_TIMEOUT must be more than 0")
	p.need(d.Memory > d.MaxBytes, "CONVERTER_MEMORY must be more than BALEEN_MAX_DOCUMENT_BYTES")

	p.need(len(s.ScanPool.Scanners) > 0, "SCANNER must name a scanner")
	p.need(s.ScanPool.Timeout > 0, "SCANNER_TIMEOUT must be more than 0")
	p.need(s.ScanPool.Processes >= 0, "SCANNER_PROCESSES must be 0 or more")

	checkGuard := func(name string, cfg guard.Config) {
		entries := slices.Concat(cfg.AllowCIDRs, cfg.BlockHosts, cfg.BlockCIDRs, cfg.OwnServices)
		if strings.ContainsAny(strings.Join(entries, ""), "@?") { // the guard's error would quote it
			p.need(false, name+" must list hosts or ranges, with no user, password or query")
			return
		}
		_, err := guard.New(cfg)
		p.need(err == nil, fmt.Sprint(name, ": ", err))
	}
	checkGuard("ALLOW_CIDRS", guard.Config{AllowCIDRs: s.Guard.AllowCIDRs})
	checkGuard("BLOCK_HOSTS", guard.Config{BlockHosts: s.Guard.BlockHosts})
	checkGuard("BLOCK_CIDRS", guard.Config{BlockCIDRs: s.Guard.BlockCIDRs})
	checkGuard("OWN_SERVICES", guard.Config{OwnServices: s.Guard.OwnServices})

	s.checkCredentials(&p)
	s.Proxy.check(&p)
	s.Browser.check(&p)
	s.API.check(&p)
	return errors.Join(p...)
}

// IsPlainHTTP is the check for an address that the operator sets: it may be private, but holds no credentials.
func IsPlainHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil
}
