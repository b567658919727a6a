package pdf

import (
	"fmt"
	"strings"
	"testing"
)

var (
	leftColumn = []string{
		"Baleen whales feed by taking in a great",
		"mouthful of water and pushing it out",
		"through plates that hold back the prey.",
	}
	rightColumn = []string{
		"Toothed whales hunt one animal at a time",
		"and find it in the dark by listening for",
		"the echoes of the clicks that they make.",
	}
	leftText, rightText = strings.Join(leftColumn, " "), strings.Join(rightColumn, " ")
)

// tagged returns a page whose structure tree has one element, which is object 4. The page is object 5.
func tagged(element string, content ...string) file {
	f := onePage(content...)
	f.catalog, f.page = "/MarkInfo<</Marked true>>/StructTreeRoot 3 0 R", "/StructParents 0"
	f.objects = []string{"<</Type/StructTreeRoot/K 4 0 R/ParentTree<</Nums[0[4 0 R]]>>>>", element}
	return f
}

// tag is a structure element, with either children or drawn content.
type tag struct {
	role, content string
	children      []tag
}

// withTags returns a page that draws the tags' content last to first.
func withTags(tags ...tag) file {
	f := tagged("")
	var leaves, contents []string
	var add func(t tag, parent, number int)
	add = func(t tag, parent, number int) {
		kids := ""
		for _, child := range t.children {
			f.objects = append(f.objects, "")
			kids += fmt.Sprintf("%d 0 R ", len(f.objects)+2)
			add(child, number, len(f.objects)+2)
		}
		if t.children == nil {
			kids = fmt.Sprint(len(leaves))
			contents = append([]string{"/P <</MCID " + kids + ">> BDC " + t.content + "EMC"}, contents...)
			leaves = append(leaves, fmt.Sprintf("%d 0 R", number))
		}
		f.objects[number-3] = fmt.Sprintf("<</S/%s/P %d 0 R/Pg PAGE/K[%s]>>", t.role, parent, kids)
	}
	add(tag{role: "Document", children: tags}, 3, 4)
	f.objects[0] = "<</Type/StructTreeRoot/K 4 0 R/ParentTree<</Nums[0[" + strings.Join(leaves, " ") + "]]>>>>"
	for i := range f.objects {
		f.objects[i] = strings.Replace(f.objects[i], "PAGE", fmt.Sprintf("%d 0 R", len(f.objects)+3), 1)
	}
	f.pages = []string{strings.Join(contents, "\n")}
	return f
}

func grid(ys []float64, xs ...float64) (content string) {
	for _, y := range ys {
		content += rule(xs[0], y, xs[len(xs)-1], y)
	}
	for _, x := range xs {
		content += rule(x, ys[0], x, ys[len(ys)-1])
	}
	return content
}

func TestStructureIsFoundInTheLayout(t *testing.T) {
	byLine := ""
	for i := range 9 {
		byLine += text(72, 600-12*float64(i), leftColumn[0]) + text(300, 600-12*float64(i), rightColumn[0])
	}
	const whales = "| Whale | Length | Mass |\n| --- | --- | --- |\n| Blue | 30 | 150 |\n| Fin | 26 | 80 |"
	whaleRows := row(600, "Whale", "Length", "Mass") + row(585, "Blue", "30", "150") + row(570, "Fin", "26", "80")
	for name, c := range map[string]struct {
		file file
		want string
	}{
		"columns under a title": {
			onePage(text(300, 570, rightColumn...), lines("/B 18", 72, 600, "How the two kinds of whale feed"),
				text(72, 570, leftColumn...)),
			"# How the two kinds of whale feed\n\n" + leftText + "\n\n" + rightText,
		},
		"columns that are drawn line by line": {
			onePage(byLine), strings.Repeat(leftColumn[0]+" ", 8) + leftColumn[0] + "\n\n" +
				strings.Repeat(rightColumn[0]+" ", 8) + rightColumn[0],
		},
		"a sentence that goes on in the next column": {
			onePage(text(72, 600, leftColumn[:2]...), text(300, 600, leftColumn[1:]...)),
			leftColumn[0] + " " + leftColumn[1] + " " + leftColumn[1] + " " + leftColumn[2],
		},
		"paragraphs by space and by indent": {
			onePage(text(72, 600, leftColumn...), text(84, 564, rightColumn[0]), text(72, 552, rightColumn[1:]...),
				text(72, 510, shown)),
			leftText + "\n\n" + rightText + "\n\n" + shown,
		},
		"headings by size, weight and number": {
			onePage(lines("/B 16", 72, 600, "Whales"), lines("/B 10", 72, 570, "1 Feeding"),
				lines("/B 10", 72, 550, "1.1 Filters"),
				text(72, 538, leftColumn...)),
			"# Whales\n\n## 1 Feeding\n\n### 1.1 Filters\n\n" + leftText,
		},
		"styles": {
			onePage("BT 72 600 Td /R 10 Tf (Run ) Tj /M 10 Tf (make) Tj /R 10 Tf ( with ) Tj /I 10 Tf (great care) Tj /R 10 Tf (, ) Tj " +
				"/B 10 Tf (once) Tj /R 10 Tf (.) Tj ET"),
			"Run `make` with *great care*, **once**.",
		},
		"nested lists": {
			onePage(text(72, 600, "3. Find the krill"), text(90, 588, "• by sound", "• by sight"), text(72, 564, "4. Dive")),
			"3. Find the krill\n   - by sound\n   - by sight\n4. Dive",
		},
		"a number that only starts a line": {
			onePage(text(72, 600, "The count of the whales in the bay rose to",
				"12. That was the most in any of the years.")),
			"The count of the whales in the bay rose to 12. That was the most in any of the years.",
		},
		"code with its indents and blank lines": {
			onePage(text(72, 600, leftColumn...), lines("/M 10", 90, 550, "if hungry {", "    dive(1,  2)", "", "}")),
			leftText + "\n\n```\nif hungry {\n    dive(1,  2)\n\n}\n```",
		},
		"code without its line numbers": {
			onePage(text(72, 600, leftColumn...), lines("/R 6", 72, 550, "1", "2", "3"),
				lines("/M 10", 80, 550, "dive()", "", "  rise()")),
			leftText + "\n\n```\ndive()\n\n  rise()\n```",
		},
		"a note in the margin": {
			onePage(text(150, 600, leftColumn...), text(100, 588, "Feeding")), leftText + "\n\nFeeding",
		},
		"a link": {
			withPageKeys(onePage(text(72, 600, "See the atlas.")), "/Annots[<</Subtype/Link/Rect[91 597 130 610]/A<</S/URI/URI(https://b.example/)>>>>]"),
			"See [the atlas](https://b.example/).",
		},
		"words that a line's end cuts": {
			onePage(text(72, 600, "A well-known whale makes its long migra-", "tion each year along a route that is well-",
				"known to all who sail along the coast.")),
			"A well-known whale makes its long migration each year along a route that is well-known to all who sail along the coast.",
		},
		"an accent that is drawn apart": {onePage(`BT /R 10 Tf 72 600 Td [(caf) -100 (\264) 433 (e noir)] TJ ET`), "café noir"},
		"an underscore that is a rule": {onePage(lines("/R 10", 72, 600, "max"), "0.4 w", rule(91.5, 600, 95, 600),
			text(95.3, 600, "depth")), "max_depth"},
		"text on its side": {onePage("0 1 -1 0 700 0 cm", text(72, 600, leftColumn...)), leftText},
		"a ruled table":    {onePage(whaleRows, grid([]float64{611, 596, 581, 566}, 75, 175, 275, 375)), whales},
		"a table between rules": {onePage(whaleRows, rule(75, 611, 375, 611), rule(75, 596, 375, 596),
			rule(75, 566, 375, 566)), whales},
		"an unruled table in text": {
			onePage(text(72, 650, leftColumn...), whaleRows, text(72, 545, rightColumn...)), leftText + "\n\n" + whales +
				"\n\n" + rightText,
		},
		"a table that is drawn column by column": {
			onePage(text(80, 600, "Whale", "Blue", "Fin"), text(180, 600, "Length", "30", "26"),
				text(280, 600, "Mass", "150", "80")), whales,
		},
		"cells of several lines": {
			onePage(row(600, "Whale", "Food", "Mass"), row(585, "Blue", "Krill and\nCopepods", "150"),
				row(560, "Fin", "Fish", "80")),
			"| Whale | Food | Mass |\n| --- | --- | --- |\n| Blue | Krill and Copepods | 150 |\n| Fin | Fish | 80 |",
		},
		"cells that span": {
			onePage(text(80, 593, "Whale"), text(262, 600, "Size"), row(585, "", "Length", "Mass"),
				row(570, "Fin", "26", "80"),
				grid([]float64{611, 581, 566}, 75, 175, 375), rule(175, 596, 375, 596), rule(275, 596, 275, 566)),
			"| Whale | Size | Size |\n| --- | --- | --- |\n| Whale | Length | Mass |\n| Fin | 26 | 80 |",
		},
		"rows of figures in one ruled band": {
			onePage(row(600, "Whale", "Length", "Mass"), row(585, "Blue", "30\n29", "150\n140"), row(558, "Fin", "26", "80"),
				grid([]float64{611, 596, 569, 554}, 75, 175, 275, 375)),
			"| Whale | Length | Mass |\n| --- | --- | --- |\n| Blue | 30 | 150 |\n| | 29 | 140 |\n| Fin | 26 | 80 |",
		},
		"Korean lines that end inside a word": {
			mapped([]string{"고", "래", "바", "다"}, lines("/U 10", 72, 600, "ab cd ab cd ab cd ", "ab cd ab cd ab cd a", "b")),
			strings.Repeat("고래 바다 ", 6) + "고래",
		},
		"a title between a table's rules": {
			onePage(text(200, 616, "Sizes"), whaleRows,
				rule(75, 627, 375, 627), rule(75, 611, 375, 611), rule(75, 596, 375, 596), rule(75, 566, 375, 566)),
			"Sizes\n\n" + whales,
		},
		"a frame around text": {onePage(text(80, 600, leftColumn...), "75 565 300 50 re S"), leftText},
		"right-to-left, with a number and a Latin word": {
			mapped([]string{"ש", "ל", "ו", "ם"}, "BT /U 10 Tf 300 600 Td (dcb ) Tj /R 10 Tf (3.14 ) Tj /U 10 Tf (ba ) Tj /R 10 Tf (Go ) Tj /U 10 Tf (dcba) Tj ET"),
			"שלום Go של 3.14 לום",
		},
		"a right-to-left line among others": {
			mapped([]string{"ש", "ל", "ו", "ם"}, text(72, 650, leftColumn...),
				"BT /R 10 Tf 200 600 Td (.3.14 ) Tj /U 10 Tf (ba ) Tj /R 10 Tf (Go ) Tj /U 10 Tf (dcba) Tj ET"),
			leftText + "\n\nשלום Go של 3.14.",
		},
		"a justified line with wide spaces": {
			onePage(text(72, 600, leftColumn[0]), "8 Tw", text(72, 588, leftColumn[1]), "0 Tw",
				text(72, 576, leftColumn[2])),
			leftText,
		},
		"a bullet that is a shape": {
			onePage("72 603 m 72 605 76 605 76 603 c 76 601 72 601 72 603 c f", text(82, 600, "Krill")), "- Krill",
		},
		"Arabic shapes and ligatures": {mapped([]string{"\uFEB3", "\uFEFC", "\uFEE1", "لا"},
			lines("/U 10", 300, 600, "cda cba")), "سلام سلام"},
		"Japanese lines": {
			mapped([]string{"鯨", "は", "泳", "ぐ"}, lines("/U 10", 72, 600, strings.Repeat("abcd", 8), "abcd")),
			strings.Repeat("鯨は泳ぐ", 9),
		},
		"vertical writing": {
			mapped([]string{"鯨", "は", "泳", "ぐ", "海", "を"}, lines("/U 12", 300, 600, "a", "b", "e"),
				lines("/U 12", 284, 600, "f", "c", "d")),
			"鯨は海を泳ぐ",
		},
		"tags for order, headings and lists": {
			withTags(tag{role: "H2", content: text(72, 400, "Feeding")},
				tag{role: "P", content: text(72, 600, leftColumn...)},
				tag{role: "L", children: []tag{{role: "LI", content: text(72, 500, "Krill")},
					{role: "LI", content: text(72, 488, "Fish")}}}),
			"## Feeding\n\n" + leftText + "\n\n- Krill\n- Fish",
		},
		"a tagged table": {
			withTags(tag{role: "Table", children: []tag{
				{role: "TR", children: []tag{{role: "TH", content: text(72, 600, "Whale")},
					{role: "TH", content: text(104, 600, "Food")}}},
				{role: "TR", children: []tag{{role: "TD", content: text(72, 588, "Blue")},
					{role: "TD", content: text(104, 588, "Krill")}}},
			}}),
			"| Whale | Food |\n| --- | --- |\n| Blue | Krill |",
		},
		"a tag for each line is not believed": {
			withTags(tag{role: "P", content: text(72, 600, leftColumn[0])},
				tag{role: "P", content: text(72, 588, leftColumn[1])},
				tag{role: "P", content: text(72, 576, leftColumn[1])}, tag{role: "P", content: text(72, 564, leftColumn[2])}),
			leftColumn[0] + " " + leftColumn[1] + " " + leftColumn[1] + " " + leftColumn[2],
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := convert(t, c.file, defaults).body(); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestPagesAreCitedAndTheirRunningLinesLeftOut(t *testing.T) {
	around := func(section, number, body string) string {
		return text(72, 750, "A guide to whales") + body + text(72, 40, section) + text(500, 40, number)
	}
	got := convert(t, file{pages: []string{
		around("Feeding", "7", text(72, 600, leftColumn[:2]...)),
		around("Diving", "8", text(72, 600, leftColumn[2]+" Then they dive.")),
		around("Hunting", "9", text(72, 600, rightColumn...)),
	}}, defaults)
	if want := leftText + " [](#page=1)\n\nThen they dive. [](#page=2)\n\n" + rightText +
		" [](#page=3)"; got.markdown != want {
		t.Errorf("got:\n%s\nwant:\n%s", got.markdown, want)
	}
	if !strings.Contains(got.scanned, "A guide to whales") || len(got.warnings) > 0 {
		t.Errorf("warnings %q, and scanned:\n%s", got.warnings, got.scanned)
	}
}

func TestNumberedTitlesAtTheTopOfPagesAreKept(t *testing.T) {
	var f file
	for _, title := range []string{"Question 1", "Question 2", "Question 3"} {
		f.pages = append(f.pages, text(72, 740, title)+text(72, 700, leftColumn...))
	}
	if got := convert(t, f, defaults); strings.Count(got.markdown, "Question") != 3 {
		t.Errorf("got:\n%s", got.markdown)
	}
}
