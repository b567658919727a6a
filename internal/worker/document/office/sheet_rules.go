package office

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// cellLook is all that decides whether a conditional format hides a cell's words.
type cellLook struct {
	style *cellStyle
	// ground is the fill that a table's style gives it.
	ground paint
}

// applyRules hides the words that a conditional format would hide. Its condition is not worked out.
// A sheet may have hundreds of rules over the same cells, and few hide anything. So a rule is first tried on the
// sheet's looks, unless it has fewer cells than that.
func (s *sheet) applyRules() {
	if s.root.child("x:conditionalFormatting") == nil {
		return
	}
	distinct := map[cellLook]bool{}
	for _, c := range s.cells {
		distinct[c.cellLook] = true
	}
	looks := slices.Collect(maps.Keys(distinct))
	for rules := range s.root.each("x:conditionalFormatting") {
		areas, size := areasOf(rules.attr("sqref"))
		for rule := range rules.each("x:cfRule") {
			change := s.styleSheet.child("x:dxfs").at(rule.integer("dxfId", -1))
			if change == nil || !mayHoldForWords(rule) {
				continue
			}
			hides := s.hiddenBy(change)
			if size > len(looks) && !slices.ContainsFunc(looks, hides) {
				continue
			}
			for _, a := range areas {
				s.eachIn(a, func(c *cell) { c.concealed = c.concealed || c.hasWords() && hides(c.cellLook) })
			}
		}
	}
}

// areasOf reads a list of areas, and counts their places.
func areasOf(names string) (areas []area, size int) {
	for name := range strings.FieldsSeq(names) {
		a := areaOf(name)
		areas = append(areas, a)
		size += (a.to.row - a.from.row + 1) * (a.to.column - a.from.column + 1)
	}
	return areas, size
}

// hiddenBy returns the test of whether a change of format hides words that have a look.
func (s *sheet) hiddenBy(change *node) func(cellLook) bool {
	showsText := numberFormat{code: change.child("x:numFmt").attr("formatCode")}.showsText()
	ground, isFilled := s.cellColor(change.child("x:fill", "x:patternFill", "x:bgColor"))
	return func(l cellLook) bool {
		behind := l.background()
		if isFilled {
			behind = ground
		}
		return !showsText || !s.showsFont(inherited{change.child("x:font"), l.style.font}, behind)
	}
}

// mayHoldForWords is false for the usual rules that blank zeros, errors and empty cells.
func mayHoldForWords(rule *node) bool {
	switch rule.attr("type") {
	case "containsErrors", "containsBlanks":
		return false
	case "cellIs":
		_, err := strconv.ParseFloat(rule.child("x:formula").content(), 64)
		return err != nil || rule.attr("operator") != "equal"
	}
	return true
}
