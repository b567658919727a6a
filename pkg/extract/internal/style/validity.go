package style

import "strings"

// The names that Chromium knows, besides those that pseudoClass can match. A selector with one of
// them matches nothing on a page at rest. One with any other name spoils its whole rule.
const (
	restingPseudoClasses = "hover focus active visited focus-visible focus-within autofill -webkit-autofill " +
		"default indeterminate valid invalid user-valid user-invalid in-range out-of-range read-write " +
		"modal popover-open fullscreen -webkit-full-screen -webkit-full-screen-ancestor -webkit-full-page-media " +
		"picture-in-picture xr-overlay -webkit-drag host-context state past future current " +
		"active-view-transition active-view-transition-type target-current target-before target-after " +
		"interest-source interest-target has-slotted playing paused seeking buffering stalled muted volume-locked " +
		"horizontal vertical decrement increment start end double-button single-button no-button corner-present " +
		"window-inactive before after first-line first-letter"
	pseudoElements = "before after first-line first-letter marker placeholder selection backdrop cue part " +
		"file-selector-button details-content target-text search-text highlight spelling-error grammar-error " +
		"view-transition view-transition-group view-transition-group-children view-transition-image-pair " +
		"view-transition-old view-transition-new picker picker-icon checkmark column " +
		"scroll-button scroll-marker scroll-marker-group"
)

func pseudoElement(name string) part {
	if oneOf(name, pseudoElements) || strings.HasPrefix(name, "-webkit-") {
		return part{op: never}
	}
	return part{op: invalid}
}

// blockOf returns a rule's declarations. It has none if a browser would drop it for a bad selector.
func (s *Sheet) blockOf(id int32) *block {
	r := &s.rules[id]
	if r.block == nil {
		r.block = s.parseBlock(r.body)
		if !r.block.isEmpty() && !s.hasValidSelectors(id) {
			r.block = noDeclarations
		}
	}
	return r.block
}

// hasValidSelectors checks each selector of a rule, and of the rules around it.
func (s *Sheet) hasValidSelectors(id int32) bool {
	for ; id != none; id = s.rules[id].parent {
		list := s.rules[id].selectors
		for start := 0; start <= len(list); {
			end := find(list, start, comma)
			isOnly := start == 0 && end == len(list) // which has been compiled, or will be
			if !isOnly && !s.compile(list[start:end], id, 0).valid {
				return false
			}
			start = end + 1
		}
	}
	return true
}
