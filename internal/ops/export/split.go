package export

import (
	"strings"

	"baleen/internal/run/outline"
)

// block is a paragraph, a list, a table or a code block, with the blank lines after it.
type block struct {
	text string
	// head and tail are the lines that each part needs if the block is split: a table's header, or a fence.
	head, tail string
}

// split cuts the text of one section into parts of at most limit bytes. A block that fits in a part is never cut.
func split(text string, limit int) []string {
	p := packer{limit: limit}
	if len(strings.TrimSpace(text)) <= limit {
		p.add(text)
	} else {
		for _, b := range blocks(text) {
			p.addBlock(b)
		}
	}
	p.flush()
	return p.parts
}

func blocks(text string) (all []block) {
	var (
		fence      outline.Fence
		current    block
		start, at  int
		afterBlank bool
	)
	cut := func(end int) {
		if end > start {
			current.text = text[start:end]
			all = append(all, current)
		}
		current, start = block{}, end
	}
	previous := ""
	for line := range strings.Lines(text) {
		wasInCode := fence != ""
		inCode := fence.Advance(line)
		// Inside a list or a quote, a block's lines start with these marks.
		content := strings.TrimLeft(line, "> ")
		blank := !inCode && strings.TrimSpace(content) == ""
		switch {
		case wasInCode:
			if fence == "" {
				current.tail = line
			}
		case inCode:
			cut(at)
			current.head = line
		case outline.IsTableDelimiter(content) && strings.Contains(previous, "|") && current.head == "":
			cut(at - len(previous))
			current.head = previous + line
		case blank:
		case afterBlank, current.tail != "", current.head != "" && !strings.HasPrefix(content, "|"):
			cut(at)
		}
		at += len(line)
		previous, afterBlank = line, blank
	}
	cut(at)
	return all
}

// packer fills parts in order.
type packer struct {
	limit int
	parts []string
	open  strings.Builder
}

func (p *packer) fits(text string) bool {
	return p.open.Len()+len(strings.TrimRight(text, " \n")) <= p.limit
}

func (p *packer) flush() {
	if part := strings.TrimRight(strings.TrimLeft(p.open.String(), "\n"), " \n"); part != "" {
		p.parts = append(p.parts, part)
	}
	p.open.Reset()
}

// add starts a new part if the open one has no room for text.
func (p *packer) add(text string) {
	if !p.fits(text) {
		p.flush()
	}
	p.open.WriteString(text)
}

func (p *packer) addBlock(b block) {
	if len(strings.TrimRight(b.text, " \n")) <= p.limit {
		p.add(b.text)
		return
	}
	if len(b.head)+len(b.tail) > p.limit*3/4 { // repeating them would leave no room for anything else
		b.head, b.tail = "", ""
	}
	body := strings.TrimPrefix(b.text, b.head)
	if b.tail != "" {
		body = body[:strings.LastIndex(body, b.tail)]
	}
	frame := len(b.head) + len(b.tail) + len("\n")
	if p.open.Len()+frame > p.limit/2 {
		p.flush()
	}
	for strings.TrimSpace(body) != "" {
		n := fitLines(body, p.limit-frame-p.open.Len())
		if n == 0 && p.open.Len() > 0 && fitLines(body, p.limit-frame) > 0 {
			p.flush()
			continue
		}
		if n == 0 {
			n = outline.Fit(body, p.limit-frame-p.open.Len())
		}
		p.open.WriteString(b.head + body[:n])
		if b.tail != "" && body[n-1] != '\n' {
			p.open.WriteString("\n")
		}
		p.open.WriteString(b.tail)
		body = body[n:]
		p.flush()
	}
}

// fitLines returns the length of the whole lines at the start of text that have at most limit bytes.
func fitLines(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	return strings.LastIndexByte(text[:limit], '\n') + 1
}
