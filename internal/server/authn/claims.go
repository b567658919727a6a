package authn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// account is what a provider says of a person who signs in.
type account struct {
	subject string
	// verifiedEmail is empty if the provider has not verified the address, which could then be anyone's.
	verifiedEmail  string
	roles, tenants []string
}

// readAccount takes the roles and the tenant each from the first source that has them: the ID token, UserInfo, as Okta
// may need, or the access token, which is the only place where Keycloak puts roles by default.
// With an error it still returns what it has found.
func (a *Authenticator) readAccount(
	ctx context.Context, provider *oidc.Provider, granted *oauth2.Token, subject string, idClaims map[string]any,
) (account, error) {
	found := account{subject: subject}
	found.readEmail(idClaims)
	a.fillIn(&found, idClaims)
	if a.isComplete(found) {
		return found, nil
	}
	claims, err := userInfoClaims(ctx, provider, granted, subject)
	found.readEmail(claims) // by OpenID Connect Core, section 5.4, a provider may give it only here
	a.fillIn(&found, claims)
	if !a.isComplete(found) {
		a.fillIn(&found, a.accessTokenClaims(ctx, provider, granted, subject))
	}
	return found, err
}

func (found *account) readEmail(claims map[string]any) {
	if found.verifiedEmail == "" && claims["email_verified"] == true {
		found.verifiedEmail, _ = claims["email"].(string)
	}
}

func (a *Authenticator) fillIn(found *account, claims map[string]any) {
	if len(found.roles) == 0 {
		found.roles = claimValues(claims, cmp.Or(a.settings.OIDCRoleClaim, "groups"))
	}
	if len(found.tenants) == 0 {
		found.tenants = claimValues(claims, a.settings.OIDCTenantClaim)
	}
}

func (a *Authenticator) isComplete(found account) bool {
	return len(found.roles) > 0 && (len(found.tenants) > 0 || a.settings.OIDCTenantClaim == "")
}

// userInfoClaims returns nothing if the provider has no such endpoint.
func userInfoClaims(
	ctx context.Context, provider *oidc.Provider, granted *oauth2.Token, subject string,
) (claims map[string]any, err error) {
	if provider.UserInfoEndpoint() == "" {
		return nil, nil
	}
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(granted))
	if err != nil {
		return nil, fmt.Errorf("asking for UserInfo: %w", err)
	}
	if info.Subject != subject { // OpenID Connect Core, section 5.3.2
		return nil, errors.New("UserInfo is of another subject")
	}
	err = info.Claims(&claims)
	return claims, err
}

// accessTokenClaims returns nothing unless the token is a JWT that the provider signed for this person and client.
func (a *Authenticator) accessTokenClaims(
	ctx context.Context, provider *oidc.Provider, granted *oauth2.Token, subject string,
) (claims map[string]any) {
	// Its audience is whatever it gives access to, and azp names the client.
	token, err := provider.Verifier(&oidc.Config{SkipClientIDCheck: true}).Verify(ctx, granted.AccessToken)
	if err == nil {
		err = token.Claims(&claims)
	}
	if err != nil || token.Subject != subject || claims["azp"] != a.settings.OIDCClientID {
		return nil
	}
	return claims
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
