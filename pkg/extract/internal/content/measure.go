package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// proseWords is the length from which a block without many links counts as prose.
const proseWords = 12

// tally sums up some blocks. It has two parts because Go keeps at most four fields of a struct in registers.
type tally struct {
	amounts
	headings, titles int32
}

type amounts struct{ bytes, linked, words, prose int32 }

func (t tally) minus(u tally) tally {
	return tally{
		amounts{t.bytes - u.bytes, t.linked - u.linked, t.words - u.words, t.prose - u.prose},
		t.headings - u.headings, t.titles - u.titles,
	}
}

func (t tally) linkShare() uint8 { return model.Share(t.linked, t.bytes) }

// The features that a block has by itself.
const (
	featureWords = iota
	featureLinked
	featureTag
	featureEnding
	featureStops
	featureDigits
	featureCapitals
	featureStrong
	featureEmphasis
	featureCode
	featureDeadLinks
	featureLinkPlace
	featureRuns
	featureInTitle
	featureSeenBefore
	featureCopies
	ownFeatures
)

// byteKinds packs one 16-bit counter each for word breaks, stops, digits and capitals.
var byteKinds = func() (kinds [256]uint64) {
	for shift, members := range []string{" \n", ".,;?!", "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
		for _, c := range []byte(members) {
			kinds[c] = 1 << (16 * shift)
		}
	}
	for c := 0xe3; c <= 0xe9; c++ { // Each Chinese or Japanese character counts as a word.
		kinds[c] = 1
	}
	return kinds
}()

func countBytes(s string) (words, stops, digits, capitals int32) {
	for ; s != ""; s = s[min(len(s), 0xffff):] {
		var sum uint64
		for _, c := range []byte(s[:min(len(s), 0xffff)]) {
			sum += byteKinds[c]
		}
		words += int32(uint16(sum))
		stops += int32(uint16(sum >> 16))
		digits += int32(uint16(sum >> 32))
		capitals += int32(sum >> 48)
	}
	return words + 1, stops, digits, capitals
}

// measure adds the blocks' own features, and fills c.before with running tallies.
func (c *Chooser) measure(v *view.View) {
	s := &c.sample
	for range ownFeatures {
		s.NewColumn()
	}
	c.titleText = text.AppendCollapsed(c.titleText[:0], 0, v.Title)
	c.title = appendWords(c.title[:0], text.String(c.titleText), 2*maxWordTokens)
	c.before = append(c.before[:0], tally{})
	c.hashes = c.hashes[:0]
	var copies [1 << 12]uint8 // how many blocks have each hash
	var sum tally
	heading := int32(0)
	for i := range v.Blocks {
		b, block := &v.Blocks[i], &s.Blocks[i]
		set := func(feature int, level uint8) { s.Columns[feature*s.Stride+i] = level }
		content, size := v.BlockText(b), b.End-b.Start
		words, stops, digits, capitals := countBytes(content)
		if v.Boxes[b.Box].Kind == view.Pre {
			words = min(words, size/6+1)
		}
		var linked, dead, strong, emphasis, code int32
		for _, run := range v.Runs[b.FirstRun:b.EndRun] {
			n := run.End - run.Start
			linked += n * bit(run.Target != 0)
			dead += n * bit(run.Target != 0 && v.Targets[run.Target].URL == "")
			strong += n * bit(run.Style&view.Strong != 0)
			emphasis += n * bit(run.Style&view.Emphasis != 0)
			code += n * bit(run.Style&view.Code != 0)
		}
		tokens := s.Tokens[block.Tokens.Start:block.Tokens.End]
		tokens = tokens[:min(len(tokens), int(words), maxWordTokens)]
		inTitle, hash := int32(0), uint32(size)
		for _, token := range tokens {
			inTitle += bit(words <= 2*maxWordTokens && slices.Contains(c.title, token))
			hash = (hash ^ token) * fnvPrime
		}
		hash = finish(hash) % uint32(len(copies))
		c.hashes = append(c.hashes, uint16(hash))

		set(featureWords, model.Log(words))
		set(featureLinked, model.Share(linked, size))
		set(featureTag, tagLevel(&v.Boxes[b.Box]))
		set(featureEnding, ending(content))
		set(featureStops, model.Log(stops))
		set(featureDigits, model.Share(digits, size))
		set(featureCapitals, model.Share(capitals, words*2))
		set(featureStrong, model.Share(strong, size))
		set(featureEmphasis, model.Share(emphasis, size))
		set(featureCode, model.Share(code, size))
		set(featureDeadLinks, model.Share(dead, size))
		set(featureLinkPlace, linkPlace(v, b))
		set(featureRuns, model.Log(b.EndRun-b.FirstRun))
		set(featureInTitle, model.Share(inTitle, int32(len(tokens))+1))
		set(featureSeenBefore, copies[hash])
		copies[hash] = min(copies[hash]+1, model.Levels-1)

		isHeading := v.Boxes[b.Box].Kind == view.Heading
		if isHeading {
			heading = int32(i)
		}
		block.Words, block.Section.Start = words, heading
		sum.bytes += size
		sum.linked += linked
		sum.words += words
		sum.prose += words * bit(words >= proseWords && linked < size/2)
		sum.headings += bit(isHeading)
		sum.titles += bit(v.Boxes[b.Box].Level == 1)
		c.before = append(c.before, sum)
	}
	for i, hash := range c.hashes {
		s.Columns[featureCopies*s.Stride+i] = copies[hash]
	}
	end := int32(len(s.Blocks))
	for i := end - 1; i >= 0; i-- {
		s.Blocks[i].Section.End = end
		if s.Blocks[i].Section.Start == i {
			end = i
		}
	}
}

// linkPlace orders blocks by where their links stand, up to one that is only a label and a link: "Read also: …".
func linkPlace(v *view.View, b *view.Block) uint8 {
	first, last := v.Runs[b.FirstRun], v.Runs[b.EndRun-1]
	if last.Target == 0 && last.End-last.Start <= 2 && b.EndRun-b.FirstRun > 1 { // a full stop
		last = v.Runs[b.EndRun-2]
	}
	const label = 32
	switch {
	case last.Target == 0:
		return uint8(bit(first.Target != 0))
	case first.Target != 0:
		return 2
	case last.Start-b.Start > label:
		return 3
	default:
		return 4
	}
}

// ending orders the signs that a block can end with, from none to the dots of a teaser.
func ending(s string) uint8 {
	const signs = "):?!\"."
	if s = strings.TrimSuffix(s, "]"); strings.HasSuffix(s, "...") || strings.HasSuffix(s, "…") || s == "" {
		return uint8(len(signs) + 1)
	}
	return uint8(strings.IndexByte(signs, s[len(s)-1]) + 1)
}

// tagLevel orders tags so that one threshold can separate the related ones.
func tagLevel(box *view.Box) uint8 {
	order := [...]atom.Atom{atom.Figcaption, atom.Li, atom.Dt, atom.Dd, atom.Td, atom.Th, atom.Pre,
		atom.Blockquote, atom.P}
	if box.Level > 0 {
		return uint8(len(order)) + 7 - box.Level
	}
	return uint8(slices.Index(order[:], box.Node.DataAtom) + 1)
}

func bit(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
