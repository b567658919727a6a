package style

import (
	"cmp"
	"slices"
	"strings"
)

// unresolved is the value of a declaration whose var() has neither a value nor a fallback, on a page
// with a sheet that could not be had. On any other page the declaration counts as unset.
const unresolved = "?"

// scope is a chain of blocks that set custom properties, the strongest first. Equal chains are
// one value, so a declaration is resolved once for all the elements that are styled alike.
type scope struct {
	outer     *scope
	block     *block
	important bool
	head      bool // the strongest block of its element
}

type pendingBlock struct {
	block    *block
	priority uint64
}

type use struct {
	declaration *declaration
	scope       *scope
}

// registration is what an @property rule says of a custom property.
type registration struct {
	initial  string
	inherits bool
}

func (s *Sheet) register(name, body string) {
	var r registration
	for descriptor, value := range declarations(body) {
		switch normalized(descriptor) {
		case "initial-value":
			r.initial = trim(plain(value))
		case "inherits":
			r.inherits = normalized(value) == "true"
		}
	}
	put(&s.registered, name, r)
}

type variables struct {
	registered map[string]registration
	pending    []pendingBlock // of the element at hand
	current    *scope
	scopes     map[scope]*scope
	resolved   map[use]string
	expanding  []string // the names being expanded, to find cycles
}

// enter returns the scope of the element at hand.
func (s *Sheet) enter(outer *scope) *scope {
	// A property that is not inherited must not be found in the parent's blocks, so the element needs a head.
	if len(s.pending) == 0 && len(s.registered) > 0 && outer != nil && outer.block != noDeclarations {
		s.pending = append(s.pending, pendingBlock{block: noDeclarations})
	}
	if len(s.pending) > 1 {
		slices.SortFunc(s.pending, func(a, b pendingBlock) int { return cmp.Compare(a.priority, b.priority) })
	}
	for i, p := range s.pending {
		link := scope{outer, p.block, p.priority&importantBit != 0, i == len(s.pending)-1}
		s.work += 4
		outer = s.scopes[link]
		if outer == nil {
			s.work += 50 // for the memory
			outer = new(link)
			put(&s.scopes, link, outer)
		}
	}
	return outer
}

// resolve returns a declaration's value with its variables put in.
func (s *Sheet) resolve(d *declaration) string {
	value, known := s.resolved[use{d, s.current}]
	if known {
		return value
	}
	value, ok := s.substitute(d.value, s.current, 0)
	switch {
	case ok:
		value = s.pick(d.shorthand, strings.ToLower(trim(value)), int(d.side))
		if !s.valid(d.longhand, value) {
			value = ""
		}
	case s.unread:
		value = unresolved
	default:
		value = ""
	}
	s.work += 50 // for the memory
	put(&s.resolved, use{d, s.current}, value)
	return value
}

func (s *Sheet) substitute(value string, in *scope, depth int) (string, bool) {
	if depth > maxNesting {
		s.refuse("max-style-depth")
	}
	var out strings.Builder
	for s.chargeWork(5 + len(value)) {
		at := indexVar(value)
		if at < 0 {
			return out.String() + value, true
		}
		end := skip(value, at+len("var"))
		_, args := splitCall(value[at:end])
		name, fallback, hasFallback := strings.Cut(args, ",")
		text, ok := s.lookUp(trim(name), in, depth)
		if !ok && hasFallback {
			text, ok = s.substitute(fallback, in, depth+1)
		}
		if !ok || end-at == len(value) && out.Len() == 0 {
			return text, ok
		}
		s.work += len(text)
		out.WriteString(value[:at])
		out.WriteString(text)
		value = value[end:]
	}
	return "", false
}

// lookUp returns a custom property, whose own variables are those of the element that set it.
func (s *Sheet) lookUp(name string, in *scope, depth int) (string, bool) {
	if slices.Contains(s.expanding, name) {
		return "", false
	}
	r, isRegistered := s.registered[name]
	for link := in; link != nil && s.chargeWork(2+len(name)/64); link = link.outer {
		if link.head && link != in && isRegistered && !r.inherits {
			break
		}
		if link.head {
			in = link
		}
		switch value, ok := link.block.customValue(name, link.important); {
		case value == "initial":
			return r.initial, r.initial != ""
		case ok && !inherits(value):
			s.expanding = append(s.expanding, name)
			value, ok = s.substitute(value, in, depth+1)
			s.expanding = s.expanding[:len(s.expanding)-1]
			return value, ok
		}
	}
	return r.initial, r.initial != ""
}

// indexVar returns the index of the first "var(" in any case, or -1.
func indexVar(value string) int {
	for i := 3; i < len(value); i++ {
		if value[i] == '(' && strings.EqualFold(value[i-3:i], "var") {
			return i - 3
		}
	}
	return -1
}
