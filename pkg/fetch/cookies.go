package fetch

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"baleen/pkg/weburl"
)

// keepCookies stores the cookies that r sets, for the later hops of its fetch.
func (r *Response) keepCookies() {
	cookies := (&http.Response{Header: r.Header}).Cookies()
	if len(cookies) == 0 {
		return
	}
	if r.jar == nil {
		r.jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	}
	r.jar.SetCookies(cookieURL(r.URL), cookies)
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
		pairs = append(pairs, cookie.String())
	}
	header["Cookie"] = []string{strings.Join(pairs, "; ")}
}

func cookieURL(u weburl.URL) *url.URL {
	return &url.URL{Scheme: u.Scheme(), Host: u.Host(), Path: u.Path()}
}
