package pattern

import (
	"testing"

	"baleen/internal/scanner/lex"
)

// FuzzPattern asserts that a pattern is either refused, or reports its own label at words of the text.
func FuzzPattern(f *testing.F) {
	f.Add("^ !not feed|@food ..3 whale(/s) big? blue* {:} ...5 sea $", "krill plankton_soup", "Feed the whales: at sea.")
	f.Add("@food", "@food", "krill")
	f.Fuzz(func(t *testing.T, source, list, text string) {
		const label = 7
		lexicon := lex.NewLexicon()
		matcher := NewMatcher(lexicon)
		if err := matcher.Scope(map[string]string{"food": list}).Add(label, source); err != nil {
			return
		}
		var lexer lex.Lexer
		lexer.Reset(lexicon, []byte(text))
		tokens := lexer.Append(make([]lex.Token, 0, len(text)+1))
		matcher.Match(tokens, 0, len(tokens), func(got int, match []lex.Token) {
			at := match[len(match)-1]
			if got != label || at.End() > len(text) {
				t.Errorf("label %d at %+v, in a text of %d bytes", got, at, len(text))
			}
		})
	})
}
