// Package seed reads URLs as people type them and save lists of them.
package seed

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// MaxBytes is the size of the longest list, which is a few million URLs.
const MaxBytes = 256 << 20

// URLList reads one URL from each line, or from each row of a table whose header names a column of URLs,
// and completes it by Typed. It skips blank lines and comments, which start with "#" at the start of a line
// or after a space. An error names the line, but does not quote it, as a URL may hold a secret.
// Whether a URL may be fetched is left to the guard.
func URLList(r io.Reader) ([]string, error) {
	decoded := transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading the list of URLs: %w", err)
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the list of URLs is larger than %d MiB", MaxBytes>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	read := plainList
	if table := findTable(text); table != nil {
		read = table.urls
	}
	urls, err := read(text)
	if err == nil && len(urls) == 0 {
		return nil, errors.New("the list holds no URL")
	}
	return urls, err
}

func plainList(text string) (urls []string, err error) {
	if number := firstBareRow(text); number > 0 {
		return nil, fmt.Errorf("line %d: %s", number, columnsProblem)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		url, problem := readLine(line)
		if problem != "" {
			return nil, fmt.Errorf("line %d: %s", number, problem)
		}
		if url != "" {
			urls = append(urls, url)
		}
	}
	return urls, nil
}

func readLine(line string) (url, problem string) {
	line = strings.TrimFunc(line, isBlank)
	if line == "" || line[0] == '#' || strings.HasPrefix(line, "```") { // a list copied from a chat keeps its fence
		return "", ""
	}
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end >= 0 && strings.HasPrefix(strings.TrimSpace(line[end:]), "#") {
		line = line[:end]
	}
	if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' { // as a spreadsheet saves a cell
		line = strings.TrimFunc(line[1:len(line)-1], isBlank)
	}
	switch {
	case line == "":
		return "", ""
	case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
		return "", "not UTF-8 text; save the file as UTF-8"
	case strings.ContainsFunc(line, unicode.IsSpace):
		return "", "more than one word; put one URL on each line, and write a space inside it as %20"
	}
	url = Typed(line)
	if _, err := weburl.Parse(url); err != nil && reason.Of(err).Code == reason.InvalidURL {
		return "", "not a URL: " + err.Error()
	}
	return url, ""
}

// Typed completes a typed URL. It trims the spaces around it and, where there is no scheme, adds https://,
// or http:// for localhost, an IP address or a port other than 443. It changes nothing else, so the
// guard sees the spelling that was typed.
func Typed(text string) string {
	text = strings.TrimFunc(text, isBlank)
	address := strings.TrimPrefix(text, "//")
	if address == "" || strings.ContainsAny(address[:1], `/\.`) || hasScheme(address) {
		return text
	}
	u, err := weburl.Parse("https://" + address)
	if err != nil || strings.HasSuffix(weburl.Authority("https://"+address), ":443") {
		return "https://" + address
	}
	host := strings.TrimRight(u.Hostname(), ".")
	if _, err := netip.ParseAddr(host); err == nil || u.Port() != "" || strings.HasSuffix("."+host, ".localhost") {
		return "http://" + address
	}
	return "https://" + address
}

// hasScheme tells "ftp://host" and "mailto:x" from "host:8080".
func hasScheme(text string) bool {
	before, after, found := strings.Cut(text, ":")
	if !found || strings.ContainsAny(before, "/?#@[.") {
		return false
	}
	switch strings.ToLower(before) {
	case "http", "https", "ftp", "file", "data", "javascript", "tel", "sms":
		return true
	}
	rest := strings.TrimLeft(after, "0123456789")
	isPort := rest != after && (rest == "" || strings.ContainsAny(rest[:1], "/?#"))
	return !isPort
}

// isBlank also covers the invisible characters that come along with copied text, and DOS's end-of-file mark.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == 0x1a }
