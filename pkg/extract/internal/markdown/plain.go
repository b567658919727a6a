package markdown

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// destination matches what Renderer.destination writes: brackets are escaped, or make a simple pair.
	destination = regexp.MustCompile(`\]\((https?://(?:\\.|[^\s\\()]|\((?:\\.|[^\s\\()])*\))*)\)`)
	backslash   = regexp.MustCompile(`\\([[:punct:]])`)
	jsonEscape  = regexp.MustCompile(`\\u[[:xdigit:]]{4}|\\[bfnrt]`)

	escapedInLink = strings.NewReplacer("`", "%60", "<", "%3C")
)

// Destinations returns the addresses of a line's links and images.
func Destinations(line string) (addresses []string) {
	for _, match := range destination.FindAllStringSubmatch(line, -1) {
		addresses = append(addresses, unescape(match[1]))
	}
	return addresses
}

// LinkKey is the same for a link's address and for its destination in the Markdown.
func LinkKey(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return escapedInLink.Replace(address)
}

func unescape(s string) string { return backslash.ReplaceAllString(s, "$1") }

// lettersAndDigits is what a text has in common with its form in Markdown or in a JSON string. It leaves out
// link destinations.
func lettersAndDigits(s string) string {
	s = destination.ReplaceAllString(s, "]")
	s = jsonEscape.ReplaceAllStringFunc(s, func(escape string) string {
		decoded, _ := strconv.Unquote(`"` + escape + `"`) // Half a surrogate pair gives nothing.
		return decoded
	})
	return strings.Map(func(r rune) rune {
		if isWord(r) {
			return r
		}
		return -1
	}, s)
}
