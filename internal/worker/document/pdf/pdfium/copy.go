package pdfium

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/klippa-app/go-pdfium/requests"
)

// plainCopy has PDFium write the file anew: repaired, decrypted, and with no object inside a stream. Its functions
// reach only some of a file's strings and streams, and the copy has them all in the simplest syntax.
func (f *File) plainCopy() ([]byte, error) {
	// This document is not f.doc, so that closing it frees all that was parsed for the copy.
	size := int64(len(f.file))
	opened, err := f.instance.OpenDocument(
		&requests.OpenDocument{FileReader: bytes.NewReader(f.file), FileReaderSize: size})
	if err != nil {
		return nil, fmt.Errorf("opening the file for a copy: %w", err)
	}
	copied := bytes.NewBuffer(make([]byte, 0, size+size/8))
	_, err = f.instance.FPDF_SaveAsCopy(
		&requests.FPDF_SaveAsCopy{Document: opened.Document, Flags: requests.SaveFlagRemoveSecurity, FileWriter: copied})
	if err != nil {
		return nil, fmt.Errorf("copying the file: %w", err)
	}
	if _, err := f.instance.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document}); err != nil {
		return nil, fmt.Errorf("closing the copied file: %w", err)
	}
	return copied.Bytes(), nil
}

// contents is what a plain copy holds that may be text.
type contents struct {
	strings [][]byte
	streams []stream
	// keys has, for an object's number, the key under which a dictionary refers to it.
	keys map[int]string
}

// stream is a stream object, still encoded. kind is its /Type.
type stream struct {
	number int
	kind   string
	data   []byte
}

// identifierKeys hold strings that are no prose, such as the names of targets. Links are read with their page.
var identifierKeys = []string{
	"/D", "/Dest", "/Names", "/Limits", "/ID", "/Headers", "/NM", "/M", "/DA", "/URI", "/CharSet", "/CheckSum", "/Panose",
}

// level is an open dictionary or array. An array has the key of the dictionary around it.
type level struct {
	key            string
	array, inValue bool
}

// copyParser reads a plain copy.
type copyParser struct {
	tokenizer
	contents
	// levels starts with one for what is outside all brackets.
	levels []level
	// numbers has the last two integers, which are those of "7 0 obj" or "7 0 R" when the word comes.
	numbers [2]int
	object  stream
	length  int
}

func parseCopy(data []byte) contents {
	p := copyParser{tokenizer: tokenizer{data}, contents: contents{keys: map[int]string{}}, levels: []level{{array: true}}}
	for token := p.next(); len(token) > 0; token = p.next() {
		p.take(token)
	}
	return p.contents
}

func (p *copyParser) take(token []byte) {
	top := &p.levels[len(p.levels)-1]
	if token[0] == '/' && !top.array && !top.inValue {
		top.key, top.inValue = string(token), true
		return
	}
	top.inValue = false
	switch string(token) {
	case "<<":
		p.levels = append(p.levels, level{})
	case "[":
		p.levels = append(p.levels, level{key: top.key, array: true})
	case ">>", "]":
		p.levels = p.levels[:max(len(p.levels)-1, 1)]
	case "obj":
		p.object, p.length, p.levels = stream{number: p.numbers[0]}, 0, p.levels[:1]
	case "R":
		if slices.Contains(textKeys, top.key) {
			p.keys[p.numbers[0]] = top.key
		}
	case "stream":
		p.object.data = p.stream(p.length)
		p.streams = append(p.streams, p.object)
	default:
		p.takeValue(top.key, token)
	}
}

func (p *copyParser) takeValue(key string, token []byte) {
	ofObject := len(p.levels) == 2
	switch {
	case isString(token) && !slices.Contains(identifierKeys, key):
		p.strings = append(p.strings, token)
	case token[0] >= '0' && token[0] <= '9':
		number, _ := strconv.Atoi(string(token)) // A fraction is neither an object's number nor a length.
		p.numbers = [2]int{p.numbers[1], number}
		if ofObject && key == "/Length" {
			p.length = number
		}
	case ofObject && key == "/Type":
		p.object.kind = string(token)
	}
}
