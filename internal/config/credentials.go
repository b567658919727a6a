package config

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	// nextURL starts a further URL of a list. Any other comma may be part of a password.
	nextURL   = regexp.MustCompile(`,\s*(?i:nats|tls|wss?|https?)://`)
	userinfo  = regexp.MustCompile(`(?s)^(,?\s*\w+://)?.*@`)
	parameter = regexp.MustCompile(`(?s)(://[^?#]*[?#]).+`)
)

// hideCredentials replaces the user information and the query of each URL in a value. It does not parse them,
// since a password with a stray / or % must be hidden too.
func hideCredentials(value string) string {
	var shown strings.Builder
	hide := func(address string) {
		address = userinfo.ReplaceAllString(address, "${1}(set)@")
		shown.WriteString(parameter.ReplaceAllString(address, "${1}(set)"))
	}
	start := 0
	for _, next := range nextURL.FindAllStringIndex(value, -1) {
		hide(value[start:next[0]])
		start = next[0]
	}
	hide(value[start:])
	return shown.String()
}

// validServers says whether NATS's client will read each URL of a list as it was meant. If it did not, its errors
// would quote the URL, or it would look up a piece of the password as a host.
func validServers(list string) bool {
	afterPlainHost := false
	for address := range strings.SplitSeq(list, ",") {
		address = strings.TrimSpace(address)
		hasLogin := strings.Contains(address, "@")
		if !strings.Contains(address, "://") {
			if hasLogin && afterPlainHost { // the comma before it is inside a password
				return false
			}
			address = "nats://" + address
		}
		u, err := url.Parse(address)
		if err != nil || strings.Contains(u.EscapedPath()+u.RawQuery+u.EscapedFragment(), "@") {
			return false
		}
		afterPlainHost = !hasLogin
	}
	return true
}

// checkCredentials refuses a credential in a place where a later error would quote it.
func (s *Settings) checkCredentials(p *problems) {
	p.need(validServers(s.NATS.URL), "NATS_URL must list URLs such as nats://host:4222. In a user, password or token, "+
		"percent-encode each of % / ? # , and space, or use BALEEN_NATS_USER and BALEEN_NATS_PASSWORD")
	for _, setting := range s.List() {
		if strings.HasSuffix(setting.Name, "_FILE") {
			p.need(!holdsFileContents(setting.field.String()),
				strings.TrimPrefix(setting.Name, Prefix)+" must be the path of a file, not its contents")
		}
	}
}

func holdsFileContents(value string) bool {
	return strings.Contains(value, "\n") || strings.Contains(value, "---BEGIN ")
}
