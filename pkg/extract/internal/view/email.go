package view

import (
	"encoding/hex"
	"strings"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/sectext"
)

// Cloudflare replaces whatever looks like an e-mail address, "tidekit@2.4.1" too, and a script puts it back.

// emailProtection is where it points the links to such addresses.
const emailProtection = "/cdn-cgi/l/email-protection"

// restoreEmail puts the address back in place of the notice that e holds.
func (w *walker) restoreEmail(e *element) {
	notice, address := e.FirstChild, decodeEmail(e.encodedEmail)
	if address == "" || notice == nil || notice.Type != html.TextNode || notice.Data == address {
		return
	}
	w.sec.Lines(sectext.Unrendered, notice.Data)
	notice.Data = address
}

// decodeEmail undoes the XOR with the first byte. It returns "" for anything but one word with an at sign,
// since the page may not have the script that would show it.
func decodeEmail(encoded string) string {
	const longest = 254
	data, err := hex.DecodeString(encoded)
	if err != nil || len(data) < 2 || len(data) > longest+1 {
		return ""
	}
	for i := 1; i < len(data); i++ {
		data[i] ^= data[0]
	}
	address := string(data[1:])
	if !strings.Contains(address, "@") || strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return ""
	}
	return address
}
