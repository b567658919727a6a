package weburl

import (
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"baleen/pkg/reason"
)

// resolveAny serializes any reference, through the library.
func (u URL) resolveAny(ref string) (string, error) {
	ref = clean(ref)
	scheme, _ := cutScheme(ref)
	switch {
	case scheme != "" && !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https"):
		return "", reason.New(reason.UnsupportedScheme, RuleScheme)
	case len(ref) > MaxLength:
		return "", reason.New(reason.InvalidURL, RuleTooLong)
	case !u.IsZero() && !u.namesHost(ref):
		return u.resolveOnHost(ref)
	case scheme == "" && !u.IsZero():
		ref = u.Scheme() + ":" + ref
	}
	written := Authority(ref)
	if len(written) > maxAuthority {
		return "", reason.New(reason.InvalidURL, RuleTooLong)
	}
	// The library strips any number of brackets from an IPv6 literal; the standard allows one pair.
	host := written[strings.LastIndexByte(written, '@')+1:]
	if strings.Count(host, "[") > 1 || strings.Count(host, "]") > 1 {
		return "", reason.New(reason.InvalidURL, RuleSyntax)
	}
	return serialize("", ref)
}

// resolveOnHost resolves a reference that keeps u's host. The library gets a short stand-in for u,
// or a page with a long base would have that parsed again for each of its links.
func (u URL) resolveOnHost(ref string) (string, error) {
	root := u.Scheme() + "://h/"
	atRoot, err := serialize(root, ref)
	if err != nil {
		return "", err
	}
	tail := atRoot[len(root):]
	switch _, rest := cutScheme(ref); {
	case rest == "" || rest[0] == '#':
		return u.text[:u.fragment] + tail, nil
	case rest[0] == '?':
		return u.text[:u.query] + tail, nil
	case isSlash(rest[0]):
		return u.text[:u.path+1] + tail, nil
	}
	climbs := 0
	maxClimbs := (strings.Count(ref, ".") + strings.Count(ref, "%2")) / len("..")
	if maxClimbs > 0 {
		// The folders that are missing from a deep enough stand-in are those that ref climbs out of.
		deep, err := serialize(root+strings.Repeat("d/", maxClimbs), ref)
		if err != nil {
			return "", err
		}
		climbs = maxClimbs - (len(deep)-len(atRoot))/len("d/")
	}
	folder, _ := u.climb(strings.Repeat("../", climbs))
	return folder + tail, nil
}

func serialize(base, ref string) (string, error) {
	parsed, err := whatwg.ParseRef(base, ref)
	if err != nil {
		return "", reason.New(reason.InvalidURL, RuleSyntax)
	}
	return parsed.Href(false), nil
}
