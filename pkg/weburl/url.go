// Package weburl parses http and https URLs as browsers do (https://url.spec.whatwg.org/).
package weburl

import (
	"strings"

	"baleen/pkg/reason"
)

// MaxLength is the longest URL or reference in bytes, both as written and once serialized.
const MaxLength = 8 << 10

// maxAuthority bounds the userinfo and host, on which the parser takes quadratic time.
// A DNS name has at most 253 characters.
const maxAuthority = 1 << 10

// The rules that errors of this package name.
const (
	RuleScheme  = "http-or-https-only"
	RuleSyntax  = "url-syntax"
	RuleTooLong = "url-too-long"
)

// URL is an absolute http or https URL in its serialized form. It is immutable and comparable.
// It may share memory with the text that it was parsed from.
type URL struct {
	text string
	// Where each part starts, at its delimiter if it has one. An absent part starts where the next does.
	host, port, path, query, fragment uint16
}

// Parse reads an absolute URL. Its error is UNSUPPORTED_SCHEME or INVALID_URL.
func Parse(text string) (URL, error) { return URL{}.Resolve(text) }

// Resolve reads a reference with u as its base. Against the zero URL it is Parse.
func (u URL) Resolve(ref string) (URL, error) {
	text, ok := "", false
	if len(ref) <= MaxLength {
		text, ok = u.resolvePlain(ref)
	}
	if !ok {
		var err error
		if text, err = u.resolveAny(ref); err != nil {
			return URL{}, err
		}
	}
	if len(text) > MaxLength {
		return URL{}, reason.New(reason.InvalidURL, RuleTooLong)
	}
	return index(text), nil
}

// index finds the parts of a serialized URL.
func index(text string) URL {
	start := strings.IndexByte(text, ':') + len("://")
	path := start + strings.IndexByte(text[start:], '/')
	host := start + strings.IndexByte(text[start:path], '@') + 1
	port := path
	if i := strings.LastIndexByte(text[host:path], ':'); i >= 0 && text[path-1] != ']' {
		port = host + i
	}
	fragment := indexOrEnd(text, '#')
	query := indexOrEnd(text[:fragment], '?')
	return URL{text, uint16(host), uint16(port), uint16(path), uint16(query), uint16(fragment)}
}

func indexOrEnd(s string, c byte) int {
	if i := strings.IndexByte(s, c); i >= 0 {
		return i
	}
	return len(s)
}

// String returns the serialized URL, or "" for the zero URL.
func (u URL) String() string { return u.text }

// IsZero reports whether u is the zero URL.
func (u URL) IsZero() bool { return u.text == "" }

// Scheme returns "http" or "https".
func (u URL) Scheme() string { return u.text[:max(strings.IndexByte(u.text, ':'), 0)] }

// Host returns the host, with its port unless that is the scheme's default.
func (u URL) Host() string { return u.text[u.host:u.path] }

// Hostname returns the host without its port and, as net/url does, without an IPv6 literal's brackets.
func (u URL) Hostname() string {
	if u.host < u.port && u.text[u.host] == '[' {
		return u.text[u.host+1 : u.port-1]
	}
	return u.text[u.host:u.port]
}

// Port returns the port, or "" for the scheme's default.
func (u URL) Port() string { return u.text[min(u.port+1, u.path):u.path] }

// Origin returns the scheme, host and port, as in "https://example.com:8443".
func (u URL) Origin() string {
	if u.HasUserinfo() {
		return u.Scheme() + "://" + u.Host()
	}
	return u.text[:u.path]
}

// Path returns the percent-encoded path, which starts with a slash.
func (u URL) Path() string { return u.text[u.path:u.query] }

// Query returns the query without its question mark.
func (u URL) Query() string { return u.text[min(u.query+1, u.fragment):u.fragment] }

// RequestURI returns the path and query as a request carries them.
func (u URL) RequestURI() string { return u.text[u.path:u.fragment] }

// Fragment returns the fragment without its hash sign.
func (u URL) Fragment() string { return u.text[min(int(u.fragment)+1, len(u.text)):] }

// WithoutFragment returns u with no fragment and no hash sign.
func (u URL) WithoutFragment() URL {
	u.text = u.text[:u.fragment]
	return u
}

// WithoutUserinfo returns u with no user name and no password.
func (u URL) WithoutUserinfo() URL {
	if !u.HasUserinfo() {
		return u
	}
	return index(u.Scheme() + "://" + u.text[u.host:])
}

// WithHTTPS returns u with the scheme https, or the zero URL if that makes it too long. A port that u names stays.
func (u URL) WithHTTPS() URL {
	secure, _ := Parse("https" + u.text[len(u.Scheme()):])
	return secure
}

// HasUserinfo reports whether u has a user name or password. An empty "@" leaves no trace in a URL: see Authority.
func (u URL) HasUserinfo() bool { return u.host > 0 && u.text[u.host-1] == '@' }
