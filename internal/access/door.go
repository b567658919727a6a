package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"strings"

	"baleen/internal/config"
	"baleen/internal/desk"
	"baleen/internal/run"
)

// TenantHeader names the tenant that the operator acts for.
const TenantHeader = "X-Tenant"

// Door recognises callers.
type Door struct {
	settings config.API
	tokens   []token
	provider *provider
}

type token struct {
	// digest has the same length for every token, so that a comparison gives away no length.
	digest [sha256.Size]byte
	caller Caller
}

// NewDoor returns the door for settings that have been checked. It uses no network.
func NewDoor(settings config.API) *Door {
	d := &Door{settings: settings, provider: newProvider(settings)}
	add := func(secret string, c Caller) {
		if secret != "" {
			d.tokens = append(d.tokens, token{sha256.Sum256([]byte(secret)), c})
		}
	}
	add(settings.Token, Caller{Name: "token:operator", Tenant: run.DefaultTenant, Role: Admin, Operator: true})
	add(settings.ViewerToken, Caller{Name: "token:viewer", Tenant: run.DefaultTenant, Role: Viewer})
	counts := map[string]int{}
	for _, t := range settings.Tenants() {
		counts[t.Tenant]++
		add(t.Token, Caller{Name: fmt.Sprintf("token:%s/%d", t.Tenant, counts[t.Tenant]), Tenant: t.Tenant, Role: Role(t.Role)})
	}
	return d
}

// HasTokens says whether anyone can sign in with a token.
func (d *Door) HasTokens() bool { return len(d.tokens) > 0 }

// HasOIDC says whether people can sign in through a provider.
func (d *Door) HasOIDC() bool { return d.settings.OIDCIssuer != "" }

// Identify returns a request's caller. If the request shows nobody, the error says what it lacks.
func (d *Door) Identify(r *http.Request) (Caller, error) {
	c, err := d.recognise(r)
	switch tenant := r.Header.Get(TenantHeader); {
	case err != nil, tenant == "", tenant == c.Tenant:
	case !c.Operator:
		err = desk.Errorf(Forbidden, "only the operator's token may name another tenant in %s", TenantHeader)
	case !run.ValidTenant(tenant):
		err = desk.Errorf(desk.Invalid, "%s: %s", TenantHeader, run.TenantRule)
	default:
		c.Tenant = tenant
	}
	return c, err
}

func (d *Door) recognise(r *http.Request) (Caller, error) {
	// Some clients always send a token, so one is ignored where none is needed.
	if !d.HasTokens() && !d.HasOIDC() {
		return Caller{Name: "anonymous", Tenant: run.DefaultTenant, Role: Admin, Method: Anonymous, Operator: true}, nil
	}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		t, err := d.find(secret)
		if err != nil {
			return Caller{}, err
		}
		t.caller.Method = ByToken
		return t.caller, nil
	}
	if c, ok := d.session(r); ok {
		c.Method = ByCookie
		return c, nil
	}
	return Caller{}, desk.Errorf(Unauthorized, "give a token in the header Authorization: Bearer TOKEN, or sign in")
}

// find compares with every token, whichever matches.
func (d *Door) find(secret string) (found token, err error) {
	digest := sha256.Sum256([]byte(strings.TrimSpace(secret)))
	err = desk.Errorf(Unauthorized, "the token is not valid")
	for _, t := range d.tokens {
		if subtle.ConstantTimeCompare(digest[:], t.digest[:]) == 1 {
			found, err = t, nil
		}
	}
	return found, err
}
