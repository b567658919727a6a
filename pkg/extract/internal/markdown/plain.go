package markdown

import (
	"regexp"
	"strings"
)

var (
	// destination matches what Renderer.destination writes: brackets are escaped, or make a simple pair.
	destination = regexp.MustCompile(`\]\(((?:https?://|#)(?:\\.|[^\s\\()]|\((?:\\.|[^\s\\()])*\))*)\)`)
	backslash   = regexp.MustCompile(`\\([[:punct:]])`)
	jsonEscape  = regexp.MustCompile(`\\u[[:xdigit:]]{4}|\\[bfnrt]`)

	escapedInLink = strings.NewReplacer("`", "%60", "<", "%3C")
	inlineMarks   = strings.NewReplacer(`\`, "", "*", "", "~", "", "`", "", "[", "", "]", "")
)

// Destinations returns the addresses of a line's links, images and anchors.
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
	s = decodeJSONEscapes(s)
	return strings.Map(keepWord, s)
}

func keepWord(r rune) rune {
	if isWord(r) {
		return r
	}
	return -1
}

// PlainText returns a line without link destinations and the marks of Markdown. It is the same for a block's text
// and for its line in the Markdown, be that a heading, an item or a link.
func PlainText(line string) string {
	line = inlineMarks.Replace(destination.ReplaceAllString(line, ""))
	line = strings.Join(strings.Fields(line), " ")
	line = line[len(containerMarks.FindString(line)):]
	return line[len(leafMarks.FindString(line)):]
}

// DropAddresses takes the addresses that match out of a line's destinations. It leaves their fragments, in
// a form that is still a destination.
func DropAddresses(line string, matches func(address string) bool) string {
	return destination.ReplaceAllStringFunc(line, func(match string) string {
		address, fragment, _ := strings.Cut(match[len("]("):len(match)-len(")")], "#")
		if address == "" || !matches(unescape(address)) {
			return match
		}
		return "](http://#" + fragment + ")"
	})
}
