package server_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"

	"baleen/internal/testkit/apitest"
)

type claims = map[string]any

// provider is an OpenID provider that gives the ID token which a test has left for a code.
type provider struct {
	*httptest.Server
	key    *ecdsa.PrivateKey
	grants sync.Map
	// userInfo holds the answer for each access token.
	userInfo sync.Map
}

type grant struct{ challenge, idToken, accessToken string }

func newKey(t *testing.T) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	return key
}

func newProvider(t *testing.T) *provider {
	p := &provider{key: newKey(t)}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		var body any
		switch r.URL.Path {
		case "/.well-known/openid-configuration":
			body = claims{
				"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
				"jwks_uri": p.URL + "/keys", "id_token_signing_alg_values_supported": []string{"ES256"},
				"userinfo_endpoint": p.URL + "/userinfo",
			}
		case "/keys":
			body = jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public(), Use: "sig"}}}
		case "/userinfo":
			body, _ = p.userInfo.Load(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
			if body == nil {
				http.Error(w, apitest.Canary, http.StatusInternalServerError)
			}
		case "/token":
			_, secret, _ := r.BasicAuth()
			left, _ := p.grants.LoadAndDelete(r.PostFormValue("code"))
			g, _ := left.(grant)
			body = claims{"access_token": g.accessToken, "token_type": "Bearer", "id_token": g.idToken}
			if secret != "client-secret" || g.challenge != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
				w.WriteHeader(http.StatusBadRequest)
				body = claims{"error": "invalid_grant", "error_description": apitest.Canary}
			}
		}
		_ = json.NewEncoder(w).Encode(body)
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *provider) settings(more ...string) []string {
	return append([]string{
		"BALEEN_OIDC_ISSUER=" + p.URL,
		"BALEEN_OIDC_CLIENT_ID=baleen",
		"BALEEN_OIDC_CLIENT_SECRET=client-secret",
		"BALEEN_OIDC_REDIRECT_URL=https://baleen.example/auth/callback",
		"BALEEN_SESSION_SECRET=" + strings.Repeat("s", 32),
		"BALEEN_OIDC_ROLE_CLAIM=realm.roles",
		"BALEEN_OIDC_ADMIN_VALUE=ops",
		"BALEEN_OIDC_VIEWER_VALUE=staff",
		"BALEEN_OIDC_TENANT_CLAIM=https://baleen.example/org",
	}, more...)
}

// attempt is a sign-in, as it differs from a sound one.
type attempt struct {
	claims           claims
	key              *ecdsa.PrivateKey
	state, challenge string
	otherBrowser     bool
	// userInfo and access are claims that only UserInfo has, and only the access token, which is then a JWT.
	userInfo, access claims
	accessKey        *ecdsa.PrivateKey
	userInfoDown     bool
}

// signIn plays the browser, and the provider's own page.
func (p *provider) signIn(t *testing.T, s *apitest.Server, a attempt) apitest.Reply {
	begun := s.Call("", "GET /auth/login?next=/runs", "").Want(303)
	to, err := url.Parse(begun.Header.Get("Location"))
	must(t, err)
	asked := to.Query()
	if to.Path != "/authorize" || asked.Get("response_type") != "code" || asked.Get("code_challenge_method") != "S256" ||
		asked.Get("nonce") == "" {
		t.Fatalf("sent to %s", to)
	}
	all := claims{
		"iss":                        p.URL,
		"aud":                        "baleen",
		"sub":                        "u1",
		"exp":                        time.Now().Add(time.Hour).Unix(),
		"nonce":                      asked.Get("nonce"),
		"email":                      "ops@acme.example",
		"email_verified":             true,
		"realm":                      claims{"roles": []string{"staff", "ops"}},
		"https://baleen.example/org": "acme",
	}
	maps.Copy(all, a.claims)
	idToken := signClaims(t, cmp.Or(a.key, p.key), all)
	accessToken := rand.Text()
	if a.access != nil {
		access := claims{"iss": p.URL, "aud": "account", "azp": "baleen", "sub": "u1", "exp": all["exp"]}
		maps.Copy(access, a.access)
		accessToken = signClaims(t, cmp.Or(a.accessKey, p.key), access)
	}
	if !a.userInfoDown {
		info := claims{"sub": "u1"}
		maps.Copy(info, a.userInfo)
		p.userInfo.Store(accessToken, info)
	}
	code := rand.Text()
	p.grants.Store(code, grant{cmp.Or(a.challenge, asked.Get("code_challenge")), idToken, accessToken})
	if a.otherBrowser {
		begun = s.Call("", "GET /auth/login", "")
	}
	_, cookie := cookieOf(t, begun)
	return s.Call("", fmt.Sprintf("GET /auth/callback?code=%s&state=%s", code, cmp.Or(a.state, asked.Get("state"))), "",
		cookie, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document")
}

func signClaims(t *testing.T, key *ecdsa.PrivateKey, all claims) string {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, nil)
	must(t, err)
	token, err := jwt.Signed(signer).Claims(all).Serialize()
	must(t, err)
	return token
}

func TestWhatTheIDTokenLacksComesFromUserInfoOrTheAccessToken(t *testing.T) {
	p := newProvider(t)
	s := apitest.Start(t, p.settings()...)
	const org, admin = "https://baleen.example/org", `"tenant":"acme","role":"admin"`
	thin, ops := claims{"realm": nil}, claims{"roles": "ops"}
	for name, c := range map[string]struct {
		attempt
		status int
		caller string
	}{
		"roles in UserInfo":         {attempt{claims: thin, userInfo: claims{"realm": ops, org: "other"}}, 303, admin},
		"tenant in UserInfo":        {attempt{claims: claims{org: nil}, userInfo: claims{org: "acme"}}, 303, admin},
		"roles in the access token": {attempt{claims: thin, access: claims{"realm": ops}}, 303, admin},
		"UserInfo not needed":       {attempt{userInfoDown: true}, 303, admin},
		"UserInfo down":             {attempt{claims: thin, userInfoDown: true}, 503, ""},
		"another's UserInfo":        {attempt{claims: thin, userInfo: claims{"realm": ops, "sub": "u2"}}, 503, ""},
		"another's token":           {attempt{claims: thin, access: claims{"realm": ops, "sub": "u2"}}, 403, ""},
		"another client's token":    {attempt{claims: thin, access: claims{"realm": ops, "azp": "other"}}, 403, ""},
		"forged token":              {attempt{claims: thin, access: claims{"realm": ops}, accessKey: newKey(t)}, 403, ""},
	} {
		reply := p.signIn(t, s, c.attempt)
		if reply.Status != c.status || strings.Contains(reply.Body+s.Log(), apitest.Canary) {
			t.Errorf("%s: %d %s", name, reply.Status, reply.Body)
		} else if c.caller != "" {
			_, header := cookieOf(t, reply)
			s.Call("", "GET /v1/me", "", header).Want(200, c.caller)
		}
	}
}

func TestOIDCTakesRoleAndTenantFromClaims(t *testing.T) {
	p := newProvider(t)
	s := apitest.Start(t, p.settings()...)
	s.Call("", "GET /v1/runs", "").Want(401)
	for want, differs := range map[string]claims{
		`"name":"oidc:ops@acme.example","tenant":"acme","role":"admin"`: nil,
		`"name":"oidc:u1","tenant":"acme","role":"viewer"`:              {"email_verified": false, "realm": claims{"roles": "staff"}},
	} {
		reply := p.signIn(t, s, attempt{claims: differs}).Want(303)
		cookie, header := cookieOf(t, reply)
		if reply.Header.Get("Location") != "/runs" || !cookie.Secure || !cookie.HttpOnly {
			t.Errorf("headers %v", reply.Header)
		}
		s.Call("", "GET /v1/me", "", header).Want(200, want)
		s.Call("", "GET /v1/runs", "", header, "X-Tenant: default").Want(403)
	}
	flow, _ := cookieOf(t, s.Call("", "GET /auth/login", ""))
	s.Call("", "GET /v1/me", "", "Cookie: baleen_session="+flow.Value).Want(401)
}

func TestOIDCMakesAReviewerOnlyOfThoseWithThatRole(t *testing.T) {
	p := newProvider(t)
	s := apitest.Start(t, p.settings("BALEEN_OIDC_REVIEWER_VALUE=safety")...)
	for roles, want := range map[string][2]int{"ops": {403, 200}, "safety": {200, 403}, "ops safety": {200, 200}} {
		_, header := cookieOf(t, p.signIn(t, s, attempt{claims: claims{"realm": claims{"roles": strings.Fields(roles)}}}))
		s.Call("", "GET /v1/exceptions", "", header).Want(want[0])
		s.Call("", "GET /v1/audit", "", header).Want(want[1])
	}
}

func TestAnAccountWithNoRoleReadsOnlyIfTheOperatorAdmitsEveryone(t *testing.T) {
	p := newProvider(t)
	for viewers, want := range map[string]int{"": 403, "*": 303} {
		s := apitest.Start(t, p.settings("BALEEN_OIDC_VIEWER_VALUE="+viewers)...)
		p.signIn(t, s, attempt{claims: claims{"realm": claims{"roles": ""}}}).Want(want)
	}
}

func TestOIDCRefusesEveryFlaw(t *testing.T) {
	p := newProvider(t)
	s := apitest.Start(t, p.settings()...)
	for name, c := range map[string]struct {
		attempt
		want int
	}{
		"state":         {attempt{state: "another"}, 401},
		"other browser": {attempt{otherBrowser: true}, 401},
		"verifier":      {attempt{challenge: "another"}, 401},
		"nonce":         {attempt{claims: claims{"nonce": "another"}}, 401},
		"no nonce":      {attempt{claims: claims{"nonce": nil}}, 401},
		"audience":      {attempt{claims: claims{"aud": "another"}}, 401},
		"issuer":        {attempt{claims: claims{"iss": "https://" + apitest.Canary + ".example"}}, 401},
		"signature":     {attempt{key: newKey(t)}, 401},
		"expiry":        {attempt{claims: claims{"exp": time.Now().Add(-time.Minute).Unix()}}, 401},
		"no role":       {attempt{claims: claims{"realm": claims{"roles": []string{"guests"}}}}, 403},
		"no tenant":     {attempt{claims: claims{"https://baleen.example/org": nil}}, 403},
		"odd tenant":    {attempt{claims: claims{"https://baleen.example/org": "../default"}}, 403},
		"two tenants":   {attempt{claims: claims{"https://baleen.example/org": []string{"acme", "default"}}}, 403},
	} {
		reply := p.signIn(t, s, c.attempt)
		if reply.Status != c.want || strings.Contains(fmt.Sprint(reply.Header), "baleen_session") ||
			strings.Contains(reply.Body+s.Log(), apitest.Canary) {
			t.Errorf("%s: %d %v %s", name, reply.Status, reply.Header, reply.Body)
		}
	}
	s.Call("", "GET /auth/callback?code=a&state=", "").Want(401)
}

func TestTokensWorkWhileTheProviderIsDown(t *testing.T) {
	p := newProvider(t)
	s := apitest.Start(t, p.settings(apitest.Tokens("BALEEN_OIDC_ISSUER="+p.URL+"/gone")...)...)
	s.Call("", "GET /auth/login", "").Want(503)
	s.Call(apitest.Viewer, "GET /v1/runs", "").Want(200)
}
