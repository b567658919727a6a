package view

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
)

// write adds visible text to the open block.
func (w *walker) write(data string, parent *html.Node, s *scope) {
	if w.gap != noGap && data != "" && w.midWord() && w.gap.separates(w.Text[len(w.Text)-1], data) {
		w.Text = append(w.Text, ' ')
		w.addRun(len(w.Text)-1, Run{})
	}
	w.gap = noGap
	start := len(w.Text)
	if s.pre {
		w.Text = text.Append(w.Text, data)
	} else {
		w.Text = text.AppendCollapsed(w.Text, int(w.open.Start), data)
	}
	if len(w.Text) == start {
		return
	}
	if w.open.Inline == nil {
		w.open.Inline = parent
	}
	w.addRun(start, Run{Style: s.style, Target: s.target})
}

// addRun gives the text from start onwards the style and target of run.
func (w *walker) addRun(start int, run Run) {
	if n := len(w.Runs); n > int(w.open.FirstRun) {
		if last := &w.Runs[n-1]; last.Style == run.Style && last.Target == run.Target && run.Style&(Math|Image) == 0 {
			last.End = int32(len(w.Text))
			return
		}
	}
	run.Start, run.End = int32(start), int32(len(w.Text))
	w.Runs = append(w.Runs, run)
}

// cut shortens the open block to end at the given offset.
func (w *walker) cut(end int) {
	w.Text = w.Text[:end]
	for n := len(w.Runs); n > int(w.open.FirstRun); n-- {
		if last := &w.Runs[n-1]; int(last.Start) < end {
			last.End = int32(end)
			return
		}
		w.Runs = w.Runs[:n-1]
	}
}

func (w *walker) midWord() bool {
	return len(w.Text) > int(w.open.Start) && w.Text[len(w.Text)-1] > ' '
}

func (w *walker) midLine() bool {
	return len(w.Text) > int(w.open.Start) && w.Text[len(w.Text)-1] != '\n'
}

// trimSpace takes back the space that the open line ends with.
func (w *walker) trimSpace() {
	if w.midLine() && !w.midWord() {
		w.cut(len(w.Text) - 1)
	}
}

// lineBreak takes a br element. Two in a row end the paragraph.
func (w *walker) lineBreak() {
	if !w.midLine() {
		w.endBlock()
		return
	}
	w.trimSpace()
	w.Text = append(w.Text, '\n')
	w.addRun(len(w.Text)-1, Run{})
}

func (w *walker) endBlock() {
	w.gap = noGap
	if len(w.Text) == int(w.open.Start) {
		w.passOnTextless()
		return
	}
	b := w.open
	content := w.Text[b.Start:]
	switch {
	case len(bytes.TrimSpace(content)) == 0:
		content = nil
	case w.Boxes[w.box].Kind == Pre:
		content = bytes.TrimRight(content, "\n")
	default:
		content = bytes.TrimRight(content, " \n")
	}
	w.cut(int(b.Start) + len(content))
	if len(content) > 0 {
		b.End, b.EndRun = int32(len(w.Text)), int32(len(w.Runs))
		b.Box, b.EndTextless = w.box, int32(len(w.Textless))
		w.Blocks = append(w.Blocks, b)
	}
	w.open = Block{Start: int32(len(w.Text)), FirstRun: int32(len(w.Runs)), FirstTextless: int32(len(w.Textless))}
}

func (w *walker) openBox(n *html.Node, kind Kind, region Region) int32 {
	w.endBlock()
	region |= w.Boxes[w.box].Region
	w.Boxes = append(w.Boxes, Box{Node: n, Kind: kind, Region: region, Parent: w.box, FirstBlock: int32(len(w.Blocks))})
	w.box = int32(len(w.Boxes) - 1)
	return w.box
}

func (w *walker) closeBox(index int32) {
	w.endBlock()
	box := &w.Boxes[index]
	box.End, box.EndBlock = int32(len(w.Boxes)), int32(len(w.Blocks))
	w.box = box.Parent
	if box.FirstBlock == box.EndBlock && box.Kind != Cell && box.Kind != Rule && (box.Kind != Row || box.End == index+1) {
		clear(w.Boxes[index:])
		w.Boxes = w.Boxes[:index]
	}
}

// writeOwnRun adds text that is a run of its own, such as a formula.
func (w *walker) writeOwnRun(data string, parent *html.Node, run Run) {
	start := len(w.Text)
	w.Text = bytes.TrimRight(text.AppendCollapsed(w.Text, start, data), " ")
	if len(w.Text) <= start {
		w.Text = w.Text[:start]
		return
	}
	if w.open.Inline == nil {
		w.open.Inline = parent
	}
	w.addRun(start, run)
}

func (w *walker) image(e *element, s *scope) {
	if !w.opts.Images || s.hidden != "" || markup.Attr(e.Node, "width") == "1" {
		return
	}
	for _, name := range []string{"data-src", "data-lazy-src", "src"} {
		src := strings.TrimSpace(markup.Attr(e.Node, name))
		if src == "" {
			continue
		}
		if url := w.links.Resolve(src); url != "" {
			alt := cmp.Or(strings.TrimSpace(markup.Attr(e.Node, "alt")), "image")
			w.writeOwnRun(alt, e.Node, Run{Style: Image, Target: s.target, Source: w.addTarget(Target{URL: url})})
			return
		}
	}
}

// checkbox marks the state of an item in a task list, or of a table's cell.
func (w *walker) checkbox(e *element, s *scope) {
	startsItem := (w.Boxes[w.box].Kind == Item || w.Boxes[w.box].Kind == Cell) && !w.midLine()
	if !startsItem || markup.Attr(e.Node, "type") != "checkbox" || !markup.HasAttr(e.Node, "disabled") {
		return
	}
	if markup.HasAttr(e.Node, "checked") {
		w.text("[x] ", e.Node, s)
	} else {
		w.text("[ ] ", e.Node, s)
	}
}
