package markdown

import (
	"bytes"

	"baleen/pkg/extract/internal/view"
)

// UnwrittenLink is a link that stands in a line of the Markdown without its address, as one in a code block does.
type UnwrittenLink struct {
	// Line counts the Markdown's lines from 0.
	Line int
	URL  string
}

// currentLine returns the index of the line that is being written.
func (r *Renderer) currentLine() int {
	r.lineEnds += bytes.Count(r.out[r.countedBytes:], []byte("\n"))
	r.countedBytes = len(r.out)
	return r.lineEnds
}

// noteUnwritten records a link once, on the first line that has its text.
func (r *Renderer) noteUnwritten(target int32, line int) {
	if url := r.Targets[target].URL; url != "" && target != r.lastUnwritten {
		r.Unwritten = append(r.Unwritten, UnwrittenLink{Line: line, URL: url})
		r.lastUnwritten = target
	}
}

// noteCodeLinks records the links of a code block, whose fence opens on the current line. The code starts at from.
func (r *Renderer) noteCodeLinks(b *view.Block, from int32) {
	line := r.currentLine() + 1
	r.noteTextless(b, from, line, false)
	for _, run := range r.Runs[b.FirstRun:b.EndRun] {
		start, end := r.trim(run.Start, run.End)
		if start < end {
			line += bytes.Count(r.Text[from:start], []byte("\n"))
			from = start
			r.noteUnwritten(run.Target, line)
		}
	}
}

// noteTextless records a block's links that have no text. The text at from is on the given line.
func (r *Renderer) noteTextless(b *view.Block, from int32, line int, oneLine bool) {
	for _, link := range r.Textless[b.FirstTextless:b.EndTextless] {
		if to := min(link.Offset, b.End); !oneLine && to > from {
			line += bytes.Count(r.Text[from:to], []byte("\n"))
			from = to
		}
		r.Unwritten = append(r.Unwritten, UnwrittenLink{Line: line, URL: link.URL})
	}
}
