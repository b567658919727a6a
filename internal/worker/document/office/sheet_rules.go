package office

import (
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
// A sheet may have hundreds of rules over the same cells, and few hide anything, so each is first tried on the looks.
func (s *sheet) applyRules() {
	looks := map[cellLook]bool{}
	for _, c := range s.cells {
		looks[c.cellLook] = true
	}
	hiddenBy := map[*node]map[cellLook]bool{}
	for rules := range s.root.each("x:conditionalFormatting") {
		for rule := range rules.each("x:cfRule") {
			change := s.styleSheet.child("x:dxfs").at(rule.integer("dxfId", -1))
			if change == nil || !mayHoldForWords(rule) {
				continue
			}
			if hiddenBy[change] == nil {
				hiddenBy[change] = s.looksHiddenBy(change, looks)
			}
			if hidden := hiddenBy[change]; len(hidden) > 0 {
				s.concealLooks(rules.attr("sqref"), hidden)
			}
		}
	}
}

func (s *sheet) looksHiddenBy(change *node, looks map[cellLook]bool) map[cellLook]bool {
	showsText := numberFormat{code: change.child("x:numFmt").attr("formatCode")}.showsText()
	ground, isFilled := s.cellColor(change.child("x:fill", "x:patternFill", "x:bgColor"))
	hidden := map[cellLook]bool{}
	for l := range looks {
		behind := l.background()
		if isFilled {
			behind = ground
		}
		if !showsText || !s.showsFont(inherited{change.child("x:font"), l.style.font}, behind) {
			hidden[l] = true
		}
	}
	return hidden
}

func (s *sheet) concealLooks(areas string, looks map[cellLook]bool) {
	for name := range strings.FieldsSeq(areas) {
		s.eachIn(areaOf(name), func(c *cell) { c.concealed = c.concealed || looks[c.cellLook] && c.hasWords() })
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
