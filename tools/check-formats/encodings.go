package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/net/html/charset"
)

// probe reads differently in each charset that the tests expect.
const probe = "\xb1\xb1"

func checkEncodings(files []string, out io.Writer) error {
	var tests, passed int
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return fmt.Errorf("reading the tests: %w", err)
		}
		for _, test := range strings.Split(string(data), "#data\n")[1:] {
			page, label, _ := strings.Cut(test, "\n#encoding\n")
			tests++
			if isReadAs(page, strings.TrimSpace(label)) {
				passed++
			}
		}
	}
	fmt.Fprintf(out, "%d of %d pages are read in the right charset\n", passed, tests)
	return nil
}

func isReadAs(page, label string) bool {
	encoding, _ := charset.Lookup(label)
	if encoding == nil {
		return false
	}
	want, err := encoding.NewDecoder().Bytes([]byte(probe[:1]))
	if pair, _ := encoding.NewDecoder().Bytes([]byte(probe)); !bytes.HasPrefix(pair, want) {
		want = pair // The two bytes make one character.
	}
	return err == nil && bytes.Contains(extractAll("text/html", "", []byte(page+" "+probe)).SecurityText, want)
}
