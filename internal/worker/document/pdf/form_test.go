package pdf

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
)

// formWith returns a page with a label, and beside it a text field with more keys. Object 4 is an appearance.
func formWith(keys, appearance string) file {
	const fonts = "<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
	f := withPageKeys(onePage(text(72, 600, "Name:"), text(72, 560, shown)), "/Annots[3 0 R]")
	f.catalog = "/AcroForm<</Fields[3 0 R]/DR" + fonts + ">>/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>"
	f.objects = []string{
		"<</Subtype/Widget/FT/Tx/T(name)/DA(/R 10 Tf 0 g)/Rect[102 596 302 610]" + keys + ">>",
		stream("/Subtype/Form/BBox[0 0 200 14]/Resources"+fonts, appearance),
		"<</Type/OCG/Name(Off)>>",
	}
	return f
}

func TestAFieldIsReadAsItIsShown(t *testing.T) {
	const drawn, value = "/AP<</N 4 0 R>>", "/V(" + secret + ")"
	name, hidden := text(2, 4, "Ada Byron"), text(2, 4, secret)
	for title, c := range map[string]struct {
		file file
		want string
	}{
		"filled":                     {formWith("/V(Ada Byron)"+drawn, name), "Name: Ada Byron"},
		"without an appearance":      {formWith("/V(Ada Byron)", ""), "Name: Ada Byron"},
		"with another value":         {formWith(value+drawn, name), "Name: Ada Byron"},
		"a check box without states": {formWith("/FT/Btn"+drawn, hidden), "Name:"},
		"white":                      {formWith(value+drawn, "1 g "+hidden), "Name:"},
		"hidden":                     {formWith(value+drawn+"/F 2", hidden), "Name:"},
		"only printed":               {formWith(value+drawn+"/F 36", hidden), "Name:"},
		"in a layer that is off":     {formWith(value+drawn+"/OC 5 0 R", hidden), "Name:"},
		"in a state that is unset":   {formWith("/FT/Btn/AP<</N<</A 4 0 R>>>>", hidden), "Name:"},
	} {
		t.Run(title, func(t *testing.T) {
			got := convert(t, c.file, defaults)
			if got.body() != c.want+"\n\n"+shown {
				t.Errorf("got %q", got.markdown)
			}
			if strings.Contains(c.file.objects[0], secret) && !strings.Contains(got.scanned, secret) {
				t.Errorf("the value is not in %q", got.scanned)
			}
		})
	}
}

func TestAFieldDoesNotShowALayerThatIsOff(t *testing.T) {
	f := formWith("/AP<</N 4 0 R>>", "")
	f.objects[1] = stream("/Subtype/Form/BBox[0 0 200 14]/Resources<</Properties<</L 5 0 R>>>>",
		"/OC /L BDC "+text(2, 4, secret)+"EMC")
	if got := convert(t, f, defaults); strings.Contains(got.markdown, secret) {
		t.Errorf("got %q", got.markdown)
	}
}

func TestAValueFollowsItsLabel(t *testing.T) {
	f := formWith("/V(Ada)", "")
	f.pages = []string{text(72, 600, "Name:") + text(72, 570, "Town:") + text(72, 540, "Work:")}
	f.page = "/Annots[3 0 R 4 0 R 5 0 R]"
	f.objects = nil
	for i, value := range []string{"Ada", "London", "Engines"} {
		f.objects = append(f.objects, fmt.Sprintf(
			"<</Subtype/Widget/FT/Tx/T(%s)/V(%[1]s)/DA(/R 10 Tf 0 g)/Rect[150 %d 300 %d]>>", value, 596-30*i, 610-30*i))
	}
	got := convert(t, f, defaults)
	words := strings.FieldsFunc(got.body(), func(c rune) bool { return !unicode.IsLetter(c) })
	if strings.Join(words, " ") != "Name Ada Town London Work Engines" {
		t.Errorf("got %q", got.markdown)
	}
}

func TestATickThatIsADrawingIsRead(t *testing.T) {
	const frame = "0 G 0.5 0.5 11 11 re S "
	const tick, dot = frame + "1.5 w 2 6 m 5 3 l 10 10 l S", frame + "0 g 3 3 6 6 re f"
	for title, c := range map[string]struct{ keys, appearance, want string }{
		"a tick":           {"/AS/Yes", tick, "Name: ☑"},
		"a dot":            {"/AS/Yes", dot, "Name: ☑"},
		"a glyph":          {"/AS/Yes", frame + text(3, 2, "X"), "Name: X"},
		"off":              {"/AS/Off", tick, "Name:"},
		"on, with no mark": {"/AS/Yes", frame, "Name:"},
		"hidden":           {"/AS/Yes/F 2", tick, "Name:"},
	} {
		t.Run(title, func(t *testing.T) {
			f := formWith("/FT/Btn/Rect[108 598 120 610]/AP<</N<</Yes 4 0 R>>>>"+c.keys, c.appearance)
			f.objects[1] = strings.Replace(f.objects[1], "200 14", "12 12", 1)
			if got := convert(t, f, defaults); got.body() != c.want+"\n\n"+shown {
				t.Errorf("got %q", got.markdown)
			}
		})
	}
}
