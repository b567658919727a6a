package secrets

import "bytes"

const (
	longestLabel = 32  // of "BEGIN ENCRYPTED " and the like
	longestGap   = 160 // between lines of key material: indents, quotes, and an encrypted key's headers
	shortestLine = 16  // of key material
	fullLine     = 40  // asked of key material that follows Markdown structure
)

// privateKeys finds PEM blocks of private keys, whole or cut short. Prose that only names the
// delimiters has no key material, and is no match.
func privateKeys(text []byte) []span {
	var spans []span
	for done := 0; ; {
		at := bytes.Index(text[done:], []byte("PRIVATE KEY"))
		if at < 0 {
			return spans
		}
		at += done
		from := max(done, at-longestLabel)
		begin := bytes.LastIndex(text[from:at], []byte("-BEGIN "))
		end, ok := delimiterEnd(text, at)
		if ok && begin >= 0 && isLabel(text[from+begin+1:at]) {
			start := from + begin
			for n := 1; start > done && (text[start-1] == '\\' || text[start-1] == '-' && n < 5); start-- {
				if text[start-1] == '-' {
					n++
				}
			}
			spans, end = appendBlock(spans, text, start, end)
		}
		done = end
	}
}

func isLabel(label []byte) bool {
	for _, c := range label {
		if c != ' ' && class[c]&(upper|digit) == 0 {
			return false
		}
	}
	return true
}

// delimiterEnd reads from "PRIVATE KEY" at text[at:] through the closing dashes.
func delimiterEnd(text []byte, at int) (end int, ok bool) {
	end = at + len("PRIVATE KEY")
	if hasPrefix(text[end:], " BLOCK") {
		end += len(" BLOCK")
	}
	for dashes := 0; dashes < 5; dashes++ {
		switch {
		case hasPrefix(text[end:], "-"):
			end++
		case hasPrefix(text[end:], `\-`):
			end += 2
		default:
			return end, dashes > 0
		}
	}
	return end, true
}

// appendBlock reads the key material after an opening delimiter, text[start:end]. No span crosses
// a fence, a cell or a link: a key that is laid out over several gets a span in each.
func appendBlock(spans []span, text []byte, start, end int) (_ []span, done int) {
	// open says that the block has a span. crossed says that Markdown structure has come since the last key material.
	open, crossed := false, false
	for i := end; i < len(text) && i-end <= longestGap && !hasPrefix(text[i:], "-BEGIN "); {
		if open && !crossed && hasPrefix(text[i:], "-END ") {
			label := text[i+1 : min(len(text), i+longestLabel)]
			if at := bytes.Index(label, []byte("PRIVATE KEY")); at >= 0 && isLabel(label[:at]) {
				end, _ = delimiterEnd(text, i+1+at)
				spans[len(spans)-1].end = end
			}
			break
		}
		next := base64End(text, i)
		if next == i {
			crossed = crossed || bytes.IndexByte([]byte("`|~[]"), text[i]) >= 0
			i++
			continue
		}
		if line := text[i:next]; isKeyMaterial(line) && (!crossed || len(line) >= fullLine) {
			if crossed {
				start = i
			}
			if crossed || !open {
				spans = append(spans, span{start: start, rule: PrivateKeyBlock})
			}
			spans[len(spans)-1].end = next
			open, crossed = true, false
			end = next
		}
		i = next
	}
	return spans, end
}

func base64End(text []byte, i int) int {
	for i < len(text) && (class[text[i]]&alnum != 0 || text[i] == '+' || text[i] == '/' || text[i] == '=') {
		i++
	}
	return i
}

func isKeyMaterial(line []byte) bool {
	capitals := 0
	for _, c := range line {
		if class[c]&(upper|digit) != 0 {
			capitals++
		}
	}
	return len(line) >= shortestLine && capitals*4 >= len(line) && randomBytes(line) >= 10
}
