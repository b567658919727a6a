package authn

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/ops/identity"
	"baleen/internal/run"
)

const (
	flowCookie      = "baleen_signin"
	flowLifetime    = 10 * time.Minute
	providerTimeout = 10 * time.Second
)

// flow is what a browser carries to the provider and back.
type flow struct {
	State    string `json:"state"`
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
	Next     string `json:"next"`
}

// provider is discovered at the first sign-in, so that its being down stops neither the start nor tokens.
type provider struct {
	settings config.API
	client   *http.Client
	found    atomic.Pointer[oidc.Provider]
}

func newProvider(settings config.API) *provider {
	return &provider{settings: settings, client: &http.Client{Timeout: providerTimeout}}
}

func (p *provider) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	s, found := p.settings, p.found.Load()
	if s.OIDCIssuer == "" {
		return nil, nil, apierr.Errorf(apierr.NotFound, "OIDC is not set up")
	}
	if found == nil {
		var err error
		if found, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), s.OIDCIssuer); err != nil {
			return nil, nil, apierr.Errorf(apierr.Unavailable, "the identity provider cannot be reached, or its issuer is not exactly BALEEN_OIDC_ISSUER")
		}
		p.found.Store(found)
	}
	return found, &oauth2.Config{
		ClientID: s.OIDCClientID, ClientSecret: s.OIDCClientSecret, RedirectURL: s.OIDCRedirectURL, Endpoint: found.Endpoint(),
		Scopes: append([]string{oidc.ScopeOpenID, "email", "profile"}, strings.Fields(s.OIDCScopes)...),
	}, nil
}

// BeginOIDC returns the provider's address to send a browser to. FinishOIDC gives next back.
func (d *Authenticator) BeginOIDC(w http.ResponseWriter, r *http.Request, next string) (string, error) {
	_, client, err := d.provider.discover(r.Context())
	if err != nil {
		return "", err
	}
	f := flow{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: next}
	err = d.setCookie(w, r, flowCookie, d.key(flowCookie, nil), flowLifetime, f)
	return client.AuthCodeURL(f.State, oidc.Nonce(f.Nonce), oauth2.S256ChallengeOption(f.Verifier)), err
}

// FinishOIDC signs in the browser that the provider has sent back. No error holds the provider's words.
func (d *Authenticator) FinishOIDC(w http.ResponseWriter, r *http.Request) (c identity.Caller, next string, err error) {
	found, client, err := d.provider.discover(r.Context())
	if err != nil {
		return c, "", err
	}
	var f flow
	query := r.URL.Query()
	if !readCookie(r, flowCookie, d.key(flowCookie, nil), &f) || !same(f.State, query.Get("state")) {
		return c, "", apierr.Errorf(apierr.Unauthorized, "this sign-in was not begun in this browser, or is too old; sign in again")
	}
	http.SetCookie(w, d.cookie(r, flowCookie, "", -time.Second))
	ctx := oidc.ClientContext(r.Context(), d.provider.client)
	granted, err := client.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(f.Verifier))
	if err != nil {
		return c, "", apierr.Errorf(apierr.Unauthorized, "the identity provider did not confirm the sign-in")
	}
	var claims map[string]any
	raw, _ := granted.Extra("id_token").(string)
	id, err := found.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(ctx, raw)
	if err != nil || !same(f.Nonce, id.Nonce) || id.Subject == "" || id.Claims(&claims) != nil {
		return c, "", apierr.Errorf(apierr.Unauthorized, "the identity provider's ID token is not valid for this sign-in")
	}
	if c, err = d.person(id.Subject, claims); err != nil {
		return identity.Caller{}, "", err
	}
	return c, f.Next, d.setCookie(w, r, sessionCookie, d.key(sessionCookie, nil), sessionLifetime, c)
}

func (d *Authenticator) person(subject string, claims map[string]any) (identity.Caller, error) {
	s, c := d.settings, identity.Caller{Name: "oidc:" + subject, Tenant: run.DefaultTenant}
	// An address that the provider has not verified could be anyone's.
	if email, ok := claims["email"].(string); ok && claims["email_verified"] == true {
		c.Name = "oidc:" + email
	}
	switch roles := claimValues(claims, cmp.Or(s.OIDCRoleClaim, "groups")); {
	case s.OIDCAdminValue != "" && slices.Contains(roles, s.OIDCAdminValue):
		c.Role = identity.Admin
	case s.OIDCViewerValue == "*", s.OIDCViewerValue != "" && slices.Contains(roles, s.OIDCViewerValue):
		c.Role = identity.Viewer
	default:
		return c, apierr.Errorf(apierr.Forbidden, "your account has no role here")
	}
	if s.OIDCTenantClaim != "" {
		tenants := claimValues(claims, s.OIDCTenantClaim)
		if len(tenants) != 1 || !run.ValidTenant(tenants[0]) {
			return c, apierr.Errorf(apierr.Forbidden, "your account must name one tenant, where %s", run.TenantRule)
		}
		c.Tenant = tenants[0]
	}
	return c, nil
}

// claimValues returns the strings of a claim. Its name is tried whole first, as it may be a URL with dots of its own.
func claimValues(claims map[string]any, name string) (values []string) {
	switch claim := claims[name].(type) {
	case string:
		values = []string{claim}
	case []any:
		for _, item := range claim {
			if text, ok := item.(string); ok {
				values = append(values, text)
			}
		}
	case nil:
		outer, rest, _ := strings.Cut(name, ".")
		if inner, ok := claims[outer].(map[string]any); ok {
			values = claimValues(inner, rest)
		}
	}
	return values
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
