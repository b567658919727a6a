package lex

import (
	"slices"
	"unicode/utf8"
)

const (
	probeBytes = 9  // decoded bytes that must read as text before a whole run is decoded
	minDecoded = 12 // a shorter message says nothing
	notBase64  = 64
)

// decode tries a long word as part of a run of hex, Base64 or escapes.
func (l *Lexer) decode(t Token) {
	pos := int(t.Pos)
	if l.decodeHex(pos) || l.unescape(pos) {
		return
	}
	if !slices.ContainsFunc(l.text[pos+1:t.End()], func(c byte) bool { return c-'A' < 26 }) {
		return // Base64 of any text has capitals
	}
	// A long word is probed again further on, in case noise was put before the message.
	for ; pos+minEncoded <= t.End(); pos += 64 {
		for start := pos; start < pos+4; start++ {
			if probeBase64(l.text[start:]) {
				l.decodeBase64(start)
				return
			}
		}
	}
}

// unescape decodes the run of escaped ASCII from pos. Its words were read in place, but it may hold
// Base64 or hex in turn.
func (l *Lexer) unescape(pos int) bool {
	if l.lexicon.ascii[l.text[pos]].letter != 0 {
		return false
	}
	var plain []byte
	end := pos
	for end < len(l.text) {
		r, width := next(l.text[end:])
		if width == 1 || r >= utf8.RuneSelf {
			break
		}
		plain, end = append(plain, byte(r)), end+width
	}
	if len(plain) < minDecoded {
		return false
	}
	l.addDecoded(pos, end, plain)
	return true
}

func probeBase64(text []byte) bool {
	if len(text) < probeBytes/3*4 {
		return false
	}
	var raw [probeBytes]byte
	for i := range probeBytes / 3 {
		a := sextet(text[4*i])
		b := sextet(text[4*i+1])
		c := sextet(text[4*i+2])
		d := sextet(text[4*i+3])
		raw[3*i], raw[3*i+1], raw[3*i+2] = a<<2|b>>4, b<<4|c>>2, c<<6|d
		if (a|b|c|d)&notBase64 != 0 || !readable(raw[:3*i+3]) {
			return false
		}
	}
	return true
}

// decodeBase64 decodes the run around pos, which starts a group of four. It takes both alphabets and
// wrapped lines, and a run cut anywhere, which encoding/base64 does not.
func (l *Lexer) decodeBase64(pos int) {
	start := pos
	for start > l.clues.decoded && sextet(l.text[start-1]) != notBase64 {
		start--
	}
	start += (pos - start) % 4
	var plain []byte
	var bits, held uint
	end, lineStart := start, start
	for ; end < len(l.text); end++ {
		c := l.text[end]
		if wraps := held == 0 && end-lineStart >= 60; wraps && (c == '\r' || c == '\n' || c == ' ') {
			if c != '\r' {
				lineStart = end
			}
			continue
		}
		value := sextet(c)
		if value == notBase64 {
			break
		}
		bits, held = bits<<6|uint(value), held+6
		if held >= 8 {
			held -= 8
			plain = append(plain, byte(bits>>held))
		}
	}
	l.addDecoded(start, end, plain)
}

// decodeHex decodes the run of hex pairs from pos, if it reads as text there.
func (l *Lexer) decodeHex(pos int) bool {
	var probe [probeBytes]byte
	if hexDigit(l.text[pos]) == 16 {
		return false
	}
	if raw, _ := appendHex(probe[:0], l.text[pos:], probeBytes); len(raw) < probeBytes || !readable(raw) {
		return false
	}
	plain, width := appendHex(nil, l.text[pos:], len(l.text))
	l.addDecoded(pos, pos+width, plain)
	return true
}

// appendHex reads pairs such as 4967, 49 67 and 0x49, 0x67 until plain has most bytes.
func appendHex(plain, text []byte, most int) (_ []byte, width int) {
	for len(plain) < most {
		at := width
		for at < len(text) && at < width+2 && partsHex(text[at]) {
			at++
		}
		if at+1 < len(text) && text[at] == '0' && text[at+1] == 'x' {
			at += 2
		}
		b, n := number(text[at:], 16, 2)
		if n != 2 {
			break
		}
		plain, width = append(plain, byte(b)), at+2
	}
	return plain, width
}

func partsHex(c byte) bool { return c == ' ' || c == ':' || c == ',' || c == '-' || c == '\n' }

func (l *Lexer) addDecoded(start, end int, plain []byte) {
	l.clues.decoded = end
	if len(plain) >= minDecoded {
		l.clues.found = append(l.clues.found, Disguise{Pos: start, Text: plain})
	}
}

// readable reports whether raw could be a piece cut out of a text.
func readable(raw []byte) bool {
	for cut := 0; cut < 2 && !utf8.RuneStart(raw[0]); cut++ {
		raw = raw[1:]
	}
	for utf8.FullRune(raw) {
		r, width := utf8.DecodeRune(raw)
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return false
		}
		raw = raw[width:]
	}
	return true
}

// sextets holds the value of each character from + to z in either Base64 alphabet; @ is notBase64.
const sextets = "\x3e@\x3e@\x3f\x34\x35\x36\x37\x38\x39\x3a\x3b\x3c\x3d@@@@@@@" +
	"\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19@@@@\x3f@" +
	"\x1a\x1b\x1c\x1d\x1e\x1f\x20\x21\x22\x23\x24\x25\x26\x27\x28\x29\x2a\x2b\x2c\x2d\x2e\x2f\x30\x31\x32\x33"

func sextet(c byte) byte {
	if i := int(c - '+'); i < len(sextets) {
		return sextets[i]
	}
	return notBase64
}
