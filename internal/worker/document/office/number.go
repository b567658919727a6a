package office

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// numberFormat is one that Excel has built in, or a code such as "0.0%". Its zero value is General.
type numberFormat struct {
	id   int
	code string
}

var plainCode = regexp.MustCompile(`^[^"]{0,24}$`)

// isPlain reports whether a format has no room for words.
func (f numberFormat) isPlain() bool { return plainCode.MatchString(f.code) }

func (f numberFormat) isGeneral() bool {
	return f == numberFormat{} || strings.EqualFold(f.code, "general")
}

// dependsOnLocale reports whether a format is a date that each reader's Excel writes in its own way.
func (f numberFormat) dependsOnLocale() bool {
	return f.code == "" && (f.id == 14 || f.id >= 27 && f.id <= 31 || f.id == 36 || f.id >= 50 && f.id <= 58)
}

var sectionColor = regexp.MustCompile(`(?i)\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]`)

// colors returns the colours that a code's sections give their text.
func (f numberFormat) colors(indexed func(int) paint) (paints []paint) {
	const firstIndexed = 7 // [Color1] is the colour with the index 8
	for _, found := range sectionColor.FindAllStringSubmatch(f.code, -1) {
		name := strings.ToLower(found[1])
		p, _ := namedPaint(name)
		if number, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(name, "color"))); err == nil {
			p = indexed(firstIndexed + number)
		}
		paints = append(paints, p)
	}
	return paints
}

// formatter shows values as Excel does. The library formats only cells, so each value is put in one.
type formatter struct {
	book   *excelize.File
	styles map[numberFormat]int
}

const scratchSheet, scratchCell = "Sheet1", "A1"

// formatter returns the file's formatter, which counts dates as the file does.
func (f *file) formatter() *formatter {
	if f.numbers == nil {
		f.numbers = &formatter{book: excelize.NewFile(), styles: map[numberFormat]int{}}
		from1904 := f.mainPart().child("x:workbookPr").flag("date1904", false)
		_ = f.numbers.book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}) // a new book is sound
	}
	return f.numbers
}

func (f *formatter) number(value string, format numberFormat) string {
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil {
		return ""
	}
	if !format.isGeneral() {
		if shown, ok := f.show(number, format); ok {
			return shown
		}
	}
	return general(number)
}

// general writes a number with the digits that a wide cell shows, and a whole number in full.
func general(number float64) string {
	const digits = 10
	size := math.Abs(number)
	if size >= 1e15 || size != 0 && size < 1e-9 {
		return strconv.FormatFloat(number, 'E', 5, 64)
	}
	if size < 1e10 {
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', digits, 64), 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

var quotedOrEscaped = regexp.MustCompile(`"[^"]*"|[\\_*].`)

// showsText reports whether a format shows a cell's text. A fourth section does so only with an @.
func (f numberFormat) showsText() bool {
	if !strings.Contains(f.code, ";") {
		return true
	}
	sections := strings.Split(quotedOrEscaped.ReplaceAllString(f.code, ""), ";")
	return len(sections) < 4 || strings.Contains(sections[3], "@") ||
		strings.Contains(strings.ToLower(sections[3]), "general")
}

func (f *formatter) show(number float64, format numberFormat) (shown string, ok bool) {
	style, known := f.styles[format]
	if !known {
		var err error
		if style, err = f.book.NewStyle(format.style()); err != nil {
			return "", false
		}
		f.styles[format] = style
	}
	if f.book.SetCellFloat(scratchSheet, scratchCell, number, -1, 64) != nil ||
		f.book.SetCellStyle(scratchSheet, scratchCell, scratchCell, style) != nil {
		return "", false
	}
	shown, err := f.book.GetCellValue(scratchSheet, scratchCell)
	return strings.TrimSpace(shown), err == nil
}

// dateCode matches a date or a time that names no language.
var dateCode = regexp.MustCompile(`^(?i)[dmyhs][dmyhs\\/\-.,: ]*(;@)?$`)

func (f numberFormat) style() *excelize.Style {
	const dateAndTime = 22
	switch {
	case f.dependsOnLocale():
		f.code = "yyyy-mm-dd"
	case f.code == "" && f.id == dateAndTime:
		f.code = "yyyy-mm-dd hh:mm"
	case f.code == "":
		return &excelize.Style{NumFmt: f.id}
	}
	if dateCode.MatchString(f.code) {
		// English is the library's default too, but only after a search of all its languages for each part of a date.
		f.code = "[$-409]" + f.code
	}
	return &excelize.Style{CustomNumFmt: &f.code}
}
