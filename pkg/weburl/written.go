package weburl

import "strings"

// AsWritten returns the text that the guard must judge for a link or a Location: href itself where
// it names a host (with base's scheme if it has none), and otherwise the URL that it resolved to.
func AsWritten(base URL, href string, resolved URL) string {
	href = clean(href)
	if !base.namesHost(href) {
		return resolved.String()
	}
	if scheme, _ := cutScheme(href); scheme == "" {
		return base.Scheme() + ":" + href
	}
	return href
}

// Authority returns the userinfo, host and port of an absolute URL in the writer's own spelling,
// which parsing loses.
func Authority(text string) string {
	_, rest := cutScheme(clean(text))
	rest = strings.TrimLeft(rest, `/\`)
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		return rest[:end]
	}
	return rest
}

// namesHost reports whether a clean reference has a host of its own instead of u's.
func (u URL) namesHost(ref string) bool {
	scheme, rest := cutScheme(ref)
	if scheme != "" && !strings.EqualFold(scheme, u.Scheme()) {
		return true
	}
	return len(rest) >= 2 && isSlash(rest[0]) && isSlash(rest[1])
}

func isSlash(c byte) bool { return c == '/' || c == '\\' }

// clean removes what the standard ignores: controls and spaces at the ends, tabs and line breaks anywhere.
func clean(ref string) string {
	for ref != "" && ref[0] <= ' ' {
		ref = ref[1:]
	}
	for ref != "" && ref[len(ref)-1] <= ' ' {
		ref = ref[:len(ref)-1]
	}
	for _, ignored := range [...]string{"\t", "\n", "\r"} {
		ref = strings.ReplaceAll(ref, ignored, "")
	}
	return ref
}

// cutScheme splits a reference after "scheme:". Without a scheme, rest is the whole reference.
func cutScheme(ref string) (scheme, rest string) {
	for i := range len(ref) {
		switch c := ref[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
		case i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return ref[:i], ref[i+1:]
		default:
			return "", ref
		}
	}
	return "", ref
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
