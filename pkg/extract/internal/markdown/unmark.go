package markdown

import (
	"regexp"
	"strconv"
)

// inlineMark matches an escaped character, or markup that a Renderer writes inside a line.
var inlineMark = regexp.MustCompile("\\\\([[:punct:]])|!?\\[|\\]|~~|[*`]")

// unmark returns about what a reader sees of a line: its text without inline markup and link destinations.
func unmark(line string) string {
	line = destination.ReplaceAllString(line, "]")
	return inlineMark.ReplaceAllString(line, "$1")
}

func decodeJSONEscapes(s string) string {
	return jsonEscape.ReplaceAllStringFunc(s, func(escape string) string {
		decoded, _ := strconv.Unquote(`"` + escape + `"`) // Half a surrogate pair gives nothing.
		return decoded
	})
}
