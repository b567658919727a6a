package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// languageNames has the codes of the languages that sites are most often translated to, and their own names.
var languageNames = func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq("ar ca cs da de el en es fa fi fr he hu id it ja ko nb nl pl pt pt-br ro ru " +
		"sv tr uk vi zh zh-cn zh-tw english deutsch français español italiano português nederlands polski русский " +
		"українська türkçe svenska dansk norsk suomi čeština magyar română català ελληνικά bahasa tiếng العربية فارسی " +
		"עברית 日本語 한국어 中文 简体中文 繁體中文") {
		names[name] = true
	}
	return names
}()

// dropLanguageBars leaves out the links to a page's translations, where they stand before or after all its prose.
func (c *Chooser) dropLanguageBars(v *view.View) {
	const mostBytes = 800
	total := c.before[len(v.Blocks)].prose
	for i := int32(1); i < int32(len(v.Boxes)); i++ {
		box, span := &v.Boxes[i], c.sample.Boxes[i].Blocks
		t := c.tally(span)
		atEdge := c.before[span.Start].prose == 0 || c.before[span.End].prose == total
		if !atEdge || t.linked == 0 || t.bytes > mostBytes || c.places[i].fromTitle == i {
			continue
		}
		if isLanguageBar(v, span, t.words) {
			setKeep(v, span, false)
			i = box.End - 1
		}
	}
}

func isLanguageBar(v *view.View, span model.Span, words int32) bool {
	const longest = 24
	var links int32
	for _, run := range v.Runs[v.Blocks[span.Start].FirstRun:v.Blocks[span.End-1].EndRun] {
		if run.Target == 0 {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimSpace(text.String(v.Text[run.Start:run.End])), " ")
		if run.Style&view.Code != 0 || run.End-run.Start > longest || !languageNames[strings.ToLower(name)] {
			return false
		}
		links++
	}
	first := v.Blocks[span.Start].Inline
	isDeclared := first != nil && first.DataAtom == atom.A && markup.Attr(first, "hreflang") != ""
	const caption = 4 // words, such as "Also available in"
	return (links >= 2 || isDeclared) && words <= 3*links+caption
}
