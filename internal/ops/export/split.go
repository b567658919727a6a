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

// split cuts the text of one section into parts that cost at most limit. A block that fits in a part is never cut.
func split(text string, limit outline.Cost) []string {
	p := packer{limit: limit}
	if fits(strings.TrimLeft(text, "\n"), limit) {
		p.open.WriteString(text)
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

// fits says whether a text keeps to a limit, less the white space at its end.
func fits(text string, limit outline.Cost) bool {
	text = strings.TrimRight(text, " \n")
	return outline.Within(text, limit) == len(text)
}

// packer fills parts in order.
type packer struct {
	limit outline.Cost
	parts []string
	// open is the part being filled, and spent its cost.
	open  strings.Builder
	spent outline.Cost
}

func (p *packer) flush() {
	if part := strings.TrimRight(strings.TrimLeft(p.open.String(), "\n"), " \n"); part != "" {
		p.parts = append(p.parts, part)
	}
	p.open.Reset()
	p.spent = 0
}

// addBlock starts a new part if the open one has no room for the block.
func (p *packer) addBlock(b block) {
	cost := outline.CostOf(b.text)
	if p.spent+cost > p.limit && !fits(b.text, p.limit-p.spent) {
		if !fits(b.text, p.limit) {
			p.addSplit(b)
			return
		}
		p.flush()
	}
	p.open.WriteString(b.text)
	p.spent += cost
}

func (p *packer) addSplit(b block) {
	if outline.CostOf(b.head+b.tail) > p.limit*3/4 { // repeating them would leave no room for anything else
		b.head, b.tail = "", ""
	}
	body := strings.TrimPrefix(b.text, b.head)
	if b.tail != "" {
		body = body[:strings.LastIndex(body, b.tail)]
	}
	frame := outline.CostOf(b.head + "\n" + b.tail)
	if p.spent+frame > p.limit/2 {
		p.flush()
	}
	for strings.TrimSpace(body) != "" {
		n := fitLines(body, p.limit-frame-p.spent)
		if n == 0 && p.spent > 0 && fitLines(body, p.limit-frame) > 0 {
			p.flush()
			continue
		}
		if n == 0 {
			n = outline.FitCost(body, p.limit-frame-p.spent)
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

// fitLines returns the length of the whole lines at the start of text that cost at most limit.
func fitLines(text string, limit outline.Cost) int {
	n := outline.Within(text, limit)
	if n == len(text) {
		return n
	}
	return strings.LastIndexByte(text[:n], '\n') + 1
}
