package style

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
)

// Combinators and the pseudo-classes that look at other elements are matched here. Cascadia lacks
// :is, :where and &, and its backtracking can be neither counted nor stopped.

type op uint8

const (
	descendantOf op = iota
	childOf
	rightAfter
	after
	hasTag
	hasID
	hasClass
	isAny
	isNone
	contains // :has
	isNth
	passes // a test of the element alone, by cascadia
	isTarget
	isHost
	isSlotted
	isPseudo
	never
	invalid // a browser drops the rule
)

// part is a simple selector or a combinator.
type part struct {
	op     op
	change Change // the one that alters the outcome, if any
	name   string
	*arguments
}

type arguments struct {
	list            []selector
	test            cascadia.Sel
	a, b            int // as in an+b
	fromEnd, ofType bool
}

type selector struct {
	parts       []part
	specificity uint64
	valid       bool
	slotted     bool   // it ends in ::slotted
	pseudo      pseudo // the one that it ends in, if any
}

// A specificity has eight bits for each of its three counts.
const (
	tagWeight   = 1
	classWeight = 1 << 8
	idWeight    = 1 << 16
)

func addWeight(a, b uint64) (sum uint64) {
	for shift := 0; shift < 24; shift += 8 {
		sum |= min(a>>shift&255+b>>shift&255, 255) << shift
	}
	return sum
}

// compile parses a selector of a rule. One that can match nothing has no parts.
func (s *Sheet) compile(text string, rule int32, depth int) selector {
	text = text[skipSpace(text, 0):]
	if s.rules[rule].parent != none && !strings.Contains(text, "&") && !strings.Contains(text, ":scope") {
		text = "& " + text
	}
	return s.parse(text, rule, depth)
}

func (s *Sheet) parse(text string, rule int32, depth int) (sel selector) {
	if depth > maxNesting {
		s.refuse("max-style-depth")
	}
	if !s.chargeWork(20 + 4*len(text)) {
		return sel
	}
	parts := make([]part, 0, 12)
	for i := skipSpace(text, 0); i < len(text); {
		var p part
		var weight uint64
		end := i + 1
		switch c := text[i]; {
		case c == '/' && commentEnd(text, i) > i:
			i = commentEnd(text, i)
			continue
		case class[c] == space, c == '>', c == '+', c == '~':
			end = skipSpace(text, i)
			if end == len(text) {
				i = end
				continue
			}
			if n := strings.IndexByte(">+~", text[end]); n >= 0 {
				p.op, end = childOf+op(n), skipSpace(text, end+1)
			}
			if len(parts) == 0 || parts[len(parts)-1].op <= after || end == len(text) {
				return selector{}
			}
		case c == '*':
			p = part{op: isNone, arguments: &arguments{}}
		case c == '&':
			p, weight = s.parentPart(rule, depth)
		case c == '.', c == '#':
			end = nameEnd(text, i+1)
			p, weight = part{op: hasClass, name: plain(text[i+1 : end])}, classWeight
			if c == '#' {
				p.op, weight = hasID, idWeight
			} else {
				p.change, _ = classChange(p.name)
			}
			if p.name == "" || '0' <= text[i+1] && text[i+1] <= '9' {
				return selector{}
			}
		case class[c] == nameByte, c == '\\':
			end = nameEnd(text, i)
			p, weight = part{op: hasTag, name: normalized(text[i:end])}, tagWeight
		case c == '[':
			end = skip(text, i)
			p, weight = delegated(text[i:end]), classWeight
			p.change = attributeChange(text[i:end])
		case c == '|': // a namespace
			p.op = never
		case c == ':':
			if strings.HasPrefix(text[i:], "::") {
				end++
			}
			end = nameEnd(text, end)
			name, args := normalized(text[i+1:end]), ""
			if start := end; strings.HasPrefix(text[end:], "(") {
				end = skip(text, end)
				_, args = splitCall(text[start:end])
			}
			p, weight = s.pseudoClass(name, args, rule, depth)
			if box := pseudoNamed(name); box != 0 && depth == 0 && skipSpace(text, end) == len(text) {
				p, weight = part{op: isPseudo}, tagWeight
				sel.pseudo = box
			}
			if p.op == isSlotted { // What stands before it is about the slot.
				parts = append(parts, part{op: isNone, arguments: &arguments{}}, part{op: childOf})
				sel.slotted = true
			}
		default:
			return selector{}
		}
		if p.op == invalid {
			return selector{}
		}
		parts = append(parts, p)
		if len(parts) > maxParts {
			s.refuse("max-style-depth")
			return selector{}
		}
		sel.specificity = addWeight(sel.specificity, weight)
		i = end
	}
	sel.valid = len(parts) > 0
	if !slices.ContainsFunc(parts, func(p part) bool { return p.op == never }) {
		sel.parts = slices.Clone(parts)
	}
	return sel
}

// listPart makes a part that weighs as much as the heaviest selector in its list.
func listPart(o op, text string, parse func(string) selector) (p part, weight uint64) {
	p = part{op: o, arguments: &arguments{}}
	for item := range parts(text, comma) {
		sel := parse(item)
		if !sel.valid && o != isAny { // Only :is and :where pass over a bad selector.
			return part{op: invalid}, 0
		}
		weight = max(weight, sel.specificity)
		if len(sel.parts) > 0 {
			p.list = append(p.list, sel)
		}
	}
	return p, weight
}

// parentPart is &, which stands for the selectors of the enclosing rule.
func (s *Sheet) parentPart(rule int32, depth int) (part, uint64) {
	parent := s.rules[rule].parent
	if parent == none {
		return part{op: hasTag, name: "html"}, classWeight
	}
	compile := func(item string) selector { return s.compile(item, parent, depth+1) }
	return listPart(isAny, s.rules[parent].selectors, compile)
}

func (s *Sheet) pseudoClass(name, args string, rule int32, depth int) (part, uint64) {
	parse := func(item string) selector { return s.parse(item, rule, depth+1) }
	switch name {
	case "is", "-webkit-any":
		return listPart(isAny, args, parse)
	case "where":
		p, _ := listPart(isAny, args, parse)
		return p, 0
	case "not":
		return listPart(isNone, args, parse)
	case "has":
		return listPart(contains, args, func(item string) selector { return parse("* " + item) })
	case "root":
		return part{op: hasTag, name: "html"}, classWeight
	case "scope":
		return s.parentPart(rule, depth)
	case "defined":
		return part{op: isNone, arguments: &arguments{}}, classWeight
	case "dir":
		o := isAny
		if normalized(args) == "ltr" {
			o = isNone
		}
		return listPart(o, "[dir=rtl i],[dir=rtl i] *", parse)
	case "host":
		return listPart(isHost, cmp.Or(args, "*"), parse)
	case ":slotted":
		return listPart(isSlotted, args, parse)
	case "target":
		return part{op: isTarget, change: Chosen}, classWeight
	case "checked":
		p := delegated(":checked")
		p.change = Chosen
		return p, classWeight
	case "read-only":
		p, _ := listPart(isNone, "input:not([readonly]),textarea:not([readonly]),[contenteditable]", parse)
		return p, classWeight
	case "optional":
		p, _ := listPart(isAny, ":is(input,select,textarea):not([required])", parse)
		return p, classWeight
	case "placeholder-shown":
		p, _ := listPart(isAny, "input[placeholder]:not([value]),textarea[placeholder]:empty", parse)
		return p, classWeight
	case "any-link", "-webkit-any-link":
		return delegated(":link"), classWeight
	case "open", "required":
		return delegated("[" + name + "]"), classWeight
	case "link", "disabled", "enabled", "empty":
		return delegated(":" + name), classWeight
	case "lang":
		return delegated(":lang(" + strings.Trim(args, `"' `) + ")"), classWeight
	case "first-child", "first-of-type", "last-child", "last-of-type":
		return nthPart(name, "1"), classWeight
	case "only-child", "only-of-type":
		return listPart(isAny, ":where(:first"+name[4:]+"):last"+name[4:], parse)
	case "nth-child", "nth-of-type", "nth-last-child", "nth-last-of-type":
		formula, among, restricted := strings.Cut(args, " of ")
		p := nthPart(name, formula)
		if !restricted || p.op != isNth {
			return p, classWeight
		}
		siblings, weight := listPart(isAny, among, parse)
		p.list = append([]selector{}, siblings.list...) // never nil, which stands for all
		return p, addWeight(weight, classWeight)
	}
	if element, ok := strings.CutPrefix(name, ":"); ok {
		return pseudoElement(element), tagWeight
	}
	if oneOf(name, restingPseudoClasses) {
		return part{op: never}, classWeight
	}
	return part{op: invalid}, 0
}

func delegated(text string) part {
	test, err := cascadia.Parse(text)
	// Cascadia's own operators mean nothing to a browser.
	name, _, _ := strings.Cut(text, "=")
	switch {
	case err != nil && (text[0] == ':' || strings.ContainsAny(name, `|\`)): // forms that only cascadia lacks
		return part{op: never}
	case err != nil, strings.HasSuffix(name, "#"), strings.HasSuffix(name, "!"):
		return part{op: invalid}
	}
	return part{op: passes, arguments: &arguments{test: test}}
}

func nthPart(name, formula string) part {
	formula = strings.Join(strings.Fields(normalized(formula)), "")
	switch formula {
	case "odd":
		formula = "2n+1"
	case "even":
		formula = "2n"
	}
	step, offset, hasStep := strings.Cut(formula, "n")
	switch {
	case !hasStep:
		step, offset = "0", step
	case step == "", step == "+", step == "-":
		step += "1"
	}
	if offset == "" {
		offset = "0"
	}
	a, errA := strconv.Atoi(step)
	b, errB := strconv.Atoi(offset)
	if errA != nil || errB != nil {
		return part{op: invalid}
	}
	fromEnd, ofType := strings.Contains(name, "last"), strings.HasSuffix(name, "type")
	return part{op: isNth, arguments: &arguments{a: a, b: b, fromEnd: fromEnd, ofType: ofType}}
}
