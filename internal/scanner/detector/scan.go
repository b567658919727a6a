package detector

import (
	"bytes"

	"baleen/internal/scanner/classifier"
	"baleen/internal/scanner/lex"
	"baleen/internal/scanner/pattern"
)

const (
	// maxDepth bounds encodings within encodings.
	maxDepth = 3
	// batch is how many words are held at a time.
	batch = 2048
	// A scan may do this much matching, which keeps the slowest text within reach of the usual one.
	workPerByte, freeWork = 3, 200_000
)

// Scan returns the findings in text, sorted by line: one for each rule and line. Of more than 100 it returns the
// most severe, and the last PI001, by which a caller's sentinel shows that the scan reached the end.
func (d *Detector) Scan(text []byte) []Finding {
	if len(text) > lex.MaxText {
		return []Finding{tooMuch()}
	}
	s := d.takeScan()
	defer d.returnScan(s)
	s.matchRules(text)
	complete := s.workLeft >= 0
	if complete {
		complete = s.classify(text)
	} else {
		s.matchLastLine(text)
	}
	found := s.report.findings(d.rules)
	if !complete {
		return append([]Finding{tooMuch()}, found...)
	}
	return found
}

func tooMuch() Finding { return Finding{tooMuchID, tooMuchName, high.String(), 1, 1} }

// scan is the state and the buffers of one call.
type scan struct {
	detector   *Detector
	classifier *classifier.Classifier
	lexer      lex.Lexer
	tokens     [batch]lex.Token
	report     report
	workLeft   int
	// decoded holds the plain forms of the encoded runs that an agent would get.
	decoded []view
}

func (d *Detector) takeScan() *scan {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.idle) == 0 {
		return &scan{detector: d, classifier: classifier.New(d.model)}
	}
	s := d.idle[len(d.idle)-1]
	d.idle = d.idle[:len(d.idle)-1]
	return s
}

func (d *Detector) returnScan(s *scan) {
	s.report, s.decoded = report{}, nil
	s.lexer.Reset(nil, nil)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.idle = append(d.idle, s)
}

// view is a text being read: a section of the page, or the plain form of a disguise in one.
type view struct {
	text    []byte
	setting setting
	pos     int // in the page
	depth   int
	guessed bool
}

// place returns the offset in the page of an offset in the view.
func (v *view) place(offset int) int {
	if v.depth > 0 {
		return v.pos
	}
	return v.pos + offset
}

func (s *scan) matchRules(text []byte) {
	s.report = report{text: text}
	s.workLeft = freeWork + workPerByte*len(text)
	for section := range sections(text) {
		part := text[section.from:section.to]
		if section.setting != attributes && section.setting != code {
			s.read(&view{text: part, setting: section.setting, pos: section.from})
			continue
		}
		for from, to := range lex.Prose(part, section.setting == attributes) {
			s.read(&view{text: part[from:to], setting: section.setting, pos: section.from + from})
		}
	}
}

// matchLastLine follows a scan that ran out of work. Without its sentinel, the report of that would be refused.
func (s *scan) matchLastLine(text []byte) {
	from := bytes.LastIndexByte(bytes.TrimSuffix(text, []byte("\n")), '\n') + 1
	s.workLeft = freeWork
	s.read(&view{text: text[from:], setting: visible, pos: from})
}

func (s *scan) read(v *view) {
	if v.setting == visible && v.depth > 0 && !v.guessed {
		s.decoded = append(s.decoded, *v)
	}
	s.match(v)
	if v.depth == maxDepth || v.guessed || s.workLeft < 0 {
		return
	}
	// Respelling the words before a sentinel would find the sentinel again, on their line.
	barrier := 0
	if last := s.report.lastOverride; last != nil && v.depth == 0 {
		barrier = last.from - v.pos
	}
	for _, disguise := range s.lexer.Disguises(barrier) {
		s.workLeft -= 2 * len(disguise.Text)
		s.read(&view{disguise.Text, v.setting, v.place(disguise.Pos), v.depth + 1, disguise.Guessed})
	}
}

func (s *scan) match(v *view) {
	d := s.detector
	matched := func(label int, match []lex.Token) {
		h := hit{rule: label, level: d.rules[label].visible, confidence: 1}
		h.from, h.to = v.place(int(match[0].Pos)), v.place(int(match[len(match)-1].Pos))
		if v.setting.strict() {
			h.level = d.rules[label].hidden
		}
		s.report.add(h)
	}
	s.lexer.Reset(d.lexicon, v.text)
	tokens, from := s.tokens[:0], 0
	for s.workLeft >= 0 {
		tokens = s.lexer.Append(tokens)
		if s.lexer.Done() {
			s.workLeft -= d.matcher.Match(tokens, from, len(tokens), matched)
			return
		}
		to := len(tokens) - pattern.Reach - 1
		s.workLeft -= d.matcher.Match(tokens, from, to, matched)
		// The next batch starts with enough of this one for any match under way.
		drop := len(tokens) - 2*pattern.Reach
		tokens = append(tokens[:0], tokens[drop:]...)
		from = to - drop
	}
}
