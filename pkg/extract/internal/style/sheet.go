package style

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"baleen/pkg/reason"
)

// Limits, each far above real pages.
const (
	maxSelectors = 500_000
	maxLayers    = 1000
	maxNesting   = 32 // of blocks, of selectors in brackets, and of variables in variables
	maxParts     = 1000
	maxIncluded  = 10_000 // links and imports, with repeats

	// Matching is counted in steps of roughly 10 ns. The allowance grows with the page.
	baseWork       = 20_000_000
	workPerElement = 500
)

// rule is a style rule. Most match nothing, so its text is parsed on first use.
type rule struct {
	selectors, body string
	block           *block
	parent          int32 // the rule that this one is nested in, or none
	layer           int32
}

const none = -1

// Sheet holds the rules of one page. It is not safe for concurrent use.
type Sheet struct {
	// Load gets the sheets that are linked or imported. Without it, none can be had.
	Load Loader

	*budget
	rules     []rule
	layers    layers
	keyframes map[string]string
	index
	matcher
	winners
	variables
	changes
	shadow
	inline    map[string]*block
	colours   map[string]parsedColour
	facts     *pageFacts
	backdrops map[*html.Node]backdrop
	rootFont  float64
	doctype   bool // without one, browsers take a bare number for pixels
	unread    bool // a sheet could not be had
	choices   bool // some rule asks for :checked or :target
	// onImport takes the imports of the text being read, until a rule comes after which there can be none.
	onImport func(importRule)
}

// budget is what a page has used of its limits, with all its shadow roots.
type budget struct {
	work, included int
	err            error
}

// New returns an empty sheet.
func New() *Sheet {
	return &Sheet{rootFont: defaultFont, budget: &budget{}}
}

// Reset empties the sheet for another page, and keeps its largest buffers.
func (s *Sheet) Reset() {
	clear(s.rules)
	clear(s.selectors)
	old := *s
	*s = *New()
	s.rules, s.entries = old.rules[:0], old.entries[:0]
	s.selectors, s.buckets = old.selectors[:0], old.buckets[:0]
}

// HasUnread reports whether the page has a style sheet that could not be had.
func (s *Sheet) HasUnread() bool { return s.unread }

// Add reads the text and the media attribute of a style element. Call it for each one in order,
// before any Compute. Past a limit it returns a *reason.Error.
func (s *Sheet) Add(css, media string) error {
	if s.err == nil && mediaApplies(normalized(media)) {
		s.read(css, func(i importRule) { s.include(i.href, i.layer, nil) })
	}
	return s.err
}

func (s *Sheet) read(css string, onImport func(importRule)) {
	n := min(strings.Count(css, "{"), maxSelectors)
	s.rules, s.entries = slices.Grow(s.rules, n), slices.Grow(s.entries, n+n/2)
	s.onImport = onImport
	for i := 0; i < len(css) && s.err == nil; i++ {
		i = s.readBlock(css, i, context{parent: none})
	}
}

// Err returns a *reason.Error once a limit was passed, in Add or in Compute.
func (s *Sheet) Err() error { return s.err }

func (s *Sheet) refuse(limit string) {
	if s.err == nil {
		s.err = reason.New(reason.ContentTooLarge, limit)
	}
}

// chargeWork counts work, and reports whether to go on.
func (s *Sheet) chargeWork(steps int) bool {
	s.work += steps
	if s.work > baseWork {
		s.refuse("max-style-work")
	}
	return s.err == nil
}

// context is where a block stands.
type context struct {
	parent, layer int32
	depth         int
}

// readBlock reads rules from css[i:], and returns the index of the brace that closes the block.
func (s *Sheet) readBlock(css string, i int, ctx context) int {
	ctx.depth++
	if ctx.depth > maxNesting {
		s.refuse("max-style-depth")
	}
	for s.err == nil {
		i = skipSpace(css, i)
		if i >= len(css) {
			break
		}
		if ctx.depth == 1 && (strings.HasPrefix(css[i:], "<!--") || strings.HasPrefix(css[i:], "-->")) {
			i += strings.Index(css[i:], "--") + 2
			i += len(css[i:]) - len(strings.TrimPrefix(css[i:], ">"))
			continue
		}
		stops := uint8(brace)
		if ctx.parent != none || css[i] == '@' {
			stops |= semicolon
		}
		end := find(css, i, stops)
		// At the top, a stray brace is a part of the next selector, and spoils it.
		for ctx.depth == 1 && end < len(css) && css[end] == '}' {
			end = find(css, end+1, stops)
		}
		if end < len(css) && css[end] == '{' {
			s.onImport = nil
		}
		switch {
		case end == len(css) && css[i] == '@': // the end of the text also ends a statement
			s.readStatement(css[i:], ctx)
			return end
		case end == len(css) || css[end] == '}':
			return end
		case css[i] == '@' && css[end] == ';':
			s.readStatement(css[i:end], ctx)
		case css[i] == '@':
			end = s.readAtRule(css, i, end, ctx)
		case css[end] == '{':
			end = s.readRule(css[i:end], css, end+1, ctx)
		}
		i = end + 1
	}
	return len(css)
}

// readRule reads the style rule whose body starts at css[i].
func (s *Sheet) readRule(selectors, css string, i int, ctx context) (end int) {
	id := int32(len(s.rules))
	s.rules = append(s.rules, rule{selectors: selectors, parent: ctx.parent, layer: ctx.layer})
	s.addSelectors(selectors, id)
	end = find(css, i, brace)
	if end < len(css) && css[end] == '{' {
		ctx.parent = id
		end = s.readBlock(css, i, ctx)
	}
	s.rules[id].body = css[i:end]
	return end
}

// readStatement reads an at-rule that has no block.
func (s *Sheet) readStatement(text string, ctx context) {
	split := nameEnd(text, 1)
	switch name := normalized(text[1:split]); {
	case name == "layer":
		for path := range parts(plain(text[split:]), comma) {
			s.layer(ctx.layer, path)
		}
	case name == "import" && s.onImport != nil:
		rule, applies := s.readImport(text[split:])
		if applies {
			s.onImport(rule)
		}
	}
}

// readAtRule reads the at-rule whose prelude is css[start:i], and returns the index of its last byte.
func (s *Sheet) readAtRule(css string, start, i int, ctx context) int {
	split := nameEnd(css, start+1)
	name, prelude := normalized(css[start+1:min(split, i)]), plain(css[min(split, i):i])
	applies := false
	switch name {
	case "media":
		applies = mediaApplies(normalized(prelude))
	case "container": // taken to be as wide as the screen
		_, query, _ := strings.Cut(prelude, "(")
		applies = holds("("+normalized(query), mediaFeature, 0) != slices.Contains(strings.Fields(prelude), "not")
	case "supports":
		applies = holds(normalized(prelude), s.supports, 0)
	case "layer":
		applies = true
		ctx.layer = s.layer(ctx.layer, trim(prelude))
	case "scope":
		root, _ := cut(prelude, space)
		_, root = splitCall(root)
		if root == "" {
			root = "*"
		}
		return s.readRule(root, css, i+1, ctx)
	case "property":
		s.register(trim(prelude), css[i+1:skip(css, i)])
	case "keyframes", "-webkit-keyframes":
		end := skip(css, i)
		put(&s.keyframes, strings.Trim(normalized(prelude), `"'`), css[i+1:end])
		return end - 1
	}
	switch {
	case !applies:
		return skip(css, i) - 1
	case ctx.parent != none: // the block may hold declarations for the enclosing rule
		return s.readRule("&", css, i+1, ctx)
	}
	return s.readBlock(css, i+1, ctx)
}

// put makes a map on first use, so that a page without styles pays for none.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
