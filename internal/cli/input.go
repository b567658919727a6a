package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxHeaderFile leaves room for comments around the 16 KiB of headers that a run may have.
const maxHeaderFile = 1 << 20

// readInput passes a file, or standard input for "-", to read. An interrupt ends the wait for a pipe or a keyboard.
func (a *app) readInput(ctx context.Context, flag, path string, read func(io.Reader) error) error {
	done := make(chan error, 1)
	go func() { done <- a.readFile(path, read) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return usagef("%s: %v", flag, err)
		}
		return nil
	}
}

func (a *app) readFile(path string, read func(io.Reader) error) error {
	if path == "-" {
		return read(a.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := read(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// readHeaders returns the headers that the --header flags give. No error repeats any of their text.
func (a *app) readHeaders(ctx context.Context, flags []string) (http.Header, error) {
	header := http.Header{}
	addFile := func(r io.Reader) error { return addHeaderFile(header, r) }
	for _, flag := range flags {
		if path, isFile := strings.CutPrefix(flag, "@"); isFile {
			if err := a.readInput(ctx, "--header", path, addFile); err != nil {
				return nil, err
			}
		} else if err := addHeader(header, flag); err != nil {
			return nil, usagef(`--header: %v; put it in quotes, as in --header "Cookie: a=b", or give @FILE`, err)
		}
	}
	return header, nil
}

func addHeaderFile(header http.Header, r io.Reader) error {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxHeaderFile+1))
	if err != nil {
		return err
	}
	if len(data) > maxHeaderFile {
		return errors.New("the file is larger than 1 MiB")
	}
	found := false
	text := strings.TrimSuffix(string(data), "\x1a") // DOS ends a file with Ctrl-Z
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if err := addHeader(header, line); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
		found = true
	}
	if !found {
		return errors.New("it holds no header")
	}
	return nil
}

func addHeader(header http.Header, line string) error {
	name, value, hasColon := strings.Cut(line, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
		return errors.New("not UTF-8 text")
	case !hasColon || !httpguts.ValidHeaderFieldName(name):
		return errors.New(`a header is written "Name: value"`)
	case value == "":
		// Without quotes a shell splits the value off, and it would be fetched as a URL.
		return errors.New("the header has no value")
	case !httpguts.ValidHeaderFieldValue(value):
		return errors.New("the header's value holds a line break or a control character")
	}
	header.Add(name, value)
	return nil
}
