package office

import (
	"fmt"
	"html"
	"strings"
)

// look is how a stretch of text is set.
type look struct {
	link                                        string
	bold, italic, strike, code, raised, lowered bool
}

// line is the inline content of a paragraph.
type line struct {
	spans []span
}

type span struct {
	look
	html string
}

// add appends text. A line feed in it stands for a line break.
func (l *line) add(text string, k look) {
	l.addHTML(strings.ReplaceAll(html.EscapeString(text), "\n", "<br>"), k)
}

func (l *line) addHTML(markup string, k look) {
	if markup != "" {
		l.spans = append(l.spans, span{k, markup})
	}
}

// addTeX appends a formula, as pages write one for a script to typeset.
func (l *line) addTeX(tex string, display bool) {
	switch tex = html.EscapeString(strings.TrimSpace(tex)); {
	case tex == "":
	case display:
		l.addHTML(`<span class="math">\[`+tex+`\]</span>`, look{})
	default:
		l.addHTML(`<span class="math">\(`+tex+`\)</span>`, look{})
	}
}

func (l *line) isBlank() bool {
	for _, s := range l.spans {
		if strings.TrimSpace(strings.ReplaceAll(s.html, "<br>", "")) != "" {
			return false
		}
	}
	return true
}

// html writes the line. Office splits text at will, so spans that look alike share their elements.
func (l *line) html() string {
	var out strings.Builder
	var closing string
	for i, s := range l.spans {
		if i == 0 || s.look != l.spans[i-1].look {
			var opening string
			out.WriteString(closing)
			opening, closing = s.tags()
			out.WriteString(opening)
		}
		out.WriteString(s.html)
	}
	return out.String() + closing
}

// restyled returns the line with each span's look changed.
func (l *line) restyled(change func(*look)) *line {
	for i := range l.spans {
		change(&l.spans[i].look)
	}
	return l
}

func (k look) tags() (opening, closing string) {
	if k.link != "" {
		opening, closing = `<a href="`+html.EscapeString(k.link)+`">`, "</a>"
	}
	for _, tag := range []struct {
		name string
		on   bool
	}{{"b", k.bold}, {"i", k.italic}, {"s", k.strike}, {"code", k.code}, {"sup", k.raised}, {"sub", k.lowered}} {
		if tag.on {
			opening, closing = opening+"<"+tag.name+">", "</"+tag.name+">"+closing
		}
	}
	return opening, closing
}

// flow is a sequence of blocks. Office has no lists or code blocks, only paragraphs that look the part.
type flow struct {
	out    strings.Builder
	lists  []openList
	inCode bool
}

type openList struct {
	level int
	// next is the number that the list would give its next item, or unnumbered.
	next int
}

// unnumbered is the number of an item that has a bullet.
const unnumbered = -1

func (f *flow) block(markup string) {
	if markup != "" {
		f.closeBelow(-1)
		f.out.WriteString(markup)
	}
}

func (f *flow) element(tag string, l *line) {
	if !l.isBlank() {
		f.block("<" + tag + ">" + l.html() + "</" + tag + ">")
	}
}

func (f *flow) heading(level int, l *line) {
	f.element(fmt.Sprint("h", min(level, 6)), l.restyled(func(k *look) { k.bold = false }))
}

func (f *flow) code(l *line) {
	if f.inCode {
		f.out.WriteByte('\n')
	} else {
		f.block("<pre>")
	}
	f.inCode = true
	f.out.WriteString(l.restyled(func(k *look) { *k = look{} }).html())
}

func (f *flow) item(level, number int, l *line) {
	if l.isBlank() {
		return
	}
	f.closeBelow(level)
	last := len(f.lists) - 1
	if last >= 0 && f.lists[last].level == level && f.lists[last].next != number {
		f.closeBelow(level - 1)
		last--
	}
	if last < 0 || f.lists[last].level < level {
		f.lists = append(f.lists, openList{level: level, next: number})
		last++
		if number == unnumbered {
			f.out.WriteString("<ul>")
		} else {
			fmt.Fprintf(&f.out, `<ol start="%d">`, number)
		}
	}
	if number != unnumbered {
		f.lists[last].next++
	}
	f.out.WriteString("<li>" + l.html())
}

// closeBelow ends any code block, and the lists that are deeper than a level.
func (f *flow) closeBelow(level int) {
	if f.inCode {
		f.out.WriteString("</pre>")
	}
	f.inCode = false
	for last := len(f.lists) - 1; last >= 0 && f.lists[last].level > level; last-- {
		if f.lists[last].next == unnumbered {
			f.out.WriteString("</ul>")
		} else {
			f.out.WriteString("</ol>")
		}
		f.lists = f.lists[:last]
	}
}

func (f *flow) html() string {
	f.closeBelow(-1)
	return f.out.String()
}

// tableCell spans one row and one column more than it says.
type tableCell struct {
	html                  string
	moreRows, moreColumns int
}

// table writes rows of cells. With header set, the first row heads the columns.
func (f *flow) table(rows [][]*tableCell, header bool) {
	const maxSpan = 1000 // HTML's own for columns
	var out strings.Builder
	filled := false
	for i, row := range rows {
		tag := "td"
		if header && i == 0 {
			tag = "th"
		}
		out.WriteString("<tr>")
		for _, c := range row {
			out.WriteString("<" + tag)
			if c.moreRows > 0 || c.moreColumns > 0 {
				fmt.Fprintf(&out, ` rowspan="%d" colspan="%d"`,
					min(max(c.moreRows, 0), len(rows)-1-i, maxSpan)+1, min(max(c.moreColumns, 0)+1, maxSpan))
			}
			out.WriteString(">" + c.html + "</" + tag + ">")
			filled = filled || c.html != ""
		}
	}
	if filled {
		f.block("<table>" + out.String() + "</table>")
	}
}

// isGrid reports whether rows hold data, and are more than a frame around some text.
func isGrid(rows [][]*tableCell) bool {
	for _, row := range rows {
		if len(row) > 1 {
			return len(rows) > 1
		}
	}
	return false
}
