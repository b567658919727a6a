package content

import (
	"encoding/binary"
	"strings"

	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// counts sums up what stands with some blocks: pictures, form fields, and terms of the page's subject.
type counts struct{ pictures, fields, terms, onSubject int32 }

// appendTerms adds a hash for each long word at the start of s. Long words carry the subject in any
// language that has spaces, and their first letters stand for all their forms.
func appendTerms(terms []uint16, s string) []uint16 {
	const shortest, reach = 6, 240
	for word := range strings.SplitSeq(s[:min(len(s), reach)], " ") {
		if len(word) >= shortest {
			stem := binary.LittleEndian.Uint32([]byte(word[:4])) | 0x20202020
			terms = append(terms, uint16(finish(mix(stem*fnvPrime>>7, word[4]|0x20))%model.TermBuckets))
		}
	}
	return terms
}

// addCounts fills in the sample's terms, and adds what stands with each block and in the boxes around it.
func (c *Chooser) addCounts(v *view.View) {
	s := &c.sample
	var isSubject [model.TermBuckets]bool
	for _, summary := range []string{v.Title, v.Description, v.BlockText(&v.Blocks[c.titleAt])} {
		for _, term := range appendTerms(s.Terms[:0], summary) {
			isSubject[term] = true
		}
	}
	var sum counts
	c.countsBefore = append(c.countsBefore[:0], sum)
	for i := range v.Blocks {
		b, start := &v.Blocks[i], int32(len(s.Terms))
		s.Terms = appendTerms(s.Terms, v.BlockText(b))
		s.Blocks[i].Terms = model.Span{Start: start, End: int32(len(s.Terms))}
		for _, term := range s.Terms[start:] {
			sum.onSubject += bit(isSubject[term])
		}
		sum.terms = int32(len(s.Terms))
		sum.pictures += b.Pictures
		sum.fields += b.Fields
		c.countsBefore = append(c.countsBefore, sum)
	}
	before := c.countsBefore
	onSubject := func(span model.Span) uint8 {
		from, to := before[span.Start], before[span.End]
		return model.Share(to.onSubject-from.onSubject, to.terms-from.terms+2)
	}
	c.add(func(i int32) uint8 { return model.Log(v.Blocks[i].Pictures) })
	c.add(func(i int32) uint8 { return model.Log(v.Blocks[i].Fields) })
	c.add(func(i int32) uint8 { return onSubject(model.Span{Start: i, End: i + 1}) })
	for ring := range model.Rings - 1 {
		s.AddByRing(ring, func(box int32) uint8 { return onSubject(s.Boxes[box].Blocks) })
		s.AddByRing(ring, func(box int32) uint8 {
			span := s.Boxes[box].Blocks
			return model.Share(before[span.End].pictures-before[span.Start].pictures, span.End-span.Start)
		})
		s.AddByRing(ring, func(box int32) uint8 {
			span := s.Boxes[box].Blocks
			return model.Share(before[span.End].fields-before[span.Start].fields, span.End-span.Start)
		})
	}
}
