package detector

import "slices"

// The encoder may read freeTokens of a text, and one more for every bytesPerToken.
const freeTokens, bytesPerToken = 30_000, 100

// classify adds the model's hits, and says whether the budget was enough for all that an agent would get.
func (s *scan) classify(text []byte) bool {
	budget := freeTokens + len(text)/bytesPerToken
	for _, v := range slices.Concat(s.unblocked(text), s.decoded) {
		hits, err := s.classifier.Classify(v.text, &budget)
		if err != nil {
			return false
		}
		for _, found := range hits {
			at := v.place(found.Line)
			h := hit{rule: modelRule, level: medium, span: span{at, at}, confidence: found.Confidence}
			if found.Sure {
				h.level = high
			}
			s.report.add(h)
		}
	}
	return true
}

// unblocked returns the visible text between the lines that a rule blocks. Those need no second judge, and as
// context they would cast suspicion on their neighbours: the sentinel on every page's title.
func (s *scan) unblocked(text []byte) []view {
	var views []view
	from := visibleStart(text)
	for _, line := range s.report.blockedLines() {
		if line.from > from {
			views = append(views, view{text: text[from:line.from], pos: from})
		}
		from = max(from, line.to)
	}
	return append(views, view{text: text[from:], pos: from})
}
