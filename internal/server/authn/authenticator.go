// Package authn finds out who is calling: by token, by a browser's signed cookie, or through OpenID Connect.
package authn

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/ops/identity"
	"baleen/internal/run"
)

// Authenticator recognises callers.
type Authenticator struct {
	settings config.API
	tokens   []token
	// client talks to the OIDC provider.
	client *http.Client
	// provider is discovered at the first sign-in, so that its being down stops neither the start nor tokens.
	provider atomic.Pointer[oidc.Provider]
}

type token struct {
	// digest has the same length for every token, so that a comparison gives away no length.
	digest [sha256.Size]byte
	caller identity.Caller
}

// New returns an authenticator for settings that have been checked. It uses no network.
func New(settings config.API) *Authenticator {
	a := &Authenticator{settings: settings, client: &http.Client{Timeout: providerTimeout}}
	add := func(secret string, c identity.Caller) {
		if secret != "" {
			a.tokens = append(a.tokens, token{sha256.Sum256([]byte(secret)), c})
		}
	}
	add(settings.Token, identity.Caller{
		Name: "token:operator", Tenant: run.DefaultTenant, Role: identity.Admin, Operator: true,
	})
	add(settings.ViewerToken, identity.Caller{Name: "token:viewer", Tenant: run.DefaultTenant, Role: identity.Viewer})
	add(settings.ReviewerToken, identity.Caller{
		Name: "token:reviewer", Tenant: run.DefaultTenant, Role: identity.Reviewer,
	})
	counts := map[string]int{}
	for _, t := range settings.Tenants() {
		counts[t.Tenant]++
		name := fmt.Sprintf("token:%s/%d", t.Tenant, counts[t.Tenant])
		add(t.Token, identity.Caller{Name: name, Tenant: t.Tenant, Role: identity.Role(t.Role)})
	}
	return a
}

// HasTokens says whether anyone can sign in with a token.
func (a *Authenticator) HasTokens() bool { return len(a.tokens) > 0 }

// HasOIDC says whether people can sign in through a provider.
func (a *Authenticator) HasOIDC() bool { return a.settings.OIDCIssuer != "" }

// Identify returns a request's caller. If it has no valid credentials, the error says what it lacks.
func (a *Authenticator) Identify(r *http.Request) (identity.Caller, error) {
	c, err := a.authenticate(r)
	switch tenant := r.Header.Get(identity.TenantHeader); {
	case err != nil, tenant == "", tenant == c.Tenant:
	case !c.Operator:
		err = apierr.Errorf(apierr.Forbidden,
			"only the operator's token may name another tenant in %s", identity.TenantHeader)
	case !run.ValidTenant(tenant):
		err = apierr.Errorf(apierr.Invalid, "%s: %s", identity.TenantHeader, run.TenantRule)
	default:
		c.Tenant = tenant
	}
	return c, err
}

func (a *Authenticator) authenticate(r *http.Request) (identity.Caller, error) {
	// Some clients always send a token, so one is ignored where none is needed.
	if !a.HasTokens() && !a.HasOIDC() {
		return identity.Caller{
			Name: "anonymous", Tenant: run.DefaultTenant, Role: identity.Admin, Method: identity.Anonymous, Operator: true,
		}, nil
	}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		t, err := a.findToken(secret)
		if err != nil {
			return identity.Caller{}, err
		}
		t.caller.Method = identity.ByToken
		return t.caller, nil
	}
	if c, ok := a.session(r); ok {
		c.Method = identity.ByCookie
		return c, nil
	}
	return identity.Caller{}, apierr.Errorf(apierr.Unauthorized,
		"give a token in the header Authorization: Bearer TOKEN, or sign in")
}

// findToken compares with every token, so that its time does not show which one matched.
func (a *Authenticator) findToken(secret string) (found token, err error) {
	digest := sha256.Sum256([]byte(strings.TrimSpace(secret)))
	err = apierr.Errorf(apierr.Unauthorized, "the token is not valid")
	for _, t := range a.tokens {
		if subtle.ConstantTimeCompare(digest[:], t.digest[:]) == 1 {
			found, err = t, nil
		}
	}
	return found, err
}
