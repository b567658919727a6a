package authn

import (
	"crypto/hmac"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"baleen/internal/ops/identity"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

const (
	sessionCookie   = "baleen_session"
	sessionLifetime = 8 * time.Hour
)

// SignIn gives a browser a cookie that stands for a token.
func (d *Authenticator) SignIn(w http.ResponseWriter, r *http.Request, secret string) (identity.Caller, error) {
	t, err := d.find(secret)
	if err != nil {
		return identity.Caller{}, err
	}
	return t.caller, d.setCookie(w, r, sessionCookie, d.key(sessionCookie, t.digest[:]), sessionLifetime, t.caller)
}

// SignOut takes a browser's cookie away.
func (d *Authenticator) SignOut(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, d.cookie(r, sessionCookie, "", -time.Second))
}

// session returns the caller that a request's cookie stands for. The cookie for a token is signed with a key
// from that token, so it ends when the token is withdrawn, and has whatever rights the token has now.
func (d *Authenticator) session(r *http.Request) (c identity.Caller, ok bool) {
	if d.HasOIDC() && readCookie(r, sessionCookie, d.key(sessionCookie, nil), &c) {
		return c, true
	}
	for _, t := range d.tokens {
		if readCookie(r, sessionCookie, d.key(sessionCookie, t.digest[:]), &c) {
			return t.caller, true
		}
	}
	return identity.Caller{}, false
}

// key differs for each kind of cookie, so that one cannot stand in for another.
func (d *Authenticator) key(cookie string, tokenDigest []byte) []byte {
	mac := hmac.New(sha256.New, []byte(d.settings.SessionSecret))
	mac.Write(append([]byte(cookie), tokenDigest...))
	return mac.Sum(nil)
}

func (d *Authenticator) setCookie(w http.ResponseWriter, r *http.Request, name string, key []byte, lifetime time.Duration, content any) error {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: key}, nil)
	if err != nil {
		return err
	}
	value, err := jwt.Signed(signer).Claims(content).Claims(jwt.Claims{Expiry: jwt.NewNumericDate(time.Now().Add(lifetime))}).Serialize()
	if err == nil {
		http.SetCookie(w, d.cookie(r, name, value, lifetime))
	}
	return err
}

func (d *Authenticator) cookie(r *http.Request, name, value string, lifetime time.Duration) *http.Cookie {
	// Whoever lies in these headers only locks their own cookie to https.
	secure := strings.HasPrefix(d.settings.OIDCRedirectURL, "https:") || strings.HasPrefix(r.Header.Get("Origin"), "https:") ||
		r.Header.Get("X-Forwarded-Proto") == "https"
	return &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()), HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode,
	}
}

func readCookie(r *http.Request, name string, key []byte, content any) bool {
	cookie, err := r.Cookie(name)
	if err != nil {
		return false
	}
	var claims jwt.Claims
	signed, err := jwt.ParseSigned(cookie.Value, []jose.SignatureAlgorithm{jose.HS256})
	return err == nil && signed.Claims(key, &claims, content) == nil && time.Now().Before(claims.Expiry.Time())
}
