package extract

import (
	"bytes"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"baleen/pkg/weburl"
)

var (
	beyondASCII = regexp.MustCompile(`[^\x00-\x7f]+`)
	// spelledUserinfo finds what may be a user name and password in Markdown, with the slashes before it.
	spelledUserinfo = regexp.MustCompile("(//)?[^\\s/\\[`]+@")
)

// encodeQuery spells the query of href in the page's encoding, as a browser sends it:
// https://url.spec.whatwg.org/#string-percent-encode-after-encoding
func encodeQuery(href string, pageEncoding encoding.Encoding) string {
	if pageEncoding == nil || len(href) > weburl.MaxLength {
		return href
	}
	address, _, _ := strings.Cut(href, "#")
	path, query, found := strings.Cut(address, "?")
	if !found {
		return href
	}
	encode := func(text string) string { return percentEncode(text, pageEncoding) }
	return path + "?" + beyondASCII.ReplaceAllStringFunc(query, encode) + href[len(address):]
}

func percentEncode(text string, as encoding.Encoding) string {
	var out []byte
	encoded, err := as.NewEncoder().String(text)
	switch {
	case err == nil:
		for _, b := range []byte(encoded) {
			if b <= ' ' || b > '~' || strings.IndexByte(`"#<>'`, b) >= 0 {
				out = fmt.Appendf(out, "%%%02X", b)
			} else {
				out = append(out, b)
			}
		}
	case utf8.RuneCountInString(text) == 1:
		out = fmt.Appendf(out, "%%26%%23%d%%3B", []rune(text)[0])
	default:
		for _, r := range text {
			out = append(out, percentEncode(string(r), as)...)
		}
	}
	return string(out)
}

// minTokenBytes is the length from which a user name without a password may be a token. A shorter one is no secret,
// and a manual's ssh://git@host needs it.
const minTokenBytes = 16

// userinfoSet holds the credentials in a page's addresses, of any scheme.
type userinfoSet map[string]bool

func (s *userinfoSet) add(href string) {
	if !strings.Contains(href, "@") || !strings.Contains(href, "//") {
		return
	}
	authority := weburl.Authority(href)
	userinfo := plainUserinfo(authority[:max(strings.LastIndexByte(authority, '@'), 0)])
	if len(userinfo) < minTokenBytes && !strings.Contains(userinfo, ":") {
		return
	}
	if *s == nil {
		*s = userinfoSet{}
	}
	(*s)[userinfo] = true
}

// removeFrom takes them out of a text, since a link's text often repeats its address.
func (s userinfoSet) removeFrom(text []byte) []byte {
	return spelledUserinfo.ReplaceAllFunc(text, func(match []byte) []byte {
		userinfo, afterSlashes := bytes.CutPrefix(match[:len(match)-1], []byte("//"))
		switch {
		case !s[plainUserinfo(string(userinfo))]:
			return match
		case afterSlashes:
			return match[:len("//")]
		case bytes.Contains(userinfo, []byte(":")):
			return nil
		}
		return match // a name alone may start an e-mail address
	})
}

// plainUserinfo undoes the escapes of URLs and of Markdown.
func plainUserinfo(userinfo string) string {
	if decoded, err := url.PathUnescape(userinfo); err == nil {
		userinfo = decoded
	}
	return strings.ReplaceAll(userinfo, `\`, "")
}
