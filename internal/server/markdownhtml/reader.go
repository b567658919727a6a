package markdownhtml

import (
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Passage is a stretch of Markdown, in bytes. Its zero value is none.
type Passage struct{ Start, End int }

// ForReader returns HTML for a person: each block has its direction, a keyboard can reach what scrolls, and images
// are links. The passage is marked, and its first mark has the id "passage".
func ForReader(markdown string, passage Passage) string {
	source := []byte(markdown)
	m := &marker{Passage: passage}
	converter := newConverter(markdown, false, util.Prioritized(m, -1))
	root := converter.Parser().Parse(text.NewReader(source))
	m.hasRightToLeft = setDirections(root, source).rightToLeft > 0
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if node.Kind() == extast.KindTable {
			node.SetAttributeString("tabindex", []byte("0"))
		}
		return ast.WalkContinue, nil
	})
	var out strings.Builder
	_ = converter.Renderer().Render(&out, source, root) // a strings.Builder does not fail
	return out.String()
}

// marker renders the nodes that hold text.
type marker struct {
	Passage
	anchored, hasRightToLeft bool
}

func (m *marker) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindText, m.text)
	r.Register(ast.KindCodeSpan, codeSpan)
	for _, kind := range []ast.NodeKind{ast.KindCodeBlock, ast.KindFencedCodeBlock, ast.KindHTMLBlock} {
		r.Register(kind, m.codeBlock)
	}
}

// mark returns a segment as HTML, with a mark around its part of the passage.
func (m *marker) mark(segment text.Segment, escape func(start, end int) string) string {
	start, end := max(m.Start, segment.Start), min(m.End, segment.Stop)
	if start >= end {
		return escape(segment.Start, segment.Stop)
	}
	tag := "<mark>"
	if !m.anchored {
		tag = `<mark id="passage">`
		m.anchored = true
	}
	return escape(segment.Start, start) + tag + escape(start, end) + "</mark>" + escape(end, segment.Stop)
}

func (m *marker) text(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	n := node.(*ast.Text)
	out := m.mark(n.Segment, func(start, end int) string {
		if n.IsRaw() {
			return html.EscapeString(string(source[start:end]))
		}
		var escaped buffer
		markup.DefaultWriter.Write(&escaped, source[start:end])
		if m.hasRightToLeft {
			return markSuffixes(escaped.String())
		}
		return escaped.String()
	})
	switch {
	case n.HardLineBreak():
		out += "<br>\n"
	case n.SoftLineBreak():
		out += "\n"
	}
	_, err := w.WriteString(out)
	return ast.WalkContinue, err
}

// codeSpan leaves the text to its children, unlike the library's renderer, so that it can be marked.
func codeSpan(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	tag := "</code>"
	if entering {
		tag = "<code>"
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}

func (m *marker) codeBlock(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var code strings.Builder
	for _, line := range linesOf(node) {
		code.WriteString(strings.Repeat(" ", line.Padding))
		code.WriteString(m.mark(line, func(start, end int) string { return html.EscapeString(string(source[start:end])) }))
	}
	_, err := w.WriteString(`<pre tabindex="0"><code>` + code.String() + "</code></pre>\n")
	return ast.WalkContinue, err
}

// buffer is a strings.Builder that the library's writers take.
type buffer struct{ strings.Builder }

func (*buffer) Available() int { return 0 }
func (*buffer) Buffered() int  { return 0 }
func (*buffer) Flush() error   { return nil }
