package secrets

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
)

// Classes of bytes.
const (
	lower = 1 << iota
	upper
	digit
	joiner      // - and _
	punctuation // the dots of a JWT, and Markdown's backslash

	letter  = lower | upper
	alnum   = letter | digit
	urlSafe = alnum | joiner
)

var class = func() (t [256]uint8) {
	for c := range 26 {
		t['a'+c], t['A'+c] = lower, upper
		t['0'+c%10] = digit
	}
	t['-'], t['_'] = joiner, joiner
	t['.'], t['\\'] = punctuation, punctuation
	return t
}()

// shortestToken is the length of the shortest match of any format, prefix included.
const shortestToken = 16

// format is a kind of credential that starts with a fixed prefix.
type format struct {
	rule     Rule
	prefixes []string
	alphabet uint8 // of the body, which follows the prefix
	length   int   // of the shortest body
	inWords  bool  // the prefix also ends ordinary words, as in disk- and laughs_
}

var formats = [...]format{
	{OpenAIKey, []string{"sk-"}, urlSafe, 20, true},
	{GitHubToken, []string{"ghp_", "gho_", "ghu_", "ghr_"}, alnum, 36, false},
	{GitHubToken, []string{"ghs_"}, alnum, 36, true},
	{GitHubToken, []string{"github_pat_"}, urlSafe, 22, false},
	{AWSAccessKeyID, []string{"AKIA", "ASIA", "AGPA", "AIDA", "AROA", "ANPA"}, alnum, 16, true},
	{GitLabToken, []string{"glpat-"}, urlSafe, 20, false},
	{SlackToken, []string{"xoxb-", "xoxa-", "xoxp-", "xoxr-", "xoxs-"}, urlSafe, 11, false},
	{StripeKey, []string{"sk_live_", "rk_live_"}, alnum, 10, true},
	// A brace and then a quote or white space, in base64.
	{JWT, []string{"eyJ", "eyI", "eyA", "ewo", "ew0", "ewk"}, urlSafe, 8, true},
}

// formatsAt holds, for the first and the second byte of a prefix, a bit for each format.
var formatsAt = func() (t [2][256]uint16) {
	for i, f := range formats {
		for _, p := range f.prefixes {
			t[0][p[0]] |= 1 << i
			t[1][p[1]] |= 1 << i
		}
	}
	return t
}()

// appendTokens finds the tokens in text[from:]. A token is a long run without a space, so the
// search reads backwards from the end of a window and skips most of any prose.
func appendTokens(spans []span, text []byte, from int, samples bool) []span {
	for from+shortestToken <= len(text) {
		i := from + shortestToken - 1
		for i >= from && class[text[i]] != 0 {
			i--
		}
		if i >= from {
			from = i + 1
			continue
		}
		end := from + shortestToken
		for end < len(text) && class[text[end]] != 0 {
			end++
		}
		spans = appendRun(spans, text[:end], from, samples)
		from = end + 1
	}
	return spans
}

// appendRun finds the tokens in the run text[from:].
func appendRun(spans []span, text []byte, from int, samples bool) []span {
	var read [len(formats)]int // no body is read twice for a format, which keeps the time linear
	for i := from; i+shortestToken <= len(text); i++ {
		candidates := formatsAt[0][text[i]] & formatsAt[1][text[i+1]]
		for n := 0; candidates != 0; n, candidates = n+1, candidates>>1 {
			if candidates&1 == 0 || i < read[n] {
				continue
			}
			s, ok := formats[n].match(text, i)
			read[n] = s.end
			if ok && s.evidence == certain {
				spans = append(spans, s)
				i = s.end - 1
				break
			}
			if ok && samples {
				spans = append(spans, s)
			}
		}
	}
	return spans
}

// match reads a token at text[start:]. Even without one, the span ends where reading did.
func (f *format) match(text []byte, start int) (s span, ok bool) {
	at := f.afterPrefix(text, start)
	if at < 0 || f.inWords && !startsWord(text, start) || f.rule == OpenAIKey && startsSlug(text[at:]) {
		return s, false
	}
	end, length := readBody(text, at, f.alphabet)
	s = span{start: start, end: end, rule: f.rule}
	if length < f.length {
		return s, false
	}
	switch f.rule {
	case JWT:
		s.end, ok = jwtEnd(text, start, end)
		if !ok {
			return s, false
		}
	case AWSAccessKeyID:
		if length != f.length || !isAWSKey(text[start:end]) {
			return s, false
		}
	}
	if f.rule != JWT && isSample(text[at:end], f.rule) {
		s.evidence = benign
	}
	// Underscores on both sides are Markdown's emphasis.
	for i := start - 1; i >= 0 && text[i] == '_' && text[s.end-1] == '_' && text[s.end-2] != '\\'; i-- {
		s.end--
	}
	return s, true
}

// afterPrefix returns where the body starts, or -1.
func (f *format) afterPrefix(text []byte, start int) int {
next:
	for _, prefix := range f.prefixes {
		i := start
		for _, c := range []byte(prefix) {
			if class[c] == joiner && i < len(text) && text[i] == '\\' {
				i++
			}
			if i == len(text) || text[i] != c {
				continue next
			}
			i++
		}
		return i
	}
	return -1
}

// readBody reads bytes of an alphabet. Markdown's escapes do not count towards the length.
func readBody(text []byte, i int, alphabet uint8) (end, length int) {
	for ; i < len(text); i, length = i+1, length+1 {
		if text[i] == '\\' && i+1 < len(text) && class[text[i+1]]&alphabet == joiner {
			i++
		} else if class[text[i]]&alphabet == 0 {
			break
		}
	}
	return i, length
}

// startsWord reports that no letter or digit comes before text[i], other than in an escape
// such as \n, %3D, \u003d or a terminal's colour.
func startsWord(text []byte, i int) bool {
	return i == 0 || class[text[i-1]]&alnum == 0 ||
		i >= 2 && text[i-2] == '\\' ||
		i >= 3 && text[i-3] == '%' ||
		i >= 5 && hasPrefix(text[i-5:], "%25") ||
		i >= 6 && hasPrefix(text[i-6:], `\u00`) ||
		afterColour(text, i)
}

// afterColour reports that text[:i] ends in a terminal's control sequence, such as ESC[1;31m or ESC[K.
func afterColour(text []byte, i int) bool {
	const longest = 40
	return (text[i-1] == 'm' || text[i-1] == 'K') &&
		bytes.HasSuffix(bytes.TrimRight(text[max(0, i-longest):i-1], "0123456789;:"), []byte("\x1b["))
}

// isAWSKey tells a key from a heading in capitals that starts with ASIA or AIDA.
func isAWSKey(token []byte) bool {
	classes := classesOf(token)
	vowels := 0
	for _, c := range token[4:] {
		if c == 'A' || c == 'E' || c == 'I' || c == 'O' || c == 'U' {
			vowels++
		}
	}
	words := classes == upper && vowels >= 6 && (hasPrefix(token, "ASIA") || hasPrefix(token, "AIDA"))
	return classes&lower == 0 && !words
}

// jwtEnd reads the payload and the signature, and checks that the header is JSON with an alg.
func jwtEnd(text []byte, start, headerEnd int) (end int, ok bool) {
	end = headerEnd
	for range 2 {
		if end == len(text) || text[end] != '.' {
			return headerEnd, false
		}
		next, _ := readBody(text, end+1, urlSafe)
		if next == end+1 && end == headerEnd {
			return headerEnd, false
		}
		end = next
	}
	header, err := base64.RawURLEncoding.AppendDecode(nil, bytes.ReplaceAll(text[start:headerEnd], []byte(`\`), nil))
	var fields struct{ Alg json.RawMessage }
	if err == nil {
		err = json.Unmarshal(header, &fields)
	}
	if err != nil || fields.Alg == nil {
		return headerEnd, false
	}
	return end, true
}
