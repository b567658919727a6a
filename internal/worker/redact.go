package worker

import (
	"bytes"
	"maps"
	"net/url"
	"slices"
	"strings"

	"baleen/internal/run/login"
	"baleen/pkg/secrets"
)

const (
	// minLoginSecret keeps a header such as "X-Theme: dark" from blanking ordinary words.
	minLoginSecret   = 12
	loginPlaceholder = "REDACTED-LOGIN"
	urlPlaceholder   = "REDACTED-url"
)

// publicHeaders hold no credential.
var publicHeaders = []string{
	"Referer", "Origin", "Accept", "Accept-Language", "Content-Type", "Cache-Control", "Pragma", "Priority",
	"X-Requested-With",
}

// redact takes credentials out of a page's text: those of a known format, and the run's own, which a site may echo.
func (j *jobRun) redact(text []byte) ([]byte, int) {
	text, own := j.redactLogin(text)
	text, known := secrets.Redact(text)
	text, encoded := redactEncoded(text)
	return text, own + known + encoded
}

// redactEncoded replaces each word that shows a credential once it is percent-decoded, such as a URL inside a URL.
func redactEncoded(text []byte) (_ []byte, count int) {
	const delimiters = " \t\n\"'`<>()[]|"
	var edits []secrets.Edit
	for end := 0; ; {
		percent := bytes.IndexByte(text[end:], '%')
		if percent < 0 {
			break
		}
		start := end + bytes.LastIndexAny(text[end:end+percent], delimiters) + 1
		end = start + bytes.IndexAny(text[start:], delimiters)
		if end < start {
			end = len(text)
		}
		if secrets.InURL(string(text[start:end])) {
			edits = append(edits, secrets.Edit{Start: start, End: end, Placeholder: urlPlaceholder})
		}
	}
	if len(edits) == 0 {
		return text, 0
	}
	return secrets.Apply(text, edits), len(edits)
}

func (j *jobRun) redactLogin(text []byte) (_ []byte, count int) {
	for _, secret := range j.loginSecrets {
		if n := bytes.Count(text, []byte(secret)); n > 0 {
			text = bytes.ReplaceAll(text, []byte(secret), []byte(loginPlaceholder))
			count += n
		}
	}
	return text, count
}

// secretsOf returns what a page must not echo of a login. People paste all of a browser's headers, and
// the site's own address in a Referer or a cookie would match every link.
func secretsOf(login login.Login) (list []string) {
	for _, name := range slices.Sorted(maps.Keys(login.Header)) {
		if slices.Contains(publicHeaders, name) || strings.HasPrefix(name, "Sec-") {
			continue
		}
		for _, value := range login.Header[name] {
			list = append(list, spellings(value)...)
		}
	}
	return slices.DeleteFunc(list, func(secret string) bool { return strings.Contains(login.Origin+"/", secret) })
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

func (j *jobRun) containsSecret(text string) bool {
	_, count := j.redactLogin([]byte(text))
	return count > 0 || secrets.InURL(text)
}
