package authn

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"baleen/internal/apierr"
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

// discover returns the provider, and this client's settings for it.
func (a *Authenticator) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	if !a.HasOIDC() {
		return nil, nil, apierr.Errorf(apierr.NotFound, "OIDC is not set up")
	}
	s := a.settings
	provider := a.provider.Load()
	if provider == nil {
		var err error
		provider, err = oidc.NewProvider(oidc.ClientContext(ctx, a.client), s.OIDCIssuer)
		if err != nil {
			return nil, nil, apierr.Errorf(apierr.Unavailable,
				"the identity provider cannot be reached, or its issuer is not exactly BALEEN_OIDC_ISSUER")
		}
		a.provider.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: s.OIDCClientID, ClientSecret: s.OIDCClientSecret, RedirectURL: s.OIDCRedirectURL,
		Endpoint: provider.Endpoint(),
		Scopes:   append([]string{oidc.ScopeOpenID, "email", "profile"}, strings.Fields(s.OIDCScopes)...),
	}, nil
}

// BeginOIDC returns the provider's address to send a browser to. FinishOIDC gives next back.
func (a *Authenticator) BeginOIDC(w http.ResponseWriter, r *http.Request, next string) (string, error) {
	_, client, err := a.discover(r.Context())
	if err != nil {
		return "", err
	}
	f := flow{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: next}
	err = a.setCookie(w, r, flowCookie, a.cookieKey(flowCookie, nil), flowLifetime, f)
	return client.AuthCodeURL(f.State, oidc.Nonce(f.Nonce), oauth2.S256ChallengeOption(f.Verifier)), err
}

// FinishOIDC signs in the browser that the provider has sent back. No error holds the provider's words.
func (a *Authenticator) FinishOIDC(w http.ResponseWriter, r *http.Request) (c identity.Caller, next string, err error) {
	provider, client, err := a.discover(r.Context())
	if err != nil {
		return c, "", err
	}
	var f flow
	query := r.URL.Query()
	begun := readCookie(r, flowCookie, a.cookieKey(flowCookie, nil), &f)
	if !begun || !constantTimeEqual(f.State, query.Get("state")) {
		return c, "", apierr.Errorf(apierr.Unauthorized,
			"this sign-in was not begun in this browser, or is too old; sign in again")
	}
	http.SetCookie(w, a.cookie(r, flowCookie, "", -time.Second))
	ctx := oidc.ClientContext(r.Context(), a.client)
	granted, err := client.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(f.Verifier))
	if err != nil {
		return c, "", apierr.Errorf(apierr.Unauthorized, "the identity provider did not confirm the sign-in")
	}
	raw, _ := granted.Extra("id_token").(string)
	id, err := provider.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(ctx, raw)
	var claims map[string]any
	if err == nil {
		err = id.Claims(&claims)
	}
	if err != nil || !constantTimeEqual(f.Nonce, id.Nonce) || id.Subject == "" {
		return c, "", apierr.Errorf(apierr.Unauthorized, "the identity provider's ID token is not valid for this sign-in")
	}
	person, userInfoErr := a.readAccount(ctx, provider, granted, id.Subject, claims)
	c, err = a.callerOf(person)
	if err != nil && userInfoErr != nil {
		err = apierr.Errorf(apierr.Unavailable,
			"the ID token lacks your role or tenant, and the identity provider's UserInfo gave no valid answer")
	}
	if err != nil {
		return identity.Caller{}, "", err
	}
	return c, f.Next, a.setCookie(w, r, sessionCookie, a.cookieKey(sessionCookie, nil), sessionLifetime, c)
}

func (a *Authenticator) callerOf(person account) (identity.Caller, error) {
	s := a.settings
	c := identity.Caller{Name: "oidc:" + cmp.Or(person.verifiedEmail, person.subject), Tenant: run.DefaultTenant}
	roles, tenants := person.roles, person.tenants
	isReviewer := s.OIDCReviewerValue != "" && slices.Contains(roles, s.OIDCReviewerValue)
	switch {
	case s.OIDCAdminValue != "" && slices.Contains(roles, s.OIDCAdminValue):
		c.Role, c.AlsoReviewer = identity.Admin, isReviewer
	case isReviewer:
		c.Role = identity.Reviewer
	case s.OIDCViewerValue == "*", s.OIDCViewerValue != "" && slices.Contains(roles, s.OIDCViewerValue):
		c.Role = identity.Viewer
	default:
		return c, apierr.Errorf(apierr.Forbidden, "your account has no role here")
	}
	if s.OIDCTenantClaim != "" {
		if len(tenants) != 1 || !run.ValidTenant(tenants[0]) {
			return c, apierr.Errorf(apierr.Forbidden, "your account must name one tenant, where %s", run.TenantRule)
		}
		c.Tenant = tenants[0]
	}
	return c, nil
}

func constantTimeEqual(a, b string) bool {
	return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1
}
