package style

import (
	"slices"
	"strings"
)

// workPerByte is what parsing a linked sheet may cost beyond baseWork.
const workPerByte = 16

// Parsed is a linked style sheet, reduced to the rules that can hide text. It never changes, so any
// number of pages can use it at once.
type Parsed struct {
	rules      []rule
	entries    []entry
	selectors  []selector
	layers     []layerName
	imports    []importRule
	keyframes  map[string]string
	registered map[string]registration
	keyed      [byID + 1]bool
	choices    bool
	size       int
}

// Parse reads a linked sheet. Resolve makes an import's address absolute. Past a limit it returns a *reason.Error.
func Parse(css string, resolve func(href string) string) (*Parsed, error) {
	p, s := &Parsed{}, New()
	allowance := workPerByte * len(css)
	s.work = -allowance
	s.read(css, func(i importRule) {
		i.href = resolve(i.href)
		p.imports = append(p.imports, i)
	})
	numbers := make([]int32, len(s.rules)) // of each rule that is kept, from 1
	for _, e := range s.entries {
		r := &s.rules[e.rule]
		if s.err != nil || s.blockOf(e.rule).isEmpty() {
			continue
		}
		sel := s.compile(r.selectors[e.start:e.end], e.rule, 0)
		if len(sel.parts) == 0 {
			continue
		}
		if numbers[e.rule] == 0 {
			r.block.parseCustomValues()
			p.rules = append(p.rules, rule{block: r.block, layer: r.layer})
			numbers[e.rule] = int32(len(p.rules))
		}
		e.rule, e.compiled = numbers[e.rule]-1, int32(len(p.selectors))
		p.entries = append(p.entries, e)
		p.selectors = append(p.selectors, sel)
	}
	if s.err != nil {
		return nil, s.err
	}
	p.layers, p.keyframes = s.layers.declared, s.keyframes
	p.keyed, p.registered = s.keyed, s.registered
	p.choices = s.choices
	// A step of work leaves about a byte behind.
	p.size = len(css) + allowance + s.work
	return p, nil
}

// Size is about how many bytes of memory the sheet holds.
func (p *Parsed) Size() int { return p.size }

// Imports returns the addresses of the sheets that it imports for the screen.
func (p *Parsed) Imports() (addresses []string) {
	for _, i := range p.imports {
		addresses = append(addresses, i.href)
	}
	return addresses
}

// Loader returns the sheet at an address. It returns nil and true for one that a browser would not
// apply, and false for one that cannot be had.
type Loader func(href string) (sheet *Parsed, known bool)

// Link adds a linked sheet, in its turn among the calls of Add.
func (s *Sheet) Link(href, media string) error {
	if mediaApplies(normalized(media)) {
		s.include(href, 0, nil)
	}
	return s.err
}

// include adds the sheet at an address to a layer, after those that it imports.
func (s *Sheet) include(href string, layer int32, importers []*Parsed) {
	s.included++
	if s.included > maxIncluded {
		s.refuse("max-style-sheets")
	}
	if s.err != nil {
		return
	}
	p := s.load(href)
	if p == nil || slices.Contains(importers, p) {
		return
	}
	layers := []int32{layer} // the page's number for each of the sheet's
	declareUpTo := func(count int) {
		for _, l := range p.layers[len(layers)-1 : count] {
			layers = append(layers, s.layer(layers[l.parent], l.name))
		}
	}
	for _, i := range p.imports {
		declareUpTo(i.layersBefore)
		s.include(i.href, layers[i.layer], append(importers, p))
	}
	declareUpTo(len(p.layers))
	s.appendRules(p, layers)
}

// load returns the sheet at an address, or nil.
func (s *Sheet) load(href string) (p *Parsed) {
	if !s.chargeWork(len(href) / 8) {
		return nil
	}
	if css, isData := cssInDataURL(href); isData {
		p, s.err = Parse(css, func(href string) string { return href })
		if s.err == nil {
			s.chargeWork(p.size)
		}
		return p
	}
	known := false
	if s.Load != nil {
		p, known = s.Load(href)
	}
	s.unread = s.unread || !known && !isFontSheet(href)
	return p
}

// isFontSheet picks out the sheets of font services, which style no element.
func isFontSheet(href string) bool {
	return strings.Contains(href, "//fonts.") || strings.Contains(href, "fonts.css")
}

func (s *Sheet) appendRules(p *Parsed, layers []int32) {
	if len(s.entries)+len(p.entries) > maxSelectors {
		s.refuse("max-style-rules")
	}
	if !s.chargeWork(len(p.entries) + 4*(len(p.keyframes)+len(p.registered))) {
		return
	}
	for _, e := range p.entries {
		e.rule += int32(len(s.rules))
		e.compiled += int32(len(s.selectors))
		s.entries = append(s.entries, e)
	}
	for _, r := range p.rules {
		r.layer = layers[r.layer]
		s.rules = append(s.rules, r)
	}
	s.selectors = append(s.selectors, p.selectors...)
	for name, frames := range p.keyframes {
		put(&s.keyframes, name, frames)
	}
	for name, r := range p.registered {
		put(&s.registered, name, r)
	}
	for kind, keyed := range p.keyed {
		s.keyed[kind] = s.keyed[kind] || keyed
	}
	s.choices = s.choices || p.choices
}
