package weburl

import (
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// maxHostName is the length of the longest DNS name.
const maxHostName = 253

// resolvePlain serializes the references that need no encoding, mapping or folding, which is nearly
// every link, with at most one allocation. It declines all others, and never decides that one is invalid.
func (u URL) resolvePlain(ref string) (string, bool) {
	scheme, rest := cutScheme(ref)
	switch {
	case scheme != "" && (scheme != "http" && scheme != "https" || !strings.HasPrefix(rest, "//")):
		return "", false
	case scheme != "":
		return plainAbsolute(scheme, rest, ref)
	case u.IsZero():
		return "", false
	case strings.HasPrefix(ref, "//"):
		return plainAbsolute(u.Scheme(), ref, "")
	}

	var kept string
	switch {
	case ref == "" || ref[0] == '#':
		kept = u.text[:u.fragment]
	case ref[0] == '?':
		kept = u.text[:u.query]
	case ref[0] == '/':
		kept = u.text[:u.path]
	default:
		kept, ref = u.climb(ref)
	}
	if !plainTail(ref) {
		return "", false
	}
	return kept + ref, true
}

// climb applies a reference's leading "./" and "../" to u's folder.
func (u URL) climb(ref string) (folder, rest string) {
	folder = u.text[:strings.LastIndexByte(u.text[:u.query], '/')+1]
	for {
		switch {
		case strings.HasPrefix(ref, "./"):
			ref = ref[len("./"):]
		case strings.HasPrefix(ref, "../"):
			ref = ref[len("../"):]
			if len(folder) > int(u.path)+1 {
				folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
			}
		default:
			return folder, ref
		}
	}
}

// plainAbsolute serializes scheme and rest, which starts with "//".
// whole is the two joined, if the caller has that.
func plainAbsolute(scheme, rest, whole string) (string, bool) {
	end := len("//")
	for end < len(rest) && rest[end] != '/' && rest[end] != '?' && rest[end] != '#' {
		end++
	}
	host, port, hasPort := strings.Cut(rest[len("//"):end], ":")
	tail := rest[end:]
	switch {
	case !plainHost(host) || hasPort && !plainPort(scheme, port) || !plainTail(tail):
		return "", false
	case !strings.HasPrefix(tail, "/"):
		return scheme + ":" + rest[:end] + "/" + tail, true
	case whole == "":
		return scheme + ":" + rest, true
	}
	return whole, true
}

// plainHost reports whether host is a name that IDNA leaves as it is, or an IPv4 address in its usual spelling.
func plainHost(host string) bool {
	if len(host) > maxHostName {
		return false
	}
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	if lastLabel == "" || isDigit(lastLabel[0]) {
		// A last label that may be a number makes the host an address. netip reads only the usual spelling.
		_, err := netip.ParseAddr(host)
		return err == nil
	}
	ascii, err := idna.Lookup.ToASCII(host)
	return err == nil && ascii == host
}

func plainPort(scheme, port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil && port[0] != '0' && (scheme != "http" || port != "80") && (scheme != "https" || port != "443")
}

// plainTail reports whether a path, query and fragment are already in their serialized form.
func plainTail(tail string) bool {
	part := byte('/')
	for i := range len(tail) {
		switch c := tail[i]; c {
		case '#':
			part = c
		case '?':
			if part == '/' {
				part = c
			}
		case '.', '%':
			if part == '/' && (i == 0 || tail[i-1] == '/') && mayBeDotSegment(tail[i:]) {
				return false
			}
		case '\'':
			if part == '?' {
				return false
			}
		case '"', '<', '>', '`', '{', '}', '\\', '^':
			return false
		default:
			if c <= ' ' || c > '~' {
				return false
			}
		}
	}
	return true
}

// mayBeDotSegment reports whether a path segment that starts with "." or "%" could spell "." or "..".
func mayBeDotSegment(s string) bool {
	if s[0] == '%' {
		return strings.HasPrefix(s, "%2e") || strings.HasPrefix(s, "%2E")
	}
	return len(s) == 1 || strings.IndexByte("./?#%", s[1]) >= 0
}
