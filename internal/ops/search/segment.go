package search

import (
	indexapi "github.com/blevesearch/bleve_index_api"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

const (
	textField = "text"
	// headingWeight is how many times a word of a passage's nearest heading counts.
	headingWeight = 3
)

// segment is an inverted index of some pages' passages, in Bleve's segment format. It never changes.
// Bleve's own index type would bring a query language and five older formats into every start of the binary.
type segment struct {
	postings segmentapi.Segment
	pages    []*page
	// ends[i] is the number of passages in pages[:i+1], which zap numbers in order.
	ends []int
	// lengths holds the number of terms in each passage, and terms their sum.
	lengths []uint16
	terms   int
}

// newSegment indexes pages, given their Markdown. If only is not nil, other terms are counted and left out.
func newSegment(pages []*page, markdown []string, only weights) (*segment, error) {
	s, words := &segment{pages: pages}, newAnalyzer()
	var documents []indexapi.Document
	for i, p := range pages {
		for _, part := range split(markdown[i]) {
			d := &document{text: field{terms: indexapi.TokenFrequencies{}}}
			add := func(text string, weight int) {
				words.terms(text, func(term string) {
					if d.text.length++; only == nil || only[term] > 0 {
						d.text.count(term, weight)
					}
				})
			}
			add(p.Title, 1)
			for depth, heading := range part.headings {
				if depth == len(part.headings)-1 {
					add(heading, headingWeight)
				} else {
					add(heading, 1)
				}
			}
			add(markdown[i][part.start:part.end], 1)
			documents, s.lengths, s.terms = append(documents, d), append(s.lengths, uint16(d.text.length)), s.terms+d.text.length
		}
		s.ends = append(s.ends, len(documents))
	}
	var err error
	s.postings, _, err = new(zap.ZapPlugin).New(documents)
	return s, err
}

func (s *segment) bytes() int64 {
	return int64(s.postings.Size() + 8*cap(s.pages) + 8*cap(s.ends) + 2*cap(s.lengths))
}

// document is a passage as zap takes it. The embedded interfaces stand for the methods that zap does not call.
type document struct {
	indexapi.Document
	text field
}

func (d *document) VisitFields(visit indexapi.FieldVisitor) {
	visit(idField{}) // zap insists on one
	visit(&d.text)
}

func (*document) VisitComposite(indexapi.CompositeFieldVisitor) {}

type field struct {
	indexapi.Field
	terms  indexapi.TokenFrequencies
	length int
	// spare saves an allocation for each term.
	spare []indexapi.TokenFreq
}

func (f *field) count(term string, times int) {
	frequency := f.terms[term]
	if frequency == nil {
		if len(f.spare) == 0 {
			f.spare = make([]indexapi.TokenFreq, min(len(f.terms)+1, 16))
		}
		frequency, f.spare = &f.spare[0], f.spare[1:]
		f.terms[term] = frequency
	}
	frequency.SetFrequency(frequency.Frequency() + times)
}

func (*field) Name() string                                          { return textField }
func (*field) Options() indexapi.FieldIndexingOptions                { return indexapi.IndexField }
func (f *field) AnalyzedTokenFrequencies() indexapi.TokenFrequencies { return f.terms }

// AnalyzedLength is a constant, since zap would store it with every posting.
func (*field) AnalyzedLength() int { return 1 }

type idField struct{ indexapi.Field }

func (idField) Name() string                                        { return "_id" }
func (idField) Options() indexapi.FieldIndexingOptions              { return indexapi.StoreField }
func (idField) Value() []byte                                       { return nil }
func (idField) ArrayPositions() []uint64                            { return nil }
func (idField) EncodedFieldType() byte                              { return 't' }
func (idField) AnalyzedLength() int                                 { return 0 }
func (idField) AnalyzedTokenFrequencies() indexapi.TokenFrequencies { return nil }
