package fetch

import (
	"strings"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// checkRedirect returns the URL to request after from, which has sent us to location.
func (c *Client) checkRedirect(req *Request, from *Response, location string) (weburl.URL, error) {
	if from.Hops >= max(req.MinRedirects, c.cfg.MaxRedirects) {
		return weburl.URL{}, reason.New(reason.FetchFailed, RuleMaxRedirects)
	}
	u, err := from.URL.Resolve(location)
	if cause := reason.Of(err); cause != nil && cause.Code == reason.InvalidURL {
		return weburl.URL{}, reason.New(reason.FetchFailed, cause.Rule)
	}
	if err == nil {
		err = c.guard.CheckLink(weburl.AsWritten(from.URL, location, u), u.String(), from.Reach)
	}
	if err != nil {
		return weburl.URL{}, asRedirectError(err)
	}
	if from.URL.Scheme() == "https" && u.Scheme() == "http" && !c.cfg.AllowDowngrade {
		return c.upgrade(from, u.WithoutFragment())
	}
	return u.WithoutFragment(), nil
}

// upgrade returns the https form of a redirect to the site's own http address. A server behind a TLS proxy
// often writes such a Location, and would send us straight back to https.
func (c *Client) upgrade(from *Response, to weburl.URL) (weburl.URL, error) {
	if strings.TrimPrefix(from.URL.Hostname(), "www.") != strings.TrimPrefix(to.Hostname(), "www.") {
		return weburl.URL{}, reason.New(reason.RedirectBlocked, RuleDowngrade)
	}
	secure := to.WithHTTPS()
	// Unless a cookie has changed the answer, a page that names its own http form is to be had only there.
	isHTTPOnly := secure == from.URL && len(from.Header["Set-Cookie"]) == 0
	if secure.IsZero() || secure.Port() != from.URL.Port() || isHTTPOnly {
		return weburl.URL{}, reason.New(reason.FetchFailed, RuleDowngrade)
	}
	if _, err := c.guard.Check(secure.String(), from.Reach); err != nil {
		return weburl.URL{}, asRedirectError(err)
	}
	return secure, nil
}
