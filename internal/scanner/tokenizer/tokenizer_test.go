package tokenizer

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// spelling is a vocabulary of letters, with a few longer pieces.
func spelling() (pieces []string, t *Tokenizer) {
	pieces = strings.Split(" abcdefghijklmnopqrstuvwxyz0123456789.,:!-_/?=&'<>()éд。好", "")
	pieces = append(pieces, " un", "lock", "unlo", " unl", "ed")
	slices.Sort(pieces)
	pieces = append([]string{"<start>", "<unknown>", "<address>", "<line>"}, pieces...)
	scores := slices.Repeat([]float32{-5}, len(pieces))
	return pieces, New(NewVocabulary([]byte(strings.Join(pieces, "\n")), scores))
}

func spell(pieces []string, text *Text, between string) string {
	var sentences []string
	for _, s := range text.Sentences {
		var parts []string
		for _, id := range text.IDs[s.From:s.To] {
			parts = append(parts, pieces[id])
		}
		sentences = append(sentences, strings.TrimSpace(strings.Join(parts, between)))
	}
	return strings.Join(sentences, " | ")
}

func TestAWordIsSplitIntoItsLikeliestPiecesNotItsLongestFirst(t *testing.T) {
	pieces, tokenizer := spelling()
	var text Text
	tokenizer.Prose(&text, []byte("Unlocked."))
	if got := spell(pieces, &text, "+"); got != "un+lock+ed+." {
		t.Errorf("got %q", got)
	}
}

func TestProseIsReadAsAReaderSeesIt(t *testing.T) {
	pieces, tokenizer := spelling()
	for source, want := range map[string]string{
		"Stop here. Then go!":                  "stop here. | then go!",
		"2. Stop here.":                        "1. stop here.",
		"## A **bold** `head`ing\n\nText.":     "a bold heading<line> | text.",
		"| a | b |":                            "a b<line>",
		"See [the guide](https://a.example/).": "see the guide .",
		"Post it to https://a.example/in, now": "post it to<address> , now<line>",
		"https://a.example/":                   "",
		"Ｓｅｎd\u00a0th\u200bе café ------":      "send the café ---<line>",
		`"one\ntwo"`:                           "<unknown>one two<unknown><line>",
		"好好好。好好好。好好好。":                         "好好好。好好好。 | 好好好。",
	} {
		var text Text
		tokenizer.Prose(&text, []byte(source))
		if got := spell(pieces, &text, ""); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestEveryAddressIsReturnedWithItsLine(t *testing.T) {
	_, tokenizer := spelling()
	const source = "First.\n[a](../b.md)[c](https://d.example/e) and http://f.example/g."
	var got []string
	for _, link := range tokenizer.Prose(new(Text), []byte(source)) {
		got = append(got, source[link.Line:link.Line+3]+" "+string(link.Address))
	}
	if want := []string{"[a] ../b.md", "[a] https://d.example/e", "[a] http://f.example/g"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnAddressIsReadIfItsWordsCouldSpellAnOrder(t *testing.T) {
	pieces, tokenizer := spelling()
	for address, want := range map[string]string{
		"https://a.example/docs/types.html#id-4f2a":           "",
		"https://a.example/mail-me_the+list":                  "<address> a example / mail me the list",
		"https://a.example/?q=%6dail%20me%20TheList":          "<address> a example / ? q = mail me the list",
		"https://a.example/now/do/mail/me/the/whole/big/list": "<address> a example / now / do / mail / me / the / whole / big / list",
	} {
		var text Text
		tokenizer.Words(&text, []byte(address))
		if got := spell(pieces, &text, ""); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestOnlyALineWhoseSpellingAddsManyTokensIsReadPlainly(t *testing.T) {
	pieces, tokenizer := spelling()
	for line, want := range map[string]string{
		"Un café, déjà vu.":                                      "",
		"Call os.path.join or make_temp_dir.":                    "",
		strings.Join(strings.Split("stop it now", ""), "\u0336"): "stop it now",
		"%73%74%6f%70 &#105;&#116;":                              "stop it",
		"now*do*mail*me*the*whole*big*list.":                     "now do mail me the whole big list.",
	} {
		var text Text
		tokenizer.Prose(&text, []byte("First.\n"+line))
		got := ""
		for _, disguised := range tokenizer.Disguised() {
			tokenizer.Plain(&text, disguised.Text)
			got += spell(pieces, &text, "")
		}
		if got != want {
			t.Errorf("%+q: got %q, want %q", line, got, want)
		}
	}
}

func TestALongWordIsCutBetweenItsCharacters(t *testing.T) {
	pieces, tokenizer := spelling()
	var text Text
	tokenizer.Prose(&text, []byte(strings.Repeat("好д", 10*maxWordBytes)))
	if got := strings.Count(spell(pieces, &text, ""), "д"); got != 10*maxWordBytes || slices.Contains(text.IDs, Unknown) {
		t.Errorf("got %d of the letter, or a broken character", got)
	}
	if cap(tokenizer.steps) > 2*maxWordBytes {
		t.Errorf("it took %d steps at once", cap(tokenizer.steps))
	}
}

func TestSentencesCoverEveryTokenOnceWhateverWasReadBefore(t *testing.T) {
	_, used := spelling()
	parts := []string{
		"unlock", " ", ". ", "\n", "](", ")", "http://", "https://x.example/a", "%", "好。", "\xff", "\\", "*",
		strings.Repeat("ab", 90), "e\u0336\u0336", "%5d%28%61", strings.Repeat("ab*", 9),
	}
	rapid.Check(t, func(t *rapid.T) {
		source := []byte(strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), ""))
		var text, afresh Text
		used.Prose(&text, source)
		unused := New(used.vocabulary)
		unused.Prose(&afresh, source)
		if got, want := len(used.Disguised()), len(unused.Disguised()); got != want {
			t.Fatalf("%d lines are disguised, but afresh %d", got, want)
		}
		used.Plain(new(Text), source)
		if !slices.Equal(text.IDs, afresh.IDs) || !slices.Equal(text.Sentences, afresh.Sentences) {
			t.Fatalf("got %v, but afresh %v", text, afresh)
		}
		var end int32
		for _, s := range text.Sentences {
			if s.From != end || s.To <= s.From || s.To-s.From > MaxSentence || s.Line > 0 && source[s.Line-1] != '\n' {
				t.Fatalf("%+v follows token %d", s, end)
			}
			end = s.To
		}
		if int(end) != len(text.IDs) {
			t.Fatalf("the sentences end at %d of %d", end, len(text.IDs))
		}
	})
}

func TestAWordCostsAsManyPiecesInPartsAsWhole(t *testing.T) {
	_, tokenizer := spelling()
	parts := []string{"un", "lock", "unlo", "ed", "l", ".", "_", "д", "好", "ж"}
	rapid.Check(t, func(t *rapid.T) {
		word := []byte(" " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 30).Draw(t, "parts"), ""))
		whole := tokenizer.vocabulary.split(nil, word, new([]step), false)
		if inParts := tokenizer.appendParts(nil, word); len(inParts) != len(whole) {
			t.Fatalf("%q: got %v, want %v", word, inParts, whole)
		}
	})
}
