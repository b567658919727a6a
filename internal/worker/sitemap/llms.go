package sitemap

import (
	"strings"

	"github.com/yuin/goldmark/util"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"baleen/pkg/weburl"
)

// LLMSText reads the links of an llms.txt (https://llmstxt.org) into List.Pages: Markdown links and
// bare URLs, but not images or code. It takes one pass, where a Markdown parser can take quadratic time.
func LLMSText(body []byte, base weburl.URL) (List, error) {
	if len(body) > MaxBytes {
		return List{}, errTooLarge()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil || isHTML(text) {
		return List{}, errNotAList()
	}
	c := collector{base: base}
	fence := ""
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		switch lineFence := fenceOf(line); {
		case c.Truncated:
			return c.List, nil
		case fence == "" && lineFence != "":
			fence = lineFence
		case fence == "":
			c.readLinks(line)
		case lineFence == line && strings.HasPrefix(lineFence, fence):
			fence = ""
		}
	}
	return c.List, nil
}

// fenceOf returns the backticks or tildes with which a line opens or closes a code block.
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

func (c *collector) readLinks(line string) {
	var inImage bool
	var brackets int
	for line != "" && !c.Truncated {
		href, rest := "", line[1:]
		switch line[0] {
		case '\\':
			rest = line[min(2, len(line)):]
		case '`':
			if _, after, closed := strings.Cut(strings.TrimLeft(line, "`"), "`"); closed {
				rest = after
			}
			rest = strings.TrimLeft(rest, "`")
		case '!':
			inImage = inImage || strings.HasPrefix(rest, "[")
		case '[':
			brackets++
		case ']':
			if strings.HasPrefix(rest, "(") {
				href, rest = cutDestination(strings.TrimLeft(rest[1:], " \t"))
			}
			if inImage {
				href = ""
			}
			inImage, brackets = false, max(brackets-1, 0)
		case 'h':
			if brackets == 0 && isAbsolute(line) {
				href, rest = cutDestination(line)
				href = strings.TrimRight(href, ".,;:!?*'")
			}
		}
		if href != "" {
			c.add(&c.Pages, string(util.ResolveEntityNames(util.UnescapePunctuations([]byte(href)))))
		}
		line = rest
	}
}

// cutDestination splits off a URL: up to a space or an unmatched parenthesis, or all that is in angle brackets.
func cutDestination(s string) (href, rest string) {
	if inner, ok := strings.CutPrefix(s, "<"); ok {
		href, rest, _ = strings.Cut(inner, ">")
		return href, rest
	}
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
			if depth < 0 {
				return s[:i], s[i:]
			}
		case ' ', '\t', '<', '>', '"', '`':
			return s[:i], s[i:]
		}
	}
	return s, ""
}
