package fetch

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"

	"baleen/pkg/weburl"
)

// keepCookies stores the cookies that r sets, for the later hops of its fetch.
func (r *Response) keepCookies() {
	var cookies []*http.Cookie
	for _, line := range r.Header["Set-Cookie"] {
		if cookie := parseSetCookie(line); cookie != nil {
			cookies = append(cookies, cookie)
		}
	}
	if len(cookies) == 0 {
		return
	}
	if r.jar == nil {
		r.jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	}
	r.jar.SetCookies(cookieURL(r.URL), cookies)
}

// parseSetCookie returns a cookie with its name and value as they were sent, or nil. Browsers send back JSON,
// brackets and spaces unchanged (RFC 6265, section 5.2), where net/http would drop or quote them.
func parseSetCookie(line string) *http.Cookie {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, found := strings.Cut(pair, "=")
	cookie, err := http.ParseSetCookie("name=value;" + attributes)
	if err != nil || !found || name == "" || !httpguts.ValidHeaderFieldValue(pair) {
		return nil
	}
	cookie.Name, cookie.Value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
	return cookie
}

// addCookies adds the jar's cookies for r.URL to a request's header. Each replaces the caller's of the same name.
func (r *Response) addCookies(header http.Header) {
	if r.jar == nil {
		return
	}
	cookies := r.jar.Cookies(cookieURL(r.URL))
	if len(cookies) == 0 {
		return
	}
	var pairs []string
	for pair := range strings.SplitSeq(strings.Join(header["Cookie"], ";"), ";") {
		pair = strings.TrimSpace(pair)
		name, _, _ := strings.Cut(pair, "=")
		if pair != "" && !slices.ContainsFunc(cookies, func(c *http.Cookie) bool { return c.Name == name }) {
			pairs = append(pairs, pair)
		}
	}
	for _, cookie := range cookies {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	header["Cookie"] = []string{strings.Join(pairs, "; ")}
}

func cookieURL(u weburl.URL) *url.URL {
	return &url.URL{Scheme: u.Scheme(), Host: u.Host(), Path: u.Path()}
}
