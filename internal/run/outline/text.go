package outline

import (
	"strings"
	"unicode/utf8"
)

// BytesPerToken turns a budget of tokens into bytes. It errs on the safe side for prose, where a token is nearer four.
const BytesPerToken = 3

// Fit returns the length of a start of text that has at most limit bytes, which must be 4 or more.
// It ends at the strongest break in its second half, and never inside a character.
func Fit(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, boundary := range []string{"\n\n", "\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[limit/2:limit], boundary); at >= 0 {
			return limit/2 + at + len(boundary)
		}
	}
	end := limit
	for end > limit-utf8.UTFMax+1 && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// Fence is the run of backticks or tildes that opened a code block, or "" outside one.
type Fence string

// Advance takes each line in turn, and says whether it belongs to a code block.
func (f *Fence) Advance(line string) bool {
	if *f != "" {
		line = strings.TrimLeft(strings.TrimSpace(line), "> ")
		if strings.HasPrefix(line, string(*f)) && strings.Trim(line, string(*f)[:1]) == "" {
			*f = ""
		}
		return true
	}
	if _, afterNote, found := strings.Cut(line, "]: "); found && strings.HasPrefix(line, "[^") {
		line = afterNote
	}
	line = strings.TrimLeft(line, "-*+0123456789.)> ") // a block may open a list item or a quote
	if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
			*f = Fence(line[:len(line)-len(info)])
		}
	}
	return *f != ""
}

// IsTableDelimiter reports whether a line is the one below a table's header.
func IsTableDelimiter(line string) bool {
	return strings.HasPrefix(line, "|") && strings.Trim(line, "|-: \n") == "" && strings.Contains(line, "-")
}
