package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"baleen/internal/run"
)

const (
	minSessionSecret = 32
	// MinWebhookSecret is the least length of a secret that signs webhooks.
	MinWebhookSecret = 16
)

// API holds the settings of the frontier's HTTP interface.
type API struct {
	Token          string   `env:"API_TOKEN" secret:"true" doc:"The operator's admin token. It acts for the default tenant, or the one in X-Tenant. Without a token or OIDC, only a loopback address is served."`
	ViewerToken    string   `env:"VIEWER_TOKEN" secret:"true" doc:"A token that may only read the default tenant's runs."`
	ReviewerToken  string   `env:"REVIEWER_TOKEN" secret:"true" doc:"A token for a person, who may read the default tenant's runs, see their flagged text and allow it. Never give it to an agent."`
	TenantTokens   []string `env:"TENANT_TOKENS" secret:"true" doc:"Tokens that are bound to a tenant, each as tenant:role:token, where the role is admin, viewer or reviewer."`
	AllowAnonymous bool     `env:"ALLOW_ANONYMOUS" envDefault:"false" doc:"Serve any address without a token, with every caller as the operator. Only behind a gateway that authenticates."`

	OIDCIssuer        string `env:"OIDC_ISSUER" doc:"The OpenID Connect provider that people sign in with."`
	OIDCClientID      string `env:"OIDC_CLIENT_ID" doc:"The client's id at the provider."`
	OIDCClientSecret  string `env:"OIDC_CLIENT_SECRET" secret:"true" doc:"The client's secret."`
	OIDCRedirectURL   string `env:"OIDC_REDIRECT_URL" doc:"The address of /auth/callback as browsers reach it."`
	OIDCScopes        string `env:"OIDC_SCOPES" doc:"Scopes to ask for besides openid, email and profile, separated by spaces."`
	OIDCRoleClaim     string `env:"OIDC_ROLE_CLAIM" doc:"The claim that holds a person's roles or groups. Defaults to groups. Dots lead into nested objects."`
	OIDCAdminValue    string `env:"OIDC_ADMIN_VALUE" doc:"The value of the role claim that makes an admin. Unset, nobody who signs in is one."`
	OIDCReviewerValue string `env:"OIDC_REVIEWER_VALUE" doc:"The value of the role claim that makes a reviewer. Unset, nobody who signs in is one."`
	OIDCViewerValue   string `env:"OIDC_VIEWER_VALUE" doc:"The value of the role claim that makes a viewer, or * for all whom the provider lets in. Unset, nobody who signs in is one."`
	OIDCTenantClaim   string `env:"OIDC_TENANT_CLAIM" doc:"The claim that names a person's tenant. Unset, all belong to the default tenant."`
	SessionSecret     string `env:"SESSION_SECRET" secret:"true" doc:"At least 32 random characters that sign cookies, the same on all replicas. OIDC needs it."`

	RateLimit       int           `env:"RATE_LIMIT" envDefault:"12000" doc:"Requests a minute from one client to one replica. 0 is no limit."`
	SubmitRateLimit int           `env:"SUBMIT_RATE_LIMIT" envDefault:"120" doc:"Crawls a minute that one client may submit to one replica. 0 is no limit."`
	MaxOpens        int           `env:"MAX_OPENS" envDefault:"12" doc:"Single pages that one client may have under way at one replica. Further ones wait. Raise it as workers are added; 0 is no limit."`
	MaxBody         run.Size      `env:"MAX_BODY" envDefault:"2MiB" doc:"The largest request body."`
	MaxRunPages     int           `env:"MAX_RUN_PAGES" envDefault:"1000000" doc:"The highest maxPages that a caller may ask for. 0 is no ceiling."`
	MaxRunBytes     run.Size      `env:"MAX_RUN_BYTES" doc:"The highest maxBytes that a caller may ask for, and that of a run which asks for none."`
	MaxRunDuration  run.Duration  `env:"MAX_RUN_DURATION" doc:"The highest maxDuration that a caller may ask for, and that of a run which asks for none."`
	SearchCache     run.Size      `env:"SEARCH_CACHE" envDefault:"256MiB" doc:"The memory for search indexes, on each replica and in baleen mcp. Pages that do not fit are read again for each query."`
	TrustedProxies  []string      `env:"TRUSTED_PROXIES" doc:"Addresses or ranges of proxies whose X-Forwarded-For and X-Request-Id are believed."`
	CORSOrigins     []string      `env:"CORS_ORIGINS" doc:"Origins whose scripts may call the API, such as https://app.example.com."`
	ShutdownDelay   time.Duration `env:"SHUTDOWN_DELAY" envDefault:"0s" doc:"How long a frontier goes on serving after SIGTERM while /readyz fails, for a load balancer to notice."`

	CollectionsFile string `env:"COLLECTIONS_FILE" doc:"A YAML file of the default tenant's collections, which the frontier sets up when it starts."`

	WebhookURL    string `env:"WEBHOOK_URL" secret:"true" doc:"An address that is told of the end of every crawl. It may be private."`
	WebhookSecret string `env:"WEBHOOK_SECRET" secret:"true" doc:"At least 16 characters that sign outbound webhooks."`
	InboundSecret string `env:"INBOUND_WEBHOOK_SECRET" secret:"true" doc:"At least 16 characters that sign calls under /v1/webhooks. Unset, those routes are closed."`
	InboundTenant string `env:"INBOUND_WEBHOOK_TENANT" envDefault:"default" doc:"The tenant of runs that the inbound webhook starts."`
}

// TenantToken is one entry of BALEEN_TENANT_TOKENS.
type TenantToken struct{ Tenant, Role, Token string }

// Tenants returns the entries of BALEEN_TENANT_TOKENS.
func (a API) Tenants() (tokens []TenantToken) {
	for _, entry := range a.TenantTokens {
		parts := append(strings.SplitN(entry, ":", 3), "", "")
		tokens = append(tokens, TenantToken{
			Tenant: strings.TrimSpace(parts[0]), Role: strings.TrimSpace(parts[1]), Token: strings.TrimSpace(parts[2]),
		})
	}
	return tokens
}

// Tokens returns every token that is set.
func (a API) Tokens() []string {
	tokens := []string{a.Token, a.ViewerToken, a.ReviewerToken}
	for _, t := range a.Tenants() {
		tokens = append(tokens, t.Token)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return token == "" })
}

// Authenticates says whether callers must show who they are.
func (a API) Authenticates() bool { return len(a.Tokens()) > 0 || a.OIDCIssuer != "" }

// Proxies returns the ranges of BALEEN_TRUSTED_PROXIES. One that cannot be read is the zero Prefix.
func (a API) Proxies() (ranges []netip.Prefix) {
	for _, entry := range a.TrustedProxies {
		prefix, _ := netip.ParsePrefix(entry)
		if addr, err := netip.ParseAddr(entry); err == nil {
			prefix = netip.PrefixFrom(addr, addr.BitLen())
		}
		ranges = append(ranges, prefix)
	}
	return ranges
}

// Origins returns BALEEN_CORS_ORIGINS as browsers spell them. One that is no origin is empty.
func (a API) Origins() (origins []string) {
	for _, entry := range a.CORSOrigins {
		origin := strings.TrimSuffix(strings.ToLower(entry), "/")
		u, err := url.Parse(origin)
		if err != nil || !IsPlainHTTP(origin) || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*") {
			origin = ""
		}
		origins = append(origins, origin)
	}
	return origins
}

func (a API) check(p *problems) {
	for _, t := range a.Tenants() {
		p.need(run.ValidTenant(t.Tenant) && slices.Contains([]string{"admin", "viewer", "reviewer"}, t.Role) && t.Token != "",
			"TENANT_TOKENS must list tenant:admin:token, tenant:viewer:token or tenant:reviewer:token, where "+run.TenantRule)
	}
	tokens := a.Tokens()
	p.need(len(slices.Compact(slices.Sorted(slices.Values(tokens)))) == len(tokens),
		"API_TOKEN, BALEEN_VIEWER_TOKEN, BALEEN_REVIEWER_TOKEN and BALEEN_TENANT_TOKENS must all differ")
	p.need(!a.AllowAnonymous || !a.Authenticates(), "ALLOW_ANONYMOUS makes tokens and OIDC pointless: set only one")

	anyOIDC := cmp.Or(a.OIDCIssuer, a.OIDCClientID, a.OIDCClientSecret, a.OIDCRedirectURL, a.OIDCScopes,
		a.OIDCRoleClaim, a.OIDCAdminValue, a.OIDCViewerValue, a.OIDCReviewerValue, a.OIDCTenantClaim)
	if anyOIDC != "" {
		p.need(IsPlainHTTP(a.OIDCIssuer), "OIDC_ISSUER must be the provider's URL, as OIDC is partly set")
		p.need(a.OIDCClientID != "", "OIDC_CLIENT_ID is needed, as OIDC is partly set")
		p.need(a.OIDCClientSecret != "", "OIDC_CLIENT_SECRET is needed, as OIDC is partly set")
		p.need(IsPlainHTTP(a.OIDCRedirectURL) && strings.HasSuffix(a.OIDCRedirectURL, "/auth/callback"),
			"OIDC_REDIRECT_URL must be a URL that ends in /auth/callback, as OIDC is partly set")
		p.need(a.SessionSecret != "", "SESSION_SECRET is needed, as OIDC is partly set")
		p.need(a.OIDCAdminValue+a.OIDCViewerValue+a.OIDCReviewerValue != "",
			"OIDC_ADMIN_VALUE or BALEEN_OIDC_VIEWER_VALUE must say who may sign in; "+
				"a viewer value of * admits all whom the provider lets in")
	}
	p.need(a.SessionSecret == "" || len(a.SessionSecret) >= minSessionSecret,
		"SESSION_SECRET must have at least 32 characters")

	p.need(a.RateLimit >= 0, "RATE_LIMIT must be 0 or more")
	p.need(a.SubmitRateLimit >= 0, "SUBMIT_RATE_LIMIT must be 0 or more")
	p.need(a.MaxOpens >= 0, "MAX_OPENS must be 0 or more")
	p.need(a.MaxBody >= 1<<10 && a.MaxBody <= 16<<20, "MAX_BODY must be from 1KiB to 16MiB")
	p.need(a.MaxRunPages >= 0, "MAX_RUN_PAGES must be 0 or more")
	p.need(!slices.Contains(a.Proxies(), netip.Prefix{}),
		"TRUSTED_PROXIES must list addresses or ranges such as 10.0.0.0/8")
	p.need(!slices.Contains(a.Origins(), ""),
		"CORS_ORIGINS must list origins such as https://app.example.com, with no path or wildcard")
	p.need(a.ShutdownDelay >= 0, "SHUTDOWN_DELAY must be 0 or more")

	p.need(a.WebhookURL == "" || IsPlainHTTP(a.WebhookURL),
		"WEBHOOK_URL must be an http or https URL with no user or password")
	p.need(a.WebhookURL == "" || a.WebhookSecret != "", "WEBHOOK_URL needs BALEEN_WEBHOOK_SECRET")
	p.need(a.WebhookSecret == "" || len(a.WebhookSecret) >= MinWebhookSecret,
		"WEBHOOK_SECRET must have at least 16 characters")
	p.need(a.InboundSecret == "" || len(a.InboundSecret) >= MinWebhookSecret,
		"INBOUND_WEBHOOK_SECRET must have at least 16 characters")
	p.need(a.InboundSecret == "" || a.InboundSecret != a.WebhookSecret,
		"INBOUND_WEBHOOK_SECRET must differ from BALEEN_WEBHOOK_SECRET, or all who receive events could start runs")
	p.need(run.ValidTenant(a.InboundTenant), "INBOUND_WEBHOOK_TENANT: "+run.TenantRule)
}
