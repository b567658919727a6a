package main

import (
	"encoding/binary"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"baleen/pkg/reason"
)

const pageRunes, pagesPerLanguage = 400, 100

// groups has languages with the legacy charsets that they were written in.
var groups = []struct{ name, languages string }{
	{"windows-1252", "ca:cp1252 da:cp1252 de:cp1252 es:cp1252 eu:cp1252 fi:cp1252 fr:cp1252 ga:cp1252 gl:cp1252 " +
		"it:cp1252 nb:cp1252 nl:cp1252 pt:cp1252 sv:cp1252"},
	{"another script", "ar:cp1256 bg:cp1251 el:cp1253 he:cp1255 ja:shift_jis ko:euc-kr ru:koi8-r th:windows-874 " +
		"uk:cp1251 zh_CN:gbk zh_TW:big5"},
	{"another Latin charset", "cs:cp1250 hr:cp1250 hu:cp1250 lt:cp1257 lv:cp1257 pl:iso-8859-2 ro:iso-8859-16 " +
		"sk:cp1250 sl:cp1250 tr:cp1254"},
}

func checkCatalogues(dir string, out io.Writer) error {
	for _, group := range groups {
		var pages, refused int
		for entry := range strings.FieldsSeq(group.languages) {
			language, label, _ := strings.Cut(entry, ":")
			made, err := makePages(filepath.Join(dir, language), label)
			if err != nil {
				return err
			}
			for _, page := range made {
				pages++
				if extractAll("text/html", "", []byte(page)).Unusable == reason.UnknownCharset {
					refused++
				}
			}
		}
		fmt.Fprintf(out, "in %s: %d of %d pages are refused\n", group.name, refused, pages)
	}
	return nil
}

// makePages joins a language's messages into pages. It passes over those that the charset cannot spell.
func makePages(dir, label string) (pages []string, err error) {
	files, err := filepath.Glob(filepath.Join(dir, "LC_MESSAGES", "*.mo"))
	if err != nil {
		return nil, fmt.Errorf("listing the catalogues: %w", err)
	}
	encoding, _ := charset.Lookup(label)
	page, runes := "", 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("reading a catalogue: %w", err)
		}
		for _, message := range translations(data) {
			encoded, err := encoding.NewEncoder().String(message)
			if err != nil || strings.Contains(encoded, "&#") || !utf8.ValidString(message) {
				continue
			}
			page += "<p>" + html.EscapeString(encoded)
			runes += utf8.RuneCountInString(message)
			if runes < pageRunes {
				continue
			}
			if !utf8.ValidString(page) { // A page of ASCII needs no charset.
				pages = append(pages, page)
			}
			if len(pages) == pagesPerLanguage {
				return pages, nil
			}
			page, runes = "", 0
		}
	}
	return pages, nil
}

// translations returns all but the header of a little-endian catalogue:
// https://www.gnu.org/software/gettext/manual/html_node/MO-Files.html
func translations(data []byte) (messages []string) {
	number := func(at int) int {
		if at+4 > len(data) {
			return 0
		}
		return int(binary.LittleEndian.Uint32(data[at:]))
	}
	const magic = 0x950412de
	for i := 1; number(0) == magic && i < number(8); i++ {
		entry := number(16) + 8*i
		if size, start := number(entry), number(entry+4); start+size <= len(data) {
			message, _, _ := strings.Cut(string(data[start:start+size]), "\x00") // Plural forms follow.
			messages = append(messages, message)
		}
	}
	return messages
}
