package style

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// cssInDataURL returns the style sheet that a data: URL holds: https://fetch.spec.whatwg.org/#data-urls
func cssInDataURL(href string) (css string, isData bool) {
	href, _, _ = strings.Cut(href, "#")
	header, body, _ := strings.Cut(href, ",")
	header, isData = strings.CutPrefix(strings.ToLower(strings.Join(strings.Fields(header), "")), "data:")
	if kind, _, _ := strings.Cut(header, ";"); !isData || kind != "text/css" {
		return "", isData
	}
	css = percentDecoded(body)
	if strings.HasSuffix(header, ";base64") {
		decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(css), ""), "="))
		if err != nil {
			return "", true
		}
		css = string(decoded)
	}
	return css, true
}

// percentDecoded leaves a % that starts no escape, as in "width:100%", where net/url refuses the text.
func percentDecoded(text string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c = byte(n)
				i += 2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
