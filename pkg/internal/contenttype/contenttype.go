// Package contenttype reads Content-Type headers as browsers do. Package mime refuses many that they accept.
package contenttype

import "strings"

const space = " \t"

// Choose returns the value that counts among a response's Content-Type headers, or "" if none names a type.
// That is the last, with the charset of an earlier one of the same type if it has none:
// https://fetch.spec.whatwg.org/#concept-header-extract-mime-type
func Choose(headers []string) string {
	var chosen, essence, charset string
	for _, value := range splitOutsideQuotes(strings.Join(headers, ","), ',') {
		switch next := Essence(value); next {
		case "", "*/*":
			continue
		case essence:
			if charset != "" && Charset(value) == "" {
				value += "; charset=" + charset
			}
		default:
			essence, charset = next, Charset(value)
		}
		chosen = strings.Trim(value, space)
	}
	return chosen
}

// Essence returns a value's type and subtype in lower case, or "" if it has none.
func Essence(value string) string {
	value = strings.TrimLeft(value, space)
	if end := strings.IndexAny(value, ";,"+space); end >= 0 {
		value = value[:end]
	}
	if kind, subtype, _ := strings.Cut(value, "/"); kind == "" || subtype == "" || strings.Contains(value, "=") {
		return ""
	}
	return strings.ToLower(value)
}

// Charset returns a value's first charset parameter, or "".
func Charset(value string) string {
	const maxLabel = 64
	for _, parameter := range splitOutsideQuotes(value, ';') {
		name, label, _ := strings.Cut(parameter, "=")
		label = strings.Trim(label, `"'`+space)
		if strings.EqualFold(strings.Trim(name, space), "charset") && label != "" && len(label) <= maxLabel {
			return label
		}
	}
	return ""
}

func splitOutsideQuotes(s string, separator byte) (parts []string) {
	start, quoted := 0, false
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '"':
			quoted = !quoted
		case s[i] == '\\' && quoted:
			i++
		case s[i] == separator && !quoted:
			parts = append(parts, s[start:i])
			start = i + 1
		}
	}
	return append(parts, s[start:])
}
