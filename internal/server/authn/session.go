package authn

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"baleen/internal/ops/identity"
)

const (
	sessionCookie   = "baleen_session"
	sessionLifetime = 8 * time.Hour
)

// SignIn gives a browser a cookie that stands for a token.
func (a *Authenticator) SignIn(w http.ResponseWriter, r *http.Request, secret string) (identity.Caller, error) {
	t, err := a.findToken(secret)
	if err != nil {
		return identity.Caller{}, err
	}
	return t.caller, a.setCookie(w, r, sessionCookie, a.cookieKey(sessionCookie, t.digest[:]), sessionLifetime, t.caller)
}

// SignOut takes a browser's cookie away.
func (a *Authenticator) SignOut(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, a.cookie(r, sessionCookie, "", -time.Second))
}

// session returns the caller that a request's cookie stands for. The cookie for a token is signed with a key
// from that token, so it ends when the token is withdrawn, and has whatever rights the token has now.
func (a *Authenticator) session(r *http.Request) (c identity.Caller, ok bool) {
	if a.HasOIDC() && readCookie(r, sessionCookie, a.cookieKey(sessionCookie, nil), &c) {
		return c, true
	}
	for _, t := range a.tokens {
		if readCookie(r, sessionCookie, a.cookieKey(sessionCookie, t.digest[:]), &c) {
			return t.caller, true
		}
	}
	return identity.Caller{}, false
}

// cookieKey differs for each kind of cookie, so that one cannot stand in for another.
func (a *Authenticator) cookieKey(cookie string, tokenDigest []byte) []byte {
	mac := hmac.New(sha256.New, []byte(a.settings.SessionSecret))
	mac.Write(append([]byte(cookie), tokenDigest...))
	return mac.Sum(nil)
}

func (a *Authenticator) setCookie(
	w http.ResponseWriter, r *http.Request, name string, key []byte, lifetime time.Duration, content any,
) error {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: key}, nil)
	if err != nil {
		return fmt.Errorf("making a cookie's signer: %w", err)
	}
	expiry := jwt.Claims{Expiry: jwt.NewNumericDate(time.Now().Add(lifetime))}
	value, err := jwt.Signed(signer).Claims(content).Claims(expiry).Serialize()
	if err != nil {
		return fmt.Errorf("signing a cookie: %w", err)
	}
	http.SetCookie(w, a.cookie(r, name, value, lifetime))
	return nil
}

func (a *Authenticator) cookie(r *http.Request, name, value string, lifetime time.Duration) *http.Cookie {
	// Whoever lies in these headers only locks their own cookie to https.
	secure := strings.HasPrefix(a.settings.OIDCRedirectURL, "https:") ||
		strings.HasPrefix(r.Header.Get("Origin"), "https:") || r.Header.Get("X-Forwarded-Proto") == "https"
	return &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode,
	}
}

// readCookie decodes a cookie into content, and says whether it is signed with the key and has not expired.
func readCookie(r *http.Request, name string, key []byte, content any) bool {
	cookie, err := r.Cookie(name)
	if err != nil {
		return false
	}
	signed, err := jwt.ParseSigned(cookie.Value, []jose.SignatureAlgorithm{jose.HS256})
	if err != nil {
		return false
	}
	var claims jwt.Claims
	err = signed.Claims(key, &claims, content)
	return err == nil && time.Now().Before(claims.Expiry.Time())
}
