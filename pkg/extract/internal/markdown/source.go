package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// Placeholder stands where a passage was withheld.
const Placeholder = "[passage withheld]"

// hardBreak ends a line whose paragraph goes on.
const hardBreak = "  "

// These match what a Renderer writes, which escapes any text that would look the same.
var (
	containerMarks = regexp.MustCompile(`^(?: |>|- |\d{1,9}[.)] |\[\^\d+\]: )*`)
	leafMarks      = regexp.MustCompile(`^(?:#{1,6} |\[[ x]\] )?`)
	openingFence   = regexp.MustCompile("^(`{3,})[^`]*$")
	delimiterRow   = regexp.MustCompile(`^[ >]*(?:\| --- )+\|$`)
)

// Source is Markdown that a Renderer wrote, as lines whose content can be withheld.
type Source struct{ lines []sourceLine }

type sourceLine struct {
	// before and after hold the line's place in a list, quote, heading, table or paragraph.
	before, content, after string
	withheld               bool
}

// ParseSource splits each line of a Renderer's output into its structure and its content.
func ParseSource(source string) *Source {
	texts := strings.Split(source, "\n")
	s := &Source{lines: make([]sourceLine, len(texts))}
	var fence string
	var fenceIndent, columns int
	for i, text := range texts {
		if fence != "" {
			indent := min(fenceIndent, len(text))
			s.lines[i] = sourceLine{before: text[:indent], content: text[indent:]}
			if text[indent:] == fence {
				s.lines[i] = sourceLine{before: text}
				fence = ""
			}
			continue
		}
		marks := containerMarks.FindString(text)
		content := text[len(marks):]
		if !strings.HasPrefix(content, "| ") {
			columns = 0
		} else if i+1 < len(texts) && delimiterRow.MatchString(texts[i+1]) {
			columns = strings.Count(texts[i+1], "|") - 1
		}
		switch opening := openingFence.FindStringSubmatch(content); {
		case opening != nil:
			fence, fenceIndent = opening[1], len(marks)
			s.lines[i] = sourceLine{before: text}
		case columns > 0:
			s.lines[i] = sourceLine{before: marks + "| ", content: content[2:], after: strings.Repeat(" |", columns)}
		default:
			leaf := leafMarks.FindString(content)
			lineBreak := content[len(strings.TrimRight(content, " ")):]
			s.lines[i] = sourceLine{before: marks + leaf, content: content[len(leaf):], after: lineBreak}
		}
	}
	return s
}

// hasText is false for a line that is only structure, or was withheld from an earlier Source.
func (l *sourceLine) hasText() bool {
	content := strings.Trim(l.content, " \t|-")
	return content != "" && content != Placeholder
}

// WithholdFrom withholds the first line with text, from the given one on.
func (s *Source) WithholdFrom(index int) {
	for i := index; i < len(s.lines); i++ {
		if s.lines[i].hasText() {
			s.lines[i].withheld = true
			return
		}
	}
}

// WithholdLinks withholds each line that links to one of the addresses, or spells it out.
func (s *Source) WithholdLinks(addresses map[string]bool) {
	var keys []string
	for address := range addresses {
		keys = append(keys, LinkKey(address))
	}
	s.withholdHolding(keys, func(content string) string { return escapedInLink.Replace(unescape(content)) })
}

// WithholdText withholds each line that holds one of the texts, whatever markup lies between its words.
func (s *Source) WithholdText(texts []string) {
	var keys []string
	for _, text := range texts {
		keys = append(keys, lettersAndDigits(text))
	}
	s.withholdHolding(keys, lettersAndDigits)
}

func (s *Source) withholdHolding(keys []string, normalize func(string) string) {
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	if len(keys) == 0 {
		return
	}
	for i := range s.lines {
		line := &s.lines[i]
		content := normalize(line.content)
		if line.hasText() && slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(content, key) }) {
			line.withheld = true
		}
	}
}

// PlainForms returns each block that has markup between its words, without that markup.
func (s *Source) PlainForms() (forms []string) {
	for _, block := range s.blocks() {
		plain := make([]string, len(block))
		hasMarkup := false
		for i, content := range block {
			plain[i] = unmark(content)
			hasMarkup = hasMarkup || !strings.Contains(content, plain[i])
		}
		if hasMarkup {
			forms = append(forms, strings.Join(plain, "\n"))
		}
	}
	return forms
}

// blocks returns the content of each paragraph's lines together, and that of each cell or other line alone.
func (s *Source) blocks() (blocks [][]string) {
	var paragraph []string
	for _, line := range s.lines {
		switch {
		case strings.HasSuffix(line.after, "|"):
			for cell := range strings.SplitSeq(strings.TrimSuffix(line.content, " |"), " | ") {
				blocks = append(blocks, []string{cell})
			}
		case line.after == hardBreak:
			paragraph = append(paragraph, line.content)
		default:
			blocks = append(blocks, append(paragraph, line.content))
			paragraph = nil
		}
	}
	return blocks
}

// Withheld returns the content of the withheld lines.
func (s *Source) Withheld() (contents []string) {
	for _, line := range s.lines {
		if line.withheld {
			contents = append(contents, line.content)
		}
	}
	return contents
}

// WithholdsAny reports whether any line from first to last is withheld.
func (s *Source) WithholdsAny(first, last int) bool {
	for i := max(first, 0); i <= last && i < len(s.lines); i++ {
		if s.lines[i].withheld {
			return true
		}
	}
	return false
}

// String returns the Markdown with a placeholder for each withheld line's content.
func (s *Source) String() string {
	texts := make([]string, len(s.lines))
	for i, line := range s.lines {
		texts[i] = line.before + line.content
		if line.withheld {
			texts[i] = line.before + Placeholder + line.after
		}
	}
	return strings.Join(texts, "\n")
}
