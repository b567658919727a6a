// Package markdown writes the kept blocks of a view as GitHub-flavoured Markdown with no raw HTML.
package markdown

import (
	"bytes"
	"strconv"

	"baleen/pkg/extract/internal/view"
	"baleen/pkg/reason"
)

// Renderer holds buffers that one Render leaves to the next.
type Renderer struct {
	*view.View
	// Unwritten lists the links of the last Render that have no address in its Markdown. The caller may keep it.
	Unwritten []UnwrittenLink
	// TextLinks, which the caller sets, leaves the addresses of links out.
	TextLinks bool

	out   []byte
	limit int
	err   error
	// keptBefore[i] counts the kept blocks before block i.
	keptBefore []int32

	// indent continues the open quotes and items. lead starts the next line instead: it has the
	// markers of those that have no line yet, and written is how much of indent is in use.
	indent, lead []byte
	written      int
	// tight leaves out the blank line before the next block.
	tight bool
	// rule says that a thematic break waits for a block to follow it.
	rule bool
	// listEnd is where the last list ended, and listMark the mark that its items had.
	listEnd  int
	listMark byte
	itemEnd  int

	notes    map[string]int
	lastLink int32
	line     line
	grid     []cell
	// slots counts the grid positions of all tables so far.
	slots int

	anchors anchorPlan
	// pending holds the ids that wait for their box's first block.
	pending []string

	lastUnwritten int32
	// lineEnds counts the line ends in the first countedBytes of out.
	lineEnds, countedBytes int
}

// Render returns the Markdown, which is valid until the next call, and sets Block.Verbatim.
func (r *Renderer) Render(v *view.View, limit int) ([]byte, error) {
	*r = Renderer{
		View: v, TextLinks: r.TextLinks, limit: limit, keptBefore: append(r.keptBefore[:0], 0),
		out: r.out[:0], indent: r.indent[:0], lead: r.lead[:0], grid: r.grid[:0], anchors: r.anchors,
	}
	r.numberNotes()
	kept := int32(0)
	for i := range v.Blocks {
		if v.Blocks[i].Keep {
			kept++
		}
		r.keptBefore = append(r.keptBefore, kept)
	}
	r.placeAnchors()
	r.contents(0, context{})
	if len(r.out) > 0 {
		r.out = append(r.out, '\n')
	}
	r.View, r.pending = nil, nil
	r.anchors.reset()
	return r.out, r.err
}

// context is what a box passes on to the blocks inside it.
type context struct {
	heading int
	label   bool
	list    *list
}

func (r *Renderer) write(parts ...string) {
	for _, part := range parts {
		r.out = append(r.out, part...)
	}
}

func (r *Renderer) holdsKept(box *view.Box) bool {
	return r.keptBefore[box.EndBlock] > r.keptBefore[box.FirstBlock]
}

func (r *Renderer) full() bool {
	if r.err == nil && len(r.out) > r.limit {
		r.err = reason.New(reason.ContentTooLarge, "max-security-text")
	}
	return r.err != nil
}

// contents renders the blocks and boxes directly inside a box.
func (r *Renderer) contents(index int32, c context) {
	box := &r.Boxes[index]
	block := box.FirstBlock
	for child := index + 1; !r.full(); child = r.Boxes[child].End {
		until := box.EndBlock
		if child < box.End {
			until = r.Boxes[child].FirstBlock
		}
		for ; block < until && !r.full(); block++ {
			if b := &r.Blocks[block]; b.Keep {
				r.paragraph(b, c)
			}
		}
		if child >= box.End {
			return
		}
		r.box(child, c)
		block = r.Boxes[child].EndBlock
	}
}

func (r *Renderer) box(index int32, c context) {
	box := &r.Boxes[index]
	if box.Kind == view.Rule && box.FirstBlock > 0 && r.Blocks[box.FirstBlock-1].Keep && len(r.indent) == 0 {
		r.rule = true
	}
	if !r.holdsKept(box) {
		return
	}
	if number := r.notes[box.Note]; number > 0 {
		r.nested("[^"+strconv.Itoa(number)+"]: ", "    ", index, context{})
		return
	}
	r.pending = append(r.pending, r.anchors.byBox[index]...)
	switch box.Kind {
	case view.Heading:
		c.heading = int(box.Level)
	case view.Label:
		c.label = true
	case view.Pre:
		r.anchorBlock()
		for i := box.FirstBlock; i < box.EndBlock; i++ {
			r.code(&r.Blocks[i], language(box.Node))
		}
		return
	case view.Quote:
		r.tight = false
		r.nested("> ", "> ", index, context{})
		return
	case view.List:
		r.list(index, c.list)
		return
	case view.Item:
		r.item(index, c.list)
		return
	case view.Table:
		r.anchorBlock()
		if r.table(index) {
			return
		}
	default:
	}
	r.contents(index, c)
}

// nested renders a box behind a marker, with its later lines behind indent.
func (r *Renderer) nested(marker, indent string, index int32, c context) {
	outer := len(r.indent)
	r.indent, r.lead = append(r.indent, indent...), append(r.lead, marker...)
	r.contents(index, c)
	r.leave(outer)
}

func (r *Renderer) leave(outer int) {
	r.indent = r.indent[:outer]
	r.lead = append(r.lead[:0], r.indent...)
	r.written, r.tight = min(r.written, outer), false
}

// startBlock separates a new block from the last, and writes its line's prefix.
func (r *Renderer) startBlock() {
	if len(r.out) > 0 {
		if r.rule && r.written == 0 {
			r.write("\n\n---")
			r.tight = false
		}
		r.out = append(r.out, '\n')
		if !r.tight {
			r.out = append(append(r.out, bytes.TrimRight(r.indent[:r.written], " ")...), '\n')
		}
	}
	r.out = append(r.out, r.lead...)
	r.lead = append(r.lead[:0], r.indent...)
	r.written = len(r.indent)
	r.tight, r.rule = false, false
}

func (r *Renderer) newLine() { r.out = append(append(r.out, '\n'), r.indent...) }

// numberNotes numbers the footnotes that kept text refers to, and keeps them.
func (r *Renderer) numberNotes() {
	var boxes map[string]*view.Box
	for i := range r.Boxes {
		if box := &r.Boxes[i]; box.Note != "" {
			if boxes == nil {
				boxes, r.notes = map[string]*view.Box{}, map[string]int{}
			}
			boxes[box.Note] = box
		}
	}
	for i := 0; i < len(r.Blocks) && boxes != nil; i++ {
		b := &r.Blocks[i]
		for _, run := range r.Runs[b.FirstRun:b.EndRun] {
			id := r.Targets[run.Target].Note
			if box := boxes[id]; b.Keep && box != nil && r.notes[id] == 0 {
				r.notes[id] = len(r.notes) + 1
				for j := box.FirstBlock; j < box.EndBlock; j++ {
					r.Blocks[j].Keep = true
				}
			}
		}
	}
}
