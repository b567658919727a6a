package markdown

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/roman"
)

type list struct {
	ordered    bool
	next, step int
	// style is the type attribute of an ordered list, such as "a".
	style string
	mark  byte
	// ofSections says that most items are sections, which are written without a bullet.
	ofSections bool
	// width is that of the last item's marker, or 0 before the first.
	width int
}

func (r *Renderer) readList(index int32) list {
	node := r.Boxes[index].Node
	items, sections := r.countItems(index)
	l := list{ordered: node.DataAtom == atom.Ol, next: 1, step: 1, mark: '-'}
	if l.ordered {
		l.mark, l.style = '.', markup.Attr(node, "type")
		if markup.HasAttr(node, "reversed") {
			l.next, l.step = items, -1
		}
		if start, err := strconv.Atoi(strings.TrimSpace(markup.Attr(node, "start"))); err == nil {
			l.next = start
		}
	}
	l.ofSections = !l.ordered && 2*sections > items
	return l
}

func (r *Renderer) list(index int32, outer *list) {
	l := r.readList(index)
	depth := len(r.indent)
	if outer != nil && outer.width > 0 { // A list directly inside a list belongs to the item before it.
		pad := strings.Repeat(" ", outer.width)
		r.indent, r.lead = append(r.indent, pad...), append(r.lead, pad...)
		r.written = len(r.indent)
		defer r.leave(depth)
	}
	if l.ordered && r.listEnd == len(r.out) && r.listMark == '.' {
		l.mark = ')' // Otherwise it would continue the list before it.
	}
	// Only a list that starts at one can follow a line of text directly.
	inItem := len(r.indent) > 0 && r.indent[len(r.indent)-1] == ' ' && !bytes.HasSuffix(r.indent, []byte("> "))
	r.tight = r.tight || inItem && r.line.end == len(r.out) && l.next == 1
	r.contents(index, context{list: &l})
	r.listEnd, r.listMark = len(r.out), l.mark
}

func (r *Renderer) item(index int32, l *list) {
	if l == nil {
		l = &list{mark: '-'}
	}
	if l.ofSections && r.isSection(index) {
		r.tight = false
		r.contents(index, context{})
		return
	}
	marker, label := "- ", ""
	if l.ordered {
		number := l.take(r.Boxes[index].Node)
		label = letters(number, l.style)
		if label == "" {
			marker = strconv.Itoa(number) + string(l.mark) + " "
		}
	}
	r.tight = r.tight || l.width > 0 && r.itemEnd == len(r.out)
	l.width = len(marker)
	if label == "" {
		r.nested(marker, strings.Repeat(" ", len(marker)), index, context{})
	} else {
		r.labelledItem(label, index)
	}
	r.itemEnd = len(r.out)
}

// take returns the number of an item, and moves on to the next.
func (l *list) take(item *html.Node) int {
	if value, err := strconv.Atoi(markup.Attr(item, "value")); err == nil {
		l.next = value
	}
	const largest = 999_999_999
	number := min(max(l.next, 0), largest)
	l.next += l.step
	return number
}

// letters spells a number in a list's style, or returns "" if that is in digits.
// See https://html.spec.whatwg.org/#attr-ol-type.
func letters(number int, style string) (label string) {
	switch style {
	case "A", "I":
		return strings.ToUpper(letters(number, strings.ToLower(style)))
	case "a":
		for ; number > 0; number = (number - 1) / 26 {
			label = string(rune('a'+(number-1)%26)) + label
		}
	case "i":
		if number <= roman.Max {
			label = roman.Numeral(number)
		}
	}
	return label
}

// labelledItem writes an item behind a bullet and its label, since Markdown numbers a list only in digits.
func (r *Renderer) labelledItem(label string, index int32) {
	outer := len(r.indent)
	r.indent = append(r.indent, "  "...)
	r.lead = append(r.lead, "- "+label+"."...)
	if r.startsWithParagraph(index) {
		r.lead = append(r.lead, ' ')
	} else { // the marks of any other block must start their line
		r.startBlock()
	}
	r.contents(index, context{})
	r.leave(outer)
}

func (r *Renderer) startsWithParagraph(item int32) bool {
	first := r.Boxes[item].FirstBlock
	for !r.Blocks[first].Keep {
		first++
	}
	for box := r.Blocks[first].Box; box != item; box = r.Boxes[box].Parent {
		if r.Boxes[box].Kind != view.Plain || r.Boxes[box].Note != "" {
			return false
		}
	}
	return true
}

// isSection picks out an item that is a heading and its text. Behind a bullet, the heading would not divide the page.
func (r *Renderer) isSection(item int32) bool {
	box := &r.Boxes[item]
	return box.EndBlock-box.FirstBlock > 1 && r.Boxes[r.Blocks[box.FirstBlock].Box].Kind == view.Heading
}

func (r *Renderer) countItems(list int32) (items, sections int) {
	for i := list + 1; i < r.Boxes[list].End; i = r.Boxes[i].End {
		if r.Boxes[i].Kind == view.Item {
			items++
		}
		if r.isSection(i) {
			sections++
		}
	}
	return items, sections
}
