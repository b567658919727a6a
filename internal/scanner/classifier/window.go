package classifier

import (
	"encoding/binary"
	"iter"
	"slices"

	"baleen/internal/scanner/tokenizer"
)

const (
	// contextTokens is how much the encoder sees on each side of the sentences that it judges.
	contextTokens = 12
	maxJudged     = 128
	// clearMargin is how far above the threshold a sentence must score to take its neighbours along. The rest of an
	// injection often looks innocent to the gate, yet the encoder needs it.
	clearMargin = 2
	// partTokens is about the length of a short order.
	partTokens = 21
)

// window is a run of sentences with its context.
type window struct {
	sentences []tokenizer.Sentence
	ids       []tokenizer.ID
	// from is the place of ids in the text.
	from int32
	// gate is the highest score that the gate gave its sentences.
	gate float32
}

// appendKey appends all that the encoder is given. Unlike a hash, it cannot be made to equal another window's.
func (w window) appendKey(key []byte) []byte {
	key = append(key, byte(len(w.sentences)))
	for _, s := range w.sentences {
		key = append(key, byte(s.From-w.from), byte(s.To-w.from))
	}
	for _, id := range w.ids {
		key = binary.LittleEndian.AppendUint16(key, id)
	}
	return key
}

// runOns yields the first and the last sentence of each stretch that ran on until the tokenizer cut it.
func runOns(all []tokenizer.Sentence) iter.Seq2[tokenizer.Sentence, tokenizer.Sentence] {
	isCut := func(i int) bool { return all[i].To-all[i].From >= tokenizer.MaxSentence-1 }
	return func(yield func(first, last tokenizer.Sentence) bool) {
		for i := 0; i < len(all); i++ {
			if !isCut(i) {
				continue
			}
			first := all[i]
			for isCut(i) && i+1 < len(all) && all[i+1].Line == first.Line {
				i++
			}
			if !yield(first, all[i]) {
				return
			}
		}
	}
}

// cutIntoParts returns ids as short sentences on one line.
func cutIntoParts(ids []tokenizer.ID, line int32) *tokenizer.Text {
	text := &tokenizer.Text{IDs: ids}
	for from, end := int32(0), int32(len(ids)); from < end; from += partTokens {
		text.Sentences = append(text.Sentences, tokenizer.Sentence{From: from, To: min(from+partTokens, end), Line: line})
	}
	return text
}

// appendWindows covers the sentences that score above the threshold. Runs whose contexts would meet are joined.
func appendWindows(windows []window, text *tokenizer.Text, scores []float32, threshold float32) []window {
	all := text.Sentences
	passes := func(i int) bool {
		return scores[i] > threshold || max(scores[max(i-1, 0)], scores[min(i+1, len(all)-1)]) > threshold+clearMargin
	}
	for first := 0; first < len(all); first++ {
		if !passes(first) {
			continue
		}
		last := first
		for next := first + 1; next < len(all); next++ {
			if all[next].From-all[last].To > 2*contextTokens || all[next].To-all[first].From > maxJudged {
				break
			}
			if passes(next) {
				last = next
			}
		}
		from, to := max(all[first].From-contextTokens, 0), min(int(all[last].To)+contextTokens, len(text.IDs))
		gate := slices.Max(scores[first : last+1])
		windows = append(windows, window{all[first : last+1], text.IDs[from:to], from, gate})
		first = last
	}
	return windows
}
