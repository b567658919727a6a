package pdf

import (
	"bytes"
	"fmt"
	"html"
	"strconv"
	"strings"

	"baleen/internal/worker/document/pdf/layout"
	"baleen/internal/worker/document/pdf/page"
)

// writer writes blocks as HTML. All text passes through text.
type writer struct {
	bytes.Buffer
	page int
	// lists has the element's name of each open list.
	lists []string
}

func (c *content) html() []byte {
	w := &writer{}
	w.WriteString(`<!DOCTYPE html><meta charset="utf-8">`)
	if c.showsTitle() {
		w.element("<title>", c.title, "</title>")
	}
	w.WriteString("<body>\n")
	for _, b := range c.blocks {
		w.block(b)
	}
	w.closeLists(0)
	for _, text := range c.hidden {
		w.element("<p hidden>", text, "</p>\n")
	}
	// A template is scanned as hidden text is, but gives no warning of it: nearly every file has some metadata.
	w.WriteString("<template>")
	seen := map[string]bool{}
	for _, text := range c.metadata {
		if !seen[text] {
			seen[text] = true
			w.element("<p>", text, "</p>\n")
		}
	}
	w.WriteString("</template>")
	return w.Bytes()
}

// showsTitle reports whether the title in the file's properties stands on its first page. Else it is hidden text.
func (c *content) showsTitle() bool {
	var first strings.Builder
	for _, b := range c.blocks {
		if b.Page != c.blocks[0].Page {
			break
		}
		for _, s := range b.Spans {
			first.WriteString(s.Text)
		}
		first.WriteByte(' ')
	}
	return strings.Contains(first.String(), c.title)
}

func (w *writer) text(text string) { w.WriteString(html.EscapeString(text)) }

func (w *writer) element(start, text, end string) {
	if strings.TrimSpace(text) != "" {
		w.WriteString(start)
		w.text(text)
		w.WriteString(end)
	}
}

func (w *writer) block(b *layout.Block) {
	name := "p"
	switch b.Kind {
	case layout.Heading:
		name = "h" + strconv.Itoa(b.Level)
	case layout.Item:
		name = "li"
	case layout.Code:
		name = "pre"
	case layout.Table:
		name = "table"
	case layout.Paragraph:
	}
	if b.Kind == layout.Item {
		w.openList(b)
	} else {
		w.closeLists(0)
	}
	w.WriteString("<" + name)
	if b.Page != w.page {
		w.page = b.Page
		fmt.Fprintf(w, ` id="page=%d"`, b.Page)
	}
	if b.Number > 0 {
		fmt.Fprintf(w, ` value="%d"`, b.Number)
	}
	w.WriteByte('>')
	if b.Kind == layout.Heading {
		w.spans(b.Spans, page.Monospace)
	} else {
		w.spans(b.Spans, page.Bold|page.Italic|page.Monospace)
	}
	w.rows(b.Rows)
	if b.Kind != layout.Item { // An item stays open for the lists inside it.
		w.WriteString("</" + name + ">\n")
	}
}

func (w *writer) openList(item *layout.Block) {
	const maxDepth = 8
	name, depth := "ul", min(item.Level, len(w.lists)+1, maxDepth)
	if item.Number > 0 {
		name = "ol"
	}
	w.closeLists(depth)
	if len(w.lists) == depth && w.lists[depth-1] == name {
		w.WriteString("</li>\n")
		return
	}
	w.closeLists(depth - 1)
	w.lists = append(w.lists, name)
	if item.Number > 0 {
		fmt.Fprintf(w, `<ol start="%d">`, item.Number)
	} else {
		w.WriteString("<ul>")
	}
}

func (w *writer) closeLists(depth int) {
	for n := len(w.lists); n > depth; n-- {
		w.WriteString("</li></" + w.lists[n-1] + ">\n")
		w.lists = w.lists[:n-1]
	}
}

func (w *writer) rows(rows [][]layout.Cell) {
	for _, row := range rows {
		w.WriteString("<tr>")
		for _, c := range row {
			name := "td"
			if c.Header {
				name = "th"
			}
			w.WriteString("<" + name)
			if c.RowSpan > 1 || c.ColSpan > 1 {
				fmt.Fprintf(w, ` rowspan="%d" colspan="%d"`, c.RowSpan, c.ColSpan)
			}
			w.WriteByte('>')
			w.spans(c.Spans, page.Bold|page.Italic|page.Monospace)
			w.WriteString("</" + name + ">")
		}
		w.WriteString("</tr>\n")
	}
}

// spans writes text with its links, and with those of its styles that are among shown.
func (w *writer) spans(spans []layout.Span, shown page.Style) {
	url := ""
	for _, s := range spans {
		w.link(url, s.URL)
		url = s.URL
		var end string
		for _, e := range []struct {
			name    string
			applies bool
		}{
			{"b", s.Style&shown&page.Bold != 0}, {"i", s.Style&shown&page.Italic != 0},
			{"sup", s.Raised}, {"code", s.Style&shown&page.Monospace != 0},
		} {
			if e.applies {
				w.WriteString("<" + e.name + ">")
				end = "</" + e.name + ">" + end
			}
		}
		w.text(s.Text)
		w.WriteString(end)
	}
	w.link(url, "")
}

// link goes from one address to another. An empty one is no link.
func (w *writer) link(from, to string) {
	if from != to && from != "" {
		w.WriteString("</a>")
	}
	if from != to && to != "" {
		w.WriteString(`<a href="`)
		w.text(to)
		w.WriteString(`">`)
	}
}
