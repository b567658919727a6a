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
	urlPlaceholder   = "REDACTED-url"
)

// redact takes credentials out of a page's text: those of a known format, and the run's own, which a site may echo.
func (v *visit) redact(text []byte) ([]byte, int) {
	text, own := v.redactLogin(text)
	text, known := secrets.Redact(text)
	text, encoded := redactEncoded(text)
	return text, own + known + encoded
}

// redactEncoded replaces each word that shows a credential once it is percent-decoded, such as a URL inside a URL.
func redactEncoded(text []byte) (_ []byte, count int) {
	const delimiters = " \t\n\"'`<>()[]|"
	var plan []secrets.Edit
	for end := 0; ; {
		percent := bytes.IndexByte(text[end:], '%')
		if percent < 0 {
			break
		}
		start := end + bytes.LastIndexAny(text[end:end+percent], delimiters) + 1
		if end = start + bytes.IndexAny(text[start:], delimiters); end < start {
			end = len(text)
		}
		if secrets.InURL(string(text[start:end])) {
			plan = append(plan, secrets.Edit{Start: start, End: end, Placeholder: urlPlaceholder})
		}
	}
	if len(plan) == 0 {
		return text, 0
	}
	return secrets.Apply(text, plan), len(plan)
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
