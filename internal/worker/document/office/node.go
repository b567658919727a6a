package office

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// node is an XML element. Its methods take nil for an element that is absent.
type node struct {
	name     string
	attrs    []attribute
	children []*node
	text     string
	part     *part
	// taken says that the text is in the result.
	taken bool
}

type attribute struct{ name, value string }

func (n *node) is(name string) bool { return n != nil && n.name == name }

// local returns the name without its prefix, for the elements that several namespaces share.
func (n *node) local() string {
	if n == nil {
		return ""
	}
	if prefix, local, _ := strings.Cut(n.name, ":"); prefix != "" {
		return local
	}
	return ""
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) first() *node { return n.at(0) }

func (n *node) at(index int) *node {
	if index < 0 || index >= len(n.all()) {
		return nil
	}
	return n.children[index]
}

// child follows a path of names. One without a prefix stands for any known namespace.
func (n *node) child(path ...string) *node {
	for _, name := range path {
		n = n.at(slices.IndexFunc(n.all(), func(c *node) bool { return c.matches(name) }))
	}
	return n
}

func (n *node) matches(name string) bool {
	if strings.IndexByte(name, ':') < 0 {
		return n.local() == name
	}
	return n.name == name
}

// each yields the children that have a name.
func (n *node) each(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for _, c := range n.all() {
			if c.matches(name) && !yield(c) {
				return
			}
		}
	}
}

// find returns the descendants that have a name, without those inside another.
func (n *node) find(name string) (found []*node) {
	for _, c := range n.all() {
		if c.matches(name) {
			found = append(found, c)
		} else if !c.is("mc:AlternateContent") {
			found = append(found, c.find(name)...)
		}
	}
	return found
}

func (n *node) attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.name == name {
				return a.value
			}
		}
	}
	return ""
}

func (n *node) val() string { return n.attr("val") }

// flag reads a boolean attribute.
func (n *node) flag(name string, fallback bool) bool {
	switch strings.TrimSpace(n.attr(name)) {
	case "1", "true", "on":
		return true
	case "0", "false", "off":
		return false
	}
	return fallback
}

// on reads an element that is true by being there, unless its value says otherwise.
func (n *node) on() bool { return n != nil && n.flag("val", true) }

// number reads a numeric attribute.
func (n *node) number(name string, fallback float64) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(n.attr(name)), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return fallback
	}
	return value
}

// integer reads an index or a count, which it keeps within what a file can mean.
func (n *node) integer(name string, fallback int) int {
	return int(min(max(n.number(name, float64(fallback)), math.MinInt32), math.MaxInt32))
}

// fraction reads a percentage, which has a percent sign or is in thousandths of a percent.
func (n *node) fraction(name string, fallback float64) float64 {
	if percent, ok := strings.CutSuffix(n.attr(name), "%"); ok {
		value, _ := strconv.ParseFloat(percent, 64)
		return value / 100
	}
	return n.number(name, fallback*100_000) / 100_000
}

var pointsPerUnit = map[string]float64{"pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75}

// points reads a length, which names its unit or has perPoint of its own in a point.
func points(length string, perPoint, fallback float64) float64 {
	length = strings.TrimSpace(length)
	number := strings.TrimRight(length, "ptcinmx")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return fallback
	}
	if unit, ok := pointsPerUnit[length[len(number):]]; ok {
		return value * unit
	}
	return value / perPoint
}

// The units of lengths, by how many make a point.
const (
	halfPoints = 2
	twips      = 20
	emus       = 12700
)

func (n *node) content() string {
	if n == nil {
		return ""
	}
	return n.text
}

// take returns an element's text for the result, so that it is not also added as hidden.
func (n *node) take() string {
	if n != nil {
		n.taken = true
	}
	return n.content()
}

// inherited lists the elements that may set a property, the strongest first. Some may be nil.
type inherited []*node

// child returns the strongest setting at a path.
func (list inherited) child(path ...string) *node {
	for _, n := range list {
		if found := n.child(path...); found != nil {
			return found
		}
	}
	return nil
}

// with returns the strongest element that has an attribute.
func (list inherited) with(attribute string) *node {
	for _, n := range list {
		if n.attr(attribute) != "" {
			return n
		}
	}
	return nil
}

// below returns each element's child at a path.
func (list inherited) below(path ...string) (children inherited) {
	for _, n := range list {
		if found := n.child(path...); found != nil {
			children = append(children, found)
		}
	}
	return children
}
