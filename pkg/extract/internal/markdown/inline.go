package markdown

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
)

// line is the state of the block whose inline content is being written.
type line struct {
	// text is the block's, and offset where it starts in View.Text.
	text   string
	offset int32
	// start is where the current output line's content begins; end is where the last paragraph ended.
	start, end int
	// markEnd is where the last emphasis ended.
	markEnd int
	// oneLine is for headings and cells, which cannot hold a line break.
	oneLine, inCell, inLink bool
	// marked says that the block has emphasis or a formula, with which a lone asterisk could pair.
	marked bool
	// ignore holds the styles that the block has already, or must not have.
	ignore   view.Style
	pairings pairings
}

func (r *Renderer) paragraph(b *view.Block, c context) {
	r.startBlock()
	if c.heading > 0 {
		r.write("###### "[6-c.heading:])
		r.inline(b, line{oneLine: true, ignore: view.Strong}, 0)
		r.guardHeadingEnd()
		r.writeAnchors(" ")
		return
	}
	var add view.Style
	if c.label && r.Runs[b.FirstRun].Style&view.Code == 0 {
		add = view.Strong
	}
	r.inline(b, line{}, add)
	r.writeAnchors(" ")
	r.line.end = len(r.out)
}

// guardHeadingEnd keeps final hash signs from being read as the heading's closing marks.
func (r *Renderer) guardHeadingEnd() {
	i := len(r.out)
	for i > r.line.start && r.out[i-1] == '#' {
		i--
	}
	if i < len(r.out) && r.out[i-1] == ' ' {
		r.out = append(r.out, '#')
		r.out[i] = '\\'
	}
}

// inline writes a block's runs, with the style add on all of them.
func (r *Renderer) inline(b *view.Block, l line, add view.Style) {
	from := len(r.out)
	l.text, l.offset = r.BlockText(b), b.Start
	l.start = from
	r.noteTextless(b, b.Start, r.currentLine(), l.oneLine)
	runs := r.Runs[b.FirstRun:b.EndRun]
	for i := range runs {
		run := &runs[i]
		run.Style = (run.Style | add) &^ l.ignore
		if run.Style&view.Code != 0 && add == 0 { // Emphasis would cut the code into pieces.
			run.Style &^= view.Strong | view.Emphasis
		}
		if t := r.Targets[run.Target]; t.URL == "" && r.notes[t.Note] == 0 {
			run.Target = 0
		}
		l.marked = l.marked || run.Style&^view.Code != 0
	}
	l.markEnd = -1
	r.line = l
	for len(runs) > 0 && !r.full() {
		n := 1
		for n < len(runs) && runs[n].Target == runs[0].Target {
			n++
		}
		r.link(runs[:n])
		runs = runs[n:]
	}
	written := text.String(r.out[from:])
	b.Verbatim = len(written) >= len(l.text) && strings.Contains(written, l.text)
}

// trim narrows the text from start to end by the white space at its ends.
func (r *Renderer) trim(start, end int32) (from, to int32) {
	for start < end && r.Text[start] <= ' ' {
		start++
	}
	for start < end && r.Text[end-1] <= ' ' {
		end--
	}
	return start, end
}

// link writes runs that share a target.
func (r *Renderer) link(runs []view.Run) {
	index := runs[0].Target
	start, end := runs[0].Start, runs[len(runs)-1].End
	from, to := r.trim(start, end)
	target := r.Targets[index]
	// A link around several blocks is written once. One that starts a line could pass for a definition.
	if index == 0 || from == to || (index == r.lastLink || r.TextLinks) && target.URL != "" ||
		strings.Contains(text.String(r.Text[from:to]), "]:") {
		if index != 0 && index != r.lastLink && from < to {
			r.noteUnwritten(index, r.currentLine())
		}
		r.styled(runs, start, end, view.Strong)
		return
	}
	r.lastLink = index
	r.plain(start, from)
	if n := len(r.out); n > 0 && r.out[n-1] == '!' {
		r.out = append(r.out[:n-1], `\!`...)
	}
	if target.URL == "" {
		r.write("[^", strconv.Itoa(r.notes[target.Note]), "]")
	} else {
		r.out = append(r.out, '[')
		r.line.inLink = true
		r.styled(runs, from, to, view.Strong)
		r.line.inLink = false
		r.destination(target.URL)
	}
	r.plain(to, end)
}

// styled writes the part of runs between start and end, marking style and then each later one.
func (r *Renderer) styled(runs []view.Run, start, end int32, style view.Style) {
	if len(runs) == 1 && runs[0].Style == 0 {
		r.plain(start, end)
		return
	}
	for len(runs) > 0 {
		mask, n := style, 1
		if style == view.Code {
			mask = view.Code | view.Math | view.Image
		}
		have := runs[0].Style & mask
		for n < len(runs) && runs[n].Style&mask == have && have <= view.Code {
			n++
		}
		if from, to := max(start, runs[0].Start), min(end, runs[n-1].End); from < to {
			switch {
			case style == view.Code:
				r.leaf(runs[0], from, to)
			case have == 0:
				r.styled(runs[:n], from, to, style<<1)
			default:
				r.emphasis(runs[:n], from, to, style)
			}
		}
		runs = runs[n:]
	}
}

// emphasis leaves the marks out where they would not be read as marks. A line through text reverses its
// meaning, so there it adds the spaces that the marks need:
// https://spec.commonmark.org/0.31.2/#left-flanking-delimiter-run
func (r *Renderer) emphasis(runs []view.Run, start, end int32, style view.Style) {
	mark := "**"
	switch style {
	case view.Emphasis:
		mark = "*"
	case view.Strike:
		mark = "~~"
	default:
	}
	from, to := r.trim(start, end)
	r.plain(start, from)
	if from == to {
		return
	}
	inner := r.Text[from:to]
	before, _ := utf8.DecodeLastRune(r.out[r.line.start:])
	first, _ := utf8.DecodeRune(inner)
	last, _ := utf8.DecodeLastRune(inner)
	after, _ := utf8.DecodeRuneInString(r.line.text[to-r.line.offset:])
	const inside = view.Code | view.Math | view.Image | view.Strike
	opens := !isWord(before) || isWord(first) && runs[0].Style&inside&^style == 0
	closes := !isWord(after) || isWord(last) && runs[len(runs)-1].Style&inside&^style == 0
	opens = opens && r.line.markEnd != len(r.out)
	if style != view.Strike && (!opens || !closes) || strings.IndexFunc(text.String(inner), isWord) < 0 {
		mark = ""
	}
	if mark != "" && !opens {
		r.write(" ")
	}
	r.write(mark)
	r.styled(runs, from, to, style<<1)
	r.write(mark)
	if mark != "" {
		r.line.markEnd = len(r.out)
	}
	if mark != "" && !closes {
		r.write(" ")
	}
	r.plain(to, end)
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

func (r *Renderer) leaf(run view.Run, start, end int32) {
	if run.Style < view.Code {
		r.plain(start, end)
		return
	}
	from, to := r.trim(start, end)
	r.plain(start, from)
	switch content := text.String(r.Text[from:to]); {
	case from == to:
	case run.Style&view.Image != 0:
		outer := r.line.inLink
		r.write("![")
		r.line.inLink = true
		r.plain(from, to)
		r.line.inLink = outer
		r.destination(r.Targets[run.Source].URL)
	case run.Style&view.Math != 0:
		r.formula(content, run.Style&view.Display != 0)
	default:
		r.codeSpan(content)
	}
	r.plain(to, end)
}
