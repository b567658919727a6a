package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
	"golang.org/x/net/http/httpguts"

	"baleen/pkg/guard"
	"baleen/pkg/verdict"
)

// Prefix starts the name of every variable.
const Prefix = "BALEEN_"

// DefaultListen is where a frontier serves its API unless BALEEN_LISTEN says otherwise.
const DefaultListen = "127.0.0.1:8787"

const minSealKey = 32

// Load reads the settings from NAME=value pairs. Its error names each variable that is wrong.
func Load(environ []string) (*Settings, error) {
	values := env.ToMap(environ)
	for name, value := range values {
		// A value from a file or a Secret often ends in a newline.
		values[name] = strings.TrimSpace(value)
	}
	s := new(Settings)
	if env.ParseWithOptions(s, env.Options{Prefix: Prefix, Environment: values}) != nil {
		return nil, unparsable(values)
	}
	for _, setting := range s.List() {
		if list, ok := setting.field.Addr().Interface().(*[]string); ok {
			*list = tidy(*list)
		}
	}
	s.Worker.UserAgent = cmp.Or(s.Worker.UserAgent, "Baleen/"+Version)
	s.Store.Region = cmp.Or(s.Store.Region, values["AWS_REGION"], values["AWS_DEFAULT_REGION"])
	return s, s.check()
}

// unparsable finds the variables at fault by trying each alone: the library's error names only a struct field.
func unparsable(values map[string]string) (err error) {
	for _, setting := range new(Settings).List() {
		alone := env.Options{Prefix: Prefix, Environment: map[string]string{setting.Name: values[setting.Name]}}
		if env.ParseWithOptions(new(Settings), alone) != nil {
			err = errors.Join(err, fmt.Errorf("%s must be %s", setting.Name, form(setting.field.Type())))
		}
	}
	return err
}

func form(t reflect.Type) string {
	switch t.Name() {
	case "Duration":
		return "a duration such as 500ms, 20s or 1h"
	case "Size":
		return "a size such as 500kB or 10MiB"
	case "bool":
		return "true or false"
	default:
		return "a number"
	}
}

func tidy(list []string) []string {
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}

func (s *Settings) check() (err error) {
	need := func(holds bool, complaint string) {
		if !holds {
			err = errors.Join(err, errors.New(Prefix+complaint))
		}
	}
	_, _, listenErr := net.SplitHostPort(s.General.Listen)
	need(s.General.Listen == "" || listenErr == nil, "LISTEN must be host:port")
	need(slices.Contains([]string{"", "debug", "info", "warn", "error"}, strings.ToLower(s.General.LogLevel)), "LOG_LEVEL must be debug, info, warn or error")
	need(s.General.SealKey == "" || len(s.General.SealKey) >= minSealKey, "SEAL_KEY must have at least 32 characters")
	need(s.General.MaxSecurityText > 0 && s.General.MaxSecurityText <= 256<<20, "MAX_SECURITY_TEXT must be more than 0 and at most 256MiB")

	need(s.NATS.Replicas >= 1 && s.NATS.Replicas <= 5, "NATS_REPLICAS must be from 1 to 5")
	need((s.NATS.CertFile == "") == (s.NATS.KeyFile == ""), "NATS_CERT_FILE and BALEEN_NATS_KEY_FILE go together")
	need(s.Store.Dir == "" || s.Store.Endpoint == "", "STORE_DIR and BALEEN_S3_ENDPOINT each choose a store: set only one")
	need(s.Store.Endpoint == "" || IsPlainHTTP(s.Store.Endpoint), "S3_ENDPOINT must be an http or https URL with no user or password")
	need(s.Store.Bucket == "" || s.Store.Endpoint != "", "S3_BUCKET needs BALEEN_S3_ENDPOINT")

	need(s.Frontier.HostConcurrency >= 1, "HOST_CONCURRENCY must be 1 or more")
	need(s.Frontier.HostRPS == 0 || s.Frontier.HostRPS >= 0.001, "HOST_RPS must be 0, or at least 0.001")
	need(s.Frontier.RetryDelay > 0, "RETRY_DELAY must be more than 0")
	need(s.Frontier.MaxRuns >= 1, "MAX_RUNS must be 1 or more")
	actions := []string{"block", "warn", "allow"}
	need(slices.Contains(actions, s.Policy.Medium), "INJECTION_MEDIUM must be block, warn or allow")
	need(slices.Contains(actions, s.Policy.Low), "INJECTION_LOW must be block, warn or allow")
	need(s.Policy.WarnHandling == "store" || s.Policy.WarnHandling == "quarantine", "WARN_HANDLING must be store or quarantine")

	w := s.Worker
	need(w.Slots >= 1, "WORKER_SLOTS must be 1 or more")
	need(w.MaxPageBytes > 0, "MAX_PAGE_BYTES must be more than 0")
	need(w.BytesInFlight >= w.MaxPageBytes, "BYTES_IN_FLIGHT must be at least BALEEN_MAX_PAGE_BYTES")
	need(w.ConnectTimeout > 0, "CONNECT_TIMEOUT must be more than 0")
	need(w.RequestTimeout > 0, "REQUEST_TIMEOUT must be more than 0")
	need(w.MaxRedirects >= 0, "MAX_REDIRECTS must be 0 or more")
	need(w.MaxLinks >= 1, "MAX_LINKS must be 1 or more")
	need(httpguts.ValidHeaderFieldValue(w.UserAgent), "USER_AGENT must be a valid header value")
	need(w.ResolverURL == "" || IsPlainHTTP(w.ResolverURL), "RESOLVER_URL must be an http or https URL with no user or password")

	need(len(s.ScanPool.Scanners) > 0, "SCANNER must name a scanner")
	need(s.ScanPool.Timeout > 0, "SCANNER_TIMEOUT must be more than 0")
	need(s.ScanPool.Processes >= 0, "SCANNER_PROCESSES must be 0 or more")

	for _, part := range []struct {
		name string
		cfg  guard.Config
	}{
		{"ALLOW_CIDRS", guard.Config{AllowCIDRs: s.Guard.AllowCIDRs}}, {"BLOCK_HOSTS", guard.Config{BlockHosts: s.Guard.BlockHosts}},
		{"BLOCK_CIDRS", guard.Config{BlockCIDRs: s.Guard.BlockCIDRs}}, {"OWN_SERVICES", guard.Config{OwnServices: s.Guard.OwnServices}},
	} {
		_, guardErr := guard.New(part.cfg)
		need(guardErr == nil, fmt.Sprint(part.name, ": ", guardErr))
	}
	return errors.Join(err, s.API.check())
}

// IsPlainHTTP is the check for an address that the operator sets: it may be private, but holds no credentials.
func IsPlainHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil
}

// Verdict returns the policy in the form that jobs carry.
func (p Policy) Verdict() verdict.Policy {
	policy := verdict.DefaultPolicy()
	policy.Medium, policy.Low, policy.WarnHandling = verdict.Action(p.Medium), verdict.Action(p.Low), p.WarnHandling
	return policy
}
