package markdown

import (
	"strings"
	"unicode/utf8"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
)

// special marks the bytes that can mean something in the middle of a line.
var special = [256]bool{'\\': true, '`': true, '*': true, '_': true, '[': true, ']': true, '(': true,
	'<': true, '&': true, '~': true, '|': true, '\n': true}

// pairings says which marks have something to pair with in a block. It is filled on first need.
type pairings struct {
	known                bool
	stars, tildes        bool
	lastUnderscore       int
	hasAt, hasDefinition bool
}

func (l *line) pairs() *pairings {
	if s := l.text; !l.pairings.known {
		l.pairings = pairings{
			known:          true,
			stars:          l.marked || strings.Count(s, "*") > 1,
			tildes:         l.marked || strings.Count(s, "~") > 1,
			lastUnderscore: strings.LastIndexByte(s, '_'),
			hasAt:          strings.Contains(s, "@"),
			hasDefinition:  strings.Contains(s, "]:"),
		}
	}
	return &l.pairings
}

// plain writes text with a backslash before each character that would otherwise be read as markup.
func (r *Renderer) plain(start, end int32) {
	l := &r.line
	i, stop := int(start-l.offset), int(end-l.offset)
	for s := l.text; i < stop && !r.full(); {
		if len(r.out) == l.start && !l.oneLine {
			if at := l.blockMarkAt(i); at >= 0 && at < stop {
				r.write(s[i:at], `\`, s[at:at+1])
				i = at + 1
				continue
			}
		}
		if s[i] == ':' && len(r.out) > l.start && r.out[len(r.out)-1] == ']' && i == int(start-l.offset) {
			r.out = append(r.out, '\\') // After a footnote's mark, it would define the footnote.
		}
		from := i
		for i < stop && !special[s[i]] {
			i++
		}
		r.write(s[from:i])
		if i < stop {
			i = r.specialByte(i, stop)
		}
	}
}

// specialByte writes the special byte at i, and returns where to go on.
func (r *Renderer) specialByte(i, stop int) int {
	l := &r.line
	s := l.text
	c, end := s[i], i+1
	// Past the end of this stretch, markup of ours may follow.
	next := byte('*')
	if end < stop {
		next = s[end]
	} else if end == len(s) && !l.marked && !l.inLink {
		next = ' '
	}
	escape := false
	switch c {
	case '\n':
		if l.oneLine || l.inLink {
			r.out = append(r.out, ' ')
		} else {
			r.write("  ")
			r.newLine()
			l.start = len(r.out)
		}
		return end
	case '\\':
		escape = next < utf8.RuneSelf && next != ' ' && !text.IsAlnum(next) || end == len(s)
	case '`':
		escape = true
	case '*':
		escape = l.pairs().stars && (next != ' ' || len(r.out) == 0 || r.out[len(r.out)-1] != ' ')
	case '~':
		escape = l.pairs().tildes
	case '_':
		for end < stop && s[end] == '_' {
			end++
		}
		before, _ := utf8.DecodeLastRune(r.out[l.start:])
		escape = !isWord(before) && (end == stop || s[end] != ' ') && l.pairs().lastUnderscore >= end
	case '[':
		escape = l.inLink || next == '^'
	case ']':
		escape = l.inLink
	case '(':
		escape = len(r.out) > l.start && r.out[len(r.out)-1] == ']'
	case '<':
		escape = next != ' ' && (text.IsLetter(next) || strings.IndexByte("/!?*", next) >= 0 || l.pairs().hasAt)
	case '&':
		escape = startsEntity(s[end:])
	case '|':
		escape = l.inCell
	}
	for ; i < end; i++ {
		if escape {
			r.out = append(r.out, '\\')
		}
		r.out = append(r.out, c)
	}
	return end
}

// blockMarkAt returns the offset of the byte that would make the line at i start a block, or -1.
func (l *line) blockMarkAt(i int) int {
	if text.IsLetter(l.text[i]) {
		return -1
	}
	s, _, _ := strings.Cut(l.text[i:], "\n")
	if s == "" {
		return -1
	}
	endsMark := func(n int) bool { return n == len(s) || s[n] == ' ' }
	starts := false
	switch s[0] {
	case '>':
		starts = true
	case '#':
		starts = endsMark(len(s) - len(strings.TrimLeft(s, "#")))
	case '-', '+', '*':
		starts = endsMark(1) || strings.Trim(s, "-*|: ") == ""
	case '=', '|', ':':
		starts = strings.Trim(s, "-=|: ") == ""
	case '_':
		starts = strings.Trim(s, "_ ") == ""
	case '[':
		starts = l.pairs().hasDefinition || sectext.IsMarker(s)
	default:
		n := len(s) - len(strings.TrimLeft(s, "0123456789"))
		if n > 0 && n < len(s) && (s[n] == '.' || s[n] == ')') && endsMark(n+1) {
			return i + n
		}
	}
	if starts {
		return i
	}
	return -1
}

// startsEntity reports whether an ampersand before s would begin a character reference.
func startsEntity(s string) bool {
	s = strings.TrimPrefix(s, "#")
	n := 0
	for n < len(s) && n < 32 && text.IsAlnum(s[n]) {
		n++
	}
	return n > 0 && n < len(s) && s[n] == ';'
}

// destination closes a link's text and writes its address.
func (r *Renderer) destination(url string) {
	r.write("](")
	from := 0
	for i := range len(url) {
		if c := url[i]; special[c] || c <= ' ' {
			replacement := ""
			switch {
			case c == '(' && simplePair(url, i), c == '&' && !startsEntity(url[i+1:]):
			case c == '(', c == '\\', c == '&', c == '|' && r.line.inCell:
				replacement = `\` + string(c)
			case c == '`':
				replacement = "%60"
			case c == '<':
				replacement = "%3C"
			case c <= ' ':
				replacement = "%20"
			}
			if replacement != "" {
				r.write(url[from:i], replacement)
				from = i + 1
			}
		} else if c == ')' && !closesPair(url, i) {
			r.write(url[from:i], `\`)
			from = i
		}
	}
	r.write(url[from:], ")")
}

// simplePair reports whether the next bracket after the opening one at i closes it.
func simplePair(url string, i int) bool {
	n := strings.IndexAny(url[i+1:], "()")
	return n >= 0 && url[i+1+n] == ')'
}

func closesPair(url string, i int) bool {
	n := strings.LastIndexAny(url[:i], "()")
	return n >= 0 && url[n] == '('
}

// formula writes TeX between dollar signs. Spaces mean nothing to TeX, so they break up what a
// Markdown reader without maths would take for a tag or a link.
func (r *Renderer) formula(tex string, display bool) {
	delimiter := "$"
	if display {
		delimiter = "$$"
	}
	r.write(delimiter)
	for i := range len(tex) {
		c, last := tex[i], r.out[len(r.out)-1]
		switch {
		case c == '`':
			r.out = append(r.out, '\'')
		case c == '|' && r.line.inCell && last == '\\':
			r.write("Vert ")
		case c == '|' && r.line.inCell:
			r.write(`\vert `)
		case c == '[' && r.line.inLink:
			r.write(`\lbrack `)
		case c == ']' && r.line.inLink:
			r.write(`\rbrack `)
		case last == '<' && c != ' ', last == ']' && (c == '(' || c == ':'), c == '$' && last != '\\':
			r.out = append(r.out, ' ', c)
		default:
			r.out = append(r.out, c)
		}
	}
	if last := r.out[len(r.out)-1]; last == '<' || last == '\\' {
		r.write(" {}")
	}
	r.write(delimiter)
}
