package secrets

import "bytes"

// fillers mark a value as a sample. The last is the body of the tokens in GitHub's manual.
var fillers = [...]string{
	"example", "placeholder", "changeme", "redacted", "dummy", "sample", "secret", "token",
	"test", "fake", "todo", "your", "here", "16C7e42F292c6912E7710c838347Ae178B4a",
}

// isSample reports that a token's body has too little left to be a credential once words, runs
// and sequences are taken out. So a real key stays one with "-example" put after it.
func isSample(body []byte, rule Rule) bool {
	need := 10
	if rule == OpenAIKey {
		need = 14 // its prefix is the weakest evidence
	}
	if hasTrivialAlphabet(body) {
		return true
	}
	// The hyphens in a short random key can cut it into what look like words. One part in
	// jumbled case shows that they are not.
	inWords, jumbled := 0, false
	for len(body) > 0 {
		end, _ := readBody(body, 0, alnum)
		part := body[:end]
		if n := randomBytes(part); isWord(part) {
			inWords += n
		} else {
			need -= n
			jumbled = jumbled || n >= 3 && classesOf(part)&letter == letter
		}
		body = body[min(end+1, len(body)):]
	}
	return need > 0 && (!jumbled || inWords < need)
}

func classesOf(text []byte) (classes uint8) {
	for _, c := range text {
		classes |= class[c]
	}
	return classes
}

func hasTrivialAlphabet(body []byte) bool {
	var seen [256]bool
	distinct := 0
	for _, c := range body {
		if class[c]&alnum != 0 && !seen[c] {
			seen[c] = true
			distinct++
			if distinct > 2 {
				return false
			}
		}
	}
	return true
}

// isWord reports that a run of letters and digits could be a word, a date or a model's name.
func isWord(part []byte) bool {
	if len(part) < 2 {
		return true
	}
	rest := classesOf(part[1:])
	if rest == lower || rest == upper && class[part[0]] == upper {
		return len(part) < 16
	}
	return len(part) <= 8 && (rest|class[part[0]])&letter != letter
}

// randomBytes counts the bytes that are in no filler word, run (xxxx) or sequence (1234).
func randomBytes(part []byte) (count int) {
	for len(part) > 0 {
		n := max(sequenceLength(part, 0), sequenceLength(part, 1))
		if n < 4 {
			n = fillerLength(part)
		}
		if n == 0 {
			count++
			n = 1
		}
		part = part[n:]
	}
	return count
}

func sequenceLength(part []byte, step byte) int {
	n := 1
	for n < len(part) && (part[n] == part[n-1]+step || step == 1 && part[n-1] == '9' && part[n] == '0') {
		n++
	}
	return n
}

func fillerLength(part []byte) int {
	for _, word := range fillers {
		if len(part) >= len(word) && part[0]|0x20 == word[0] && bytes.EqualFold(part[:len(word)], []byte(word)) {
			return len(word)
		}
	}
	return 0
}

// startsSlug reports three lower-case words in a row, the first not a vendor's label.
// The rest cannot decide, as a slug may well end in a random id.
func startsSlug(body []byte) bool {
	if hasPrefix(body, "proj-") || hasPrefix(body, "svcacct-") || hasPrefix(body, "admin-") {
		return false
	}
	for range 3 {
		n, _ := readBody(body[:min(len(body), 16)], 0, lower)
		if n < 2 || n == len(body) || body[n] != '-' {
			return false
		}
		body = body[n+1:]
	}
	return true
}
