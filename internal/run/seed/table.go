package seed

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// maxTitleRows is how far down a spreadsheet's header may stand.
const maxTitleRows = 20

const columnsProblem = `several columns, but no header; name the column of URLs "URL" in a first row, ` +
	"or put a URL that holds a comma in double quotes"

var (
	urlHeading = regexp.MustCompile(`(?i)^(\pL+[ _-]?)?(ur[li]s?|links?|address(es)?|websites?|href)$`)
	// laterCell matches a line that goes on after a separator with a word, with a URL or with nothing.
	laterCell = regexp.MustCompile(`^[^?]*[,;]("?https?://.*|"?\pL[^/=]*|)$`)
	// splitHost matches a line with a separator before the end of what would be its host.
	splitHost = regexp.MustCompile(`^"?(\w+://)?[^/?#]*[,;]`)
)

// table is how a spreadsheet's export is laid out.
type table struct {
	separator rune
	header    []string
	// headerRow counts the rows above the header.
	headerRow int
}

func (t *table) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes = t.separator, -1, true
	return r
}

// findTable looks above the first URL for a row that names a column of URLs. It returns nil for a plain list.
func findTable(text string) (found *table) {
	for _, separator := range ",;\t" {
		t := &table{separator: separator}
		for rows := t.reader(text); t.headerRow < maxTitleRows; t.headerRow++ {
			row, err := rows.Read()
			if err != nil || slices.ContainsFunc(row, hasAuthority) && !isComment(row[0]) {
				break
			}
			isHeader := slices.ContainsFunc(row, isURLHeading) && !isComment(row[0])
			if isHeader && (found == nil || len(row) > len(found.header)) {
				found = &table{separator: separator, header: row, headerRow: t.headerRow}
			}
		}
	}
	return found
}

func hasAuthority(cell string) bool { return strings.Contains(cell, "://") }
func isURLHeading(cell string) bool { return urlHeading.MatchString(strings.TrimFunc(cell, isBlank)) }

// isComment tells a comment from the heading of a column of row numbers.
func isComment(cell string) bool {
	return strings.HasPrefix(strings.TrimSpace(cell), "#") && cell != "#"
}

// column returns the place of the URLs: under the heading "URL", or else under the only one like it.
func (t *table) column() (int, error) {
	var exact, alike []int
	for i, heading := range t.header {
		if strings.EqualFold(strings.TrimFunc(heading, isBlank), "url") {
			exact = append(exact, i)
		} else if isURLHeading(heading) {
			alike = append(alike, i)
		}
	}
	if len(exact) == 0 {
		exact = alike
	}
	if len(exact) > 1 {
		return 0, errors.New(`several columns may hold the URLs; name only the right one "URL"`)
	}
	return exact[0], nil
}

// urls reads the column of URLs.
func (t *table) urls(text string) (urls []string, err error) {
	column, err := t.column()
	if err != nil {
		return nil, err
	}
	rows := t.reader(text)
	for number := 0; ; number++ {
		row, err := rows.Read()
		switch {
		case errors.Is(err, io.EOF):
			return urls, nil
		case err != nil:
			return nil, fmt.Errorf("reading the table: %w", err)
		case number <= t.headerRow, isComment(row[0]), column >= len(row):
			continue
		case len(t.header) == 1:
			row[0] = strings.Join(row, string(t.separator)) // with one column, a comma is part of the URL
		}
		url, problem := readLine(row[column])
		if slices.ContainsFunc(row, swallowsRows) {
			problem = "a cell holds further rows; close its quote"
		}
		if problem != "" {
			line, _ := rows.FieldPos(column)
			return nil, fmt.Errorf("line %d: %s", line, problem)
		}
		if url != "" {
			urls = append(urls, url)
		}
	}
}

// swallowsRows reports whether a cell has run on, from a quote that is never closed, over the URLs below it.
func swallowsRows(cell string) bool {
	_, below, _ := strings.Cut(cell, "\n")
	return hasAuthority(below) && strings.ContainsAny(below, ",;\t")
}

// firstBareRow returns the number of a line that is a row of a table with no header, or 0. A URL's path may hold
// commas, so that takes a separator in a host, or a further cell on every line.
func firstBareRow(text string) int {
	first, number, allRows := 0, 0, true
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(strings.TrimFunc(line, isBlank), " #")
		switch {
		case line == "" || line[0] == '#':
		case !strings.ContainsAny(line, ",;"):
			allRows = false
		case splitHost.MatchString(line):
			return number
		case !laterCell.MatchString(line) || line[0] == '"' && strings.Index(line[1:], `"`) == len(line)-2:
			allRows = false
		case first == 0:
			first = number
		}
	}
	if !allRows {
		return 0
	}
	return first
}
