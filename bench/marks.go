package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// A mark is a number at the end of a text, by which Chromium's answer and Baleen's are paired.
var markPattern = regexp.MustCompile(`zq(\d+)z`)

// markedText describes the text that has a mark.
type markedText struct {
	size int
	// place names the elements around it.
	place string
}

// markedPage returns a page with a mark on each of its texts, which are listed by number.
func markedPage(folder, name string) (body []byte, texts []markedText, err error) {
	source, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return nil, nil, err
	}
	root, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return nil, nil, err
	}
	for n := range root.Descendants() {
		size := len(strings.Join(strings.Fields(n.Data), " "))
		if n.Type == html.TextNode && size > 0 && isPageText(n) {
			n.Data += fmt.Sprintf("zq%dz", len(texts))
			texts = append(texts, markedText{size, placeOf(n)})
		}
	}
	var out bytes.Buffer
	err = html.Render(&out, root)
	return out.Bytes(), texts, err
}

// isPageText leaves out code, form fields, drawings and formulas.
func isPageText(text *html.Node) bool {
	for n := range text.Ancestors() {
		switch n.Data {
		case "head", "script", "style", "noscript", "template", "iframe", "select", "textarea", "svg", "math":
			return false
		}
	}
	return true
}

func placeOf(text *html.Node) (place string) {
	named := 0
	for n := range text.Ancestors() {
		for _, a := range n.Attr {
			if a.Key == "class" && named < 3 {
				place = fmt.Sprintf("%s.%.40s > %s", n.Data, a.Val, place)
				named++
			}
		}
	}
	return place + text.Parent.Data
}

func marksIn(text []byte) map[int]bool {
	numbers := map[int]bool{}
	for _, match := range markPattern.FindAllSubmatch(text, -1) {
		number, _ := strconv.Atoi(string(match[1]))
		numbers[number] = true
	}
	return numbers
}
