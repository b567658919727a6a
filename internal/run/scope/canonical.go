package scope

import (
	"slices"
	"strconv"
	"strings"

	"baleen/pkg/weburl"
)

// Canonical returns the spelling under which two serialized URLs count as one: no fragment but a route, no
// campaign or session parameters, and one form for each percent escape. URLs are still requested as linked.
func Canonical(serialized string) string {
	address, fragment, _ := strings.Cut(serialized, "#")
	if route := weburl.Route(fragment); route != "" {
		return canonicalPart(address) + canonicalPart(route)
	}
	return canonicalPart(address)
}

func canonicalPart(address string) string {
	if strings.Contains(address, "%") {
		address = normalizeEscapes(address)
	}
	address, query, _ := strings.Cut(address, "?")
	if query == "" {
		return address
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), isTracking)
	if len(kept) == 0 {
		return address
	}
	return address + "?" + strings.Join(kept, "&")
}

func isTracking(parameter string) bool {
	name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "gclid", "gbraid", "wbraid", "dclid", "fbclid", "msclkid", "yclid", "twclid", "ttclid", "igshid", "srsltid",
		"mc_cid", "mc_eid", "mkt_tok", "_ga", "_gl", "_hsenc", "_hsmi", "phpsessid", "jsessionid":
		return true
	}
	return parameter == "" || strings.HasPrefix(name, "utm_")
}

// normalizeEscapes follows RFC 3986, section 6.2.2.
func normalizeEscapes(address string) string {
	const unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
	var out strings.Builder
	for {
		before, after, found := strings.Cut(address, "%")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		digits := after[:min(2, len(after))]
		switch value, err := strconv.ParseUint(digits, 16, 8); {
		case err != nil || len(digits) < 2:
			out.WriteByte('%')
			digits = ""
		case strings.IndexByte(unreserved, byte(value)) >= 0:
			out.WriteByte(byte(value))
		default:
			out.WriteString("%" + strings.ToUpper(digits))
		}
		address = after[len(digits):]
	}
}
