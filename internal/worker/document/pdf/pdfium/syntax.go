package pdfium

import (
	"bytes"
	"encoding/hex"
	"strings"
)

// tokenizer splits PDF syntax, as section 7.2 of ISO 32000-1 defines it. Any bytes give tokens.
type tokenizer struct{ rest []byte }

const whiteSpace, delimiters = "\x00\t\n\f\r ", "()<>[]{}/%"

// next returns a bracket, a string with its brackets, a name with its slash, or a word. At the end it returns nothing.
func (t *tokenizer) next() []byte {
	t.rest = bytes.TrimLeft(t.rest, whiteSpace)
	size := tokenSize(t.rest)
	token := t.rest[:size]
	t.rest = t.rest[size:]
	return token
}

func tokenSize(data []byte) int {
	if len(data) < 2 {
		return len(data)
	}
	end := 0
	switch first := data[0]; {
	case first == '(':
		return literalSize(data)
	case (first == '<' || first == '>') && data[1] == first:
		return 2
	case first == '<':
		end = bytes.IndexByte(data[1:], '>') + 1
	case first == '/' || strings.IndexByte(delimiters, first) < 0:
		end = bytes.IndexAny(data[1:], whiteSpace+delimiters)
	}
	if end < 0 {
		return len(data)
	}
	return 1 + end
}

func literalSize(data []byte) int {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(data)
}

// stream returns the data that follows the word "stream".
func (t *tokenizer) stream(length int) []byte {
	t.rest = bytes.TrimPrefix(t.rest, []byte("\r\n"))
	data := t.rest[:min(max(length, 0), len(t.rest))]
	t.rest = t.rest[len(data):]
	return data
}

func isString(token []byte) bool {
	return len(token) >= 2 && (token[0] == '(' || token[0] == '<' && token[1] != '<')
}

// stringBytes returns the value of a token for which isString holds.
func stringBytes(token []byte) (value []byte) {
	inside := token[1 : len(token)-1]
	if token[0] == '<' {
		value, _ = hex.AppendDecode(nil, inside) // It has what precedes an error.
		return value
	}
	for {
		plain, escaped, _ := bytes.Cut(inside, []byte(`\`))
		value = append(value, plain...)
		if len(escaped) == 0 {
			return value
		}
		c, size := unescape(escaped)
		value, inside = append(value, c), escaped[size:]
	}
}

// unescape returns the byte that the text after a backslash stands for, and how much of the text does so.
func unescape(text []byte) (c byte, size int) {
	if i := strings.IndexByte("nrtbf", text[0]); i >= 0 {
		return "\n\r\t\b\f"[i], 1
	}
	for size < min(3, len(text)) && text[size] >= '0' && text[size] <= '7' {
		c = c<<3 | (text[size] - '0')
		size++
	}
	if size == 0 {
		return text[0], 1
	}
	return c, size
}
