package worker

import (
	"bytes"
	"net/url"
	"strings"

	"baleen/pkg/secrets"
)

const (
	// minLoginSecret keeps a header such as "Accept-Language: en" from blanking ordinary words.
	minLoginSecret   = 12
	loginPlaceholder = "REDACTED-LOGIN"
)

// redact takes credentials out of a page's text: those of a known format, and the run's own, which a site may echo.
func (v *visit) redact(text []byte) ([]byte, int) {
	text, own := v.redactLogin(text)
	text, known := secrets.Redact(text)
	return text, own + known
}

func (v *visit) redactLogin(text []byte) (_ []byte, count int) {
	for _, values := range v.login.Header {
		for _, value := range values {
			for _, secret := range spellings(value) {
				if n := bytes.Count(text, []byte(secret)); n > 0 {
					text, count = bytes.ReplaceAll(text, []byte(secret), []byte(loginPlaceholder)), count+n
				}
			}
		}
	}
	return text, count
}

// spellings returns a header's value and its long parts, such as a bearer token or a cookie's value:
// as they are, as in a URL, and as in Markdown.
func spellings(value string) (list []string) {
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(` ;,="`, r) })
	for i, part := range append([]string{value}, parts...) {
		if len(part) >= minLoginSecret || i == 0 && len(part) >= minLoginSecret/2 {
			list = append(list, part, url.QueryEscape(part), strings.ReplaceAll(part, "_", `\_`))
		}
	}
	return list
}
