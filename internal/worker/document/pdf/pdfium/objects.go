package pdfium

import (
	"math"

	"github.com/tetratelabs/wazero/api"

	"baleen/internal/worker/document/pdf/page"
)

// textObject is a string that the page draws with one font and paint.
type textObject struct {
	handle handle
	// toPage maps the coordinates of the form or page that holds the object.
	toPage matrix
	marks  marks
	paint  paint
	// order is the number of strings that are drawn before.
	order int
	// collapsed is set for text with no size, and isCopy for text that is drawn again at nearly the same place.
	collapsed, isCopy bool

	// The rest is set with the object's first glyph. PDFium reports none for a copy of the object just before.
	font        *font
	size, width float64
	turns       int
	tag         int
	// layer separates objects that overlap: no two in one layer do.
	layer int
	// standIn says that other letters are drawn for its own.
	standIn bool
}

type imageObject struct {
	handle handle
	box    page.Rect
	// order is the number of strings that are drawn before.
	order int
}

// marks is what the marked-content sequences around an object say.
type marks struct {
	// id ties the object to a structure element, or is -1.
	id       int
	artifact bool
	span     *span
	// field is set for what a form field shows, and layered for the part of that which is in a layer.
	field, layered bool
}

// span is a sequence with replacement text.
type span struct{ actualText string }

// paint is how a text object is coloured.
type paint struct {
	// none is set for text that is neither filled nor stroked, or only with a clear colour.
	none bool
	// flat is set for text with one known colour, whose lightness from 0 to 255 and opacity from 0 to 1 follow.
	flat      bool
	lightness int
	opacity   float64
}

func (r *reader) readObjects() {
	r.byHandle, r.spans = map[handle]*textObject{}, map[handle]*span{}
	for i := range r.count("FPDFPage_CountObjects", r.page) {
		object := r.call("FPDFPage_GetObject", r.page, i)
		r.readObject(object, r.toPage, marks{id: -1, field: object == r.flattened})
	}
}

func (r *reader) readObject(object handle, toPage matrix, outer marks) {
	const text, path, image, form = 1, 2, 3, 5
	switch r.int("FPDFPageObj_GetType", object) {
	case text:
		t := &textObject{handle: object, toPage: toPage, marks: r.readMarks(object, outer), paint: r.readPaint(object)}
		t.order = len(r.texts)
		r.expandIfCollapsed(t)
		r.widenIfBlank(t)
		r.texts = append(r.texts, t)
		r.byHandle[object] = t
	case path:
		r.readPath(object, toPage)
	case image:
		r.images = append(r.images, imageObject{object, r.bounds(object, toPage), len(r.texts)})
	case form:
		r.call("FPDFPageObj_GetMatrix", object, r.out)
		toPage = r.matrixResult().then(toPage)
		outer = r.readMarks(object, outer)
		for i := range r.count("FPDFFormObj_CountObjects", object) {
			r.readObject(r.call("FPDFFormObj_GetObject", object, i), toPage, outer)
		}
	}
}

// expandIfCollapsed gives a size to text that has none. PDFium would skip it, and it would go unscanned.
func (r *reader) expandIfCollapsed(t *textObject) {
	const least = 0.05
	r.call("FPDFTextObj_GetFontSize", t.handle, r.out)
	size := math.Abs(r.floatAt(0))
	r.call("FPDFPageObj_GetMatrix", t.handle, r.out)
	if m := r.matrixResult(); size*math.Hypot(m.a, m.b) >= least || r.bounds(t.handle, t.toPage).Width() >= least {
		return
	}
	t.collapsed = true
	r.call("FPDFTextObj_SetFontSize", t.handle, api.EncodeF32(1))
	for slot, value := range []float32{1, 0, 0, 1, 0, -float32(len(r.texts))} {
		r.memory.WriteFloat32Le(uint32(r.slot(slot)), value)
	}
	r.call("FPDFPageObj_SetMatrix", t.handle, r.out)
}

func (r *reader) bounds(object handle, to matrix) page.Rect {
	r.call("FPDFPageObj_GetBounds", object, r.slot(0), r.slot(1), r.slot(2), r.slot(3))
	return r.rectResult(to)
}

// readMarks also removes replacement text, which PDFium would report instead of the words that are shown.
func (r *reader) readMarks(object handle, m marks) marks {
	for i := range r.count("FPDFPageObj_CountMarks", object) {
		mark := r.call("FPDFPageObj_GetMark", object, i)
		s, known := r.spans[mark]
		if !known {
			s = r.takeReplacement(object, mark)
			r.spans[mark] = s
		}
		if s != nil {
			m.span = s
		}
		m.layered = m.layered || m.field && r.markString("FPDFPageObjMark_GetName", mark) == "OC"
		if r.ok("FPDFPageObjMark_GetParamIntValue", mark, r.key("MCID"), r.out) {
			m.id = int(int32(r.uintAt(0)))
		} else if r.markString("FPDFPageObjMark_GetName", mark) == "Artifact" {
			m.artifact = true
		}
	}
	return m
}

func (r *reader) takeReplacement(object, mark handle) *span {
	for _, key := range []string{"Alt", "E"} {
		r.addMetadata(r.markText(mark, key))
	}
	text := r.markText(mark, "ActualText")
	if !r.ok("FPDFPageObjMark_RemoveParam", object, mark, r.key("ActualText")) {
		return nil
	}
	if !isCluster(text) {
		r.addMetadata(text)
	}
	return &span{text}
}

// markText returns a mark's text string. PDFium's own getter takes it for UTF-8, which it seldom is.
func (r *reader) markText(mark handle, key string) string {
	return decodeTextString(r.markBytes("FPDFPageObjMark_GetParamBlobValue", mark, r.key(key)))
}

func (r *reader) markString(name string, args ...handle) string {
	return decodeUTF16(r.markBytes(name, args...))
}

// markBytes calls a function whose last arguments are a buffer, its size and the place for the size it needs.
func (r *reader) markBytes(name string, args ...handle) []byte {
	return r.filled(func(pointer, size handle) handle {
		if !r.ok(name, append(args, pointer, size, r.out)...) {
			return 0
		}
		return handle(r.uintAt(0))
	})
}

func (r *reader) readPaint(object handle) paint {
	const fill, stroke, both, neither = 0, 1, 2, 3 // The modes from 4 are the same, and also clip.
	getter := "FPDFPageObj_GetFillColor"
	switch mode := r.int("FPDFTextObj_GetTextRenderMode", object); mode % 4 {
	case neither:
		// Text that only clips shows through what is painted next, but so would that without the text.
		return paint{none: true}
	case both:
		return paint{}
	case stroke:
		getter = "FPDFPageObj_GetStrokeColor"
	case fill:
	}
	return r.colour(getter, object)
}

func (r *reader) colour(getter string, object handle) paint {
	if !r.ok(getter, object, r.slot(0), r.slot(1), r.slot(2), r.slot(3)) {
		return paint{}
	}
	return paint{
		none: r.uintAt(3) == 0, flat: true, opacity: float64(r.uintAt(3)) / 255,
		lightness: lightness(int(r.uintAt(0)), int(r.uintAt(1)), int(r.uintAt(2))),
	}
}

func lightness(red, green, blue int) int { return (77*red + 150*green + 29*blue) >> 8 }
