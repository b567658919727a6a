package office

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"baleen/pkg/extract/roman"
)

const listLevels = 9

// numbering counts the paragraphs of a document's lists.
type numbering struct {
	lists, definitions map[string]*node
	styles             wordStyles
	// counters are shared by the lists of one definition.
	counters map[*node]*counters
	// started holds the levels of lists that have had an item.
	started map[*node]bool
}

type counters struct {
	value [listLevels]int
	used  [listLevels]bool
}

// listItem is a paragraph's place in a list. Its zero value is none.
type listItem struct {
	listed bool
	level  int
	// label is what Word prints before the paragraph, unless that is a bullet.
	label string
	// number is unnumbered unless Markdown's own numbers give the label.
	number int
	// format is the label's rPr.
	format *node
}

func newNumbering(root *node, styles wordStyles) *numbering {
	n := &numbering{
		lists: map[string]*node{}, definitions: map[string]*node{}, styles: styles,
		counters: map[*node]*counters{}, started: map[*node]bool{},
	}
	for list := range root.each("w:num") {
		n.lists[list.attr("numId")] = list
	}
	for definition := range root.each("w:abstractNum") {
		n.definitions[definition.attr("abstractNumId")] = definition
	}
	return n
}

func (n *numbering) definitionOf(list *node) *node {
	definition := n.definitions[list.child("w:abstractNumId").val()]
	if link := definition.child("w:numStyleLink"); link != nil {
		linked := n.lists[n.styles.byID[link.val()].child("w:pPr", "w:numPr", "w:numId").val()]
		return cmp.Or(n.definitions[linked.child("w:abstractNumId").val()], definition)
	}
	return definition
}

func atLevel(holder *node, name string, level int) *node {
	for n := range holder.each(name) {
		if n.integer("ilvl", 0) == level {
			return n
		}
	}
	return nil
}

// next counts a paragraph that has these properties and styles.
func (n *numbering) next(properties, styles inherited) listItem {
	list := n.lists[properties.child("w:numPr", "w:numId").val()]
	definition := n.definitionOf(list)
	if list == nil || definition == nil {
		return listItem{}
	}
	level := properties.child("w:numPr", "w:ilvl").integer("val", levelOfStyle(definition, styles))
	level = min(max(level, 0), listLevels-1)
	formatOf := func(level int) *node {
		return cmp.Or(atLevel(list, "w:lvlOverride", level).child("w:lvl"), atLevel(definition, "w:lvl", level))
	}
	if n.counters[definition] == nil {
		n.counters[definition] = &counters{}
	}
	c := n.counters[definition]
	c.count(level, formatOf)
	if restart := atLevel(list, "w:lvlOverride", level).child("w:startOverride"); restart != nil && !n.started[restart] {
		n.started[restart] = true
		c.value[level] = restart.integer("val", 1)
	}

	format := formatOf(level)
	item := listItem{listed: true, level: level, number: unnumbered, format: format.child("w:rPr")}
	if format.child("w:numFmt").val() == "bullet" {
		return item
	}
	item.label = c.label(level, formatOf)
	item.listed = item.label != ""
	if value := c.value[level]; value >= 0 && strings.TrimRight(item.label, ".)") == strconv.Itoa(value) {
		item.number = value
	}
	return item
}

func levelOfStyle(definition *node, styles inherited) int {
	for format := range definition.each("w:lvl") {
		if len(styles) > 0 && format.child("w:pStyle").val() == styles[0].attr("styleId") {
			return format.integer("ilvl", 0)
		}
	}
	return 0
}

// count advances a level, starts those above it that have not been used, and resets those below.
func (c *counters) count(level int, formatOf func(int) *node) {
	if c.used[level] {
		c.value[level]++
	}
	for i := range listLevels {
		if i <= level && !c.used[i] {
			c.value[i] = formatOf(i).child("w:start").integer("val", 0)
		}
		c.used[i] = i <= level || c.used[i] && formatOf(i).child("w:lvlRestart").val() == "0"
	}
}

func (c *counters) label(level int, formatOf func(int) *node) string {
	label := formatOf(level).child("w:lvlText").val()
	for i := range level + 1 {
		style := formatOf(i).child("w:numFmt").val()
		if formatOf(level).child("w:isLgl").on() {
			style = "decimal"
		}
		label = strings.ReplaceAll(label, fmt.Sprint("%", i+1), spell(c.value[i], style))
	}
	return strings.TrimSpace(label)
}

// spell writes a number in a list's style. Styles of other scripts get digits.
func spell(value int, style string) string {
	const maxSpelled = 4000
	switch {
	case style == "none":
		return ""
	case value < 1 || value >= maxSpelled:
	case style == "decimalZero":
		return fmt.Sprintf("%02d", value)
	case style == "lowerLetter":
		return strings.Repeat(string(rune('a'+(value-1)%26)), (value-1)/26+1)
	case style == "lowerRoman":
		return roman.Numeral(value)
	case style == "upperLetter", style == "upperRoman":
		return strings.ToUpper(spell(value, "lower"+strings.TrimPrefix(style, "upper")))
	}
	return strconv.Itoa(value)
}
