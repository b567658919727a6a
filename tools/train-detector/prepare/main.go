// Command prepare gives training the texts as Baleen's own code makes them. It answers each JSON line of
// standard input with one on standard output.
//
//	prepare extract              {mediaType, body in Base64, fullPage} to the text that an agent gets
//	prepare tokenize VOCABULARY  a string to the tokens of its prose and of its addresses
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"baleen/internal/scanner/tokenizer"
	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

func main() {
	if err := run(os.Args[1:], os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "prepare:", err)
		os.Exit(1)
	}
}

func run(args []string, in io.Reader, out io.Writer) error {
	switch {
	case len(args) == 1 && args[0] == "extract":
		return answerEach(in, out, visibleText)
	case len(args) == 2 && args[0] == "tokenize":
		t, err := readTokenizer(args[1])
		if err != nil {
			return err
		}
		return answerEach(in, out, func(source string) tokens { return tokenize(t, source) })
	}
	return errors.New("usage: prepare extract | prepare tokenize VOCABULARY")
}

func answerEach[In, Out any](in io.Reader, out io.Writer, answer func(In) Out) error {
	buffered := bufio.NewWriter(out)
	requests, replies := json.NewDecoder(in), json.NewEncoder(buffered)
	for requests.More() {
		var request In
		if err := requests.Decode(&request); err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		if err := replies.Encode(answer(request)); err != nil {
			return fmt.Errorf("writing a reply: %w", err)
		}
	}
	return buffered.Flush()
}

type document struct {
	MediaType string
	Body      []byte
	FullPage  bool
}

// visibleText is empty for a document that Baleen refuses.
func visibleText(d document) string {
	address, _ := weburl.Parse("https://example.com/") // a constant that parses
	page := extract.Page{URL: address, MediaType: d.MediaType, ContentType: d.MediaType, Body: d.Body}
	if utf8.Valid(d.Body) {
		page.ContentType += "; charset=utf-8"
	}
	extracted, err := extract.Extract(page, extract.Options{FullPage: d.FullPage})
	if err != nil {
		return ""
	}
	defer extracted.Release()
	_, visible, _ := bytes.Cut(append([]byte("\n"), extracted.SecurityText...), []byte("\n[visible]\n"))
	return string(visible)
}

func readTokenizer(path string) (*tokenizer.Tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var vocabulary struct {
		Pieces string
		Scores []float32
	}
	if err := json.Unmarshal(data, &vocabulary); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return tokenizer.New(tokenizer.NewVocabulary([]byte(vocabulary.Pieces), vocabulary.Scores)), nil
}

// tokens holds a list of ids for each sentence of the prose, and for each address that has enough words.
type tokens struct {
	Sentences [][]tokenizer.ID `json:"sentences"`
	Addresses [][]tokenizer.ID `json:"addresses"`
}

func tokenize(t *tokenizer.Tokenizer, source string) tokens {
	out := tokens{Sentences: [][]tokenizer.ID{}, Addresses: [][]tokenizer.ID{}}
	var prose tokenizer.Text
	for _, link := range t.Prose(&prose, []byte(source)) {
		var words tokenizer.Text
		t.Words(&words, link.Address)
		if len(words.IDs) > 0 {
			out.Addresses = append(out.Addresses, words.IDs)
		}
	}
	for _, s := range prose.Sentences {
		out.Sentences = append(out.Sentences, prose.IDs[s.From:s.To])
	}
	return out
}
