package pdfium

// loadFields gives the page to PDFium's form filler, which alone draws fields. It runs no script.
func (r *reader) loadFields() {
	if r.form == 0 {
		// An FPDF_FORMFILLINFO of version 1, with no callbacks.
		const infoBytes = 256
		info := make([]byte, infoBytes)
		info[0] = 1
		r.form = r.call("FPDFDOC_InitFormFillEnvironment", r.doc, r.store(info))
	}
	r.call("FORM_OnAfterLoadPage", r.page, r.form)
	r.hasFields = true
}

// flattenFields makes what the fields show a part of the page, to be judged and read like its other text. A field's
// value can differ from that. Flattening drops a page's other annotations and the resources that it inherits, so it is
// done in a copy.
func (r *reader) flattenFields() {
	const success, form = 1, 5
	if r.copies == 0 {
		r.copies = r.call("FPDF_CreateNewDocument")
	}
	at := r.count("FPDF_GetPageCount", r.copies)
	r.memory.WriteUint32Le(uint32(r.out), uint32(r.index))
	if !r.ok("FPDF_ImportPagesByIndex", r.copies, r.doc, r.out, 1, at) {
		return
	}
	copied := r.call("FPDF_LoadPage", r.copies, at)
	r.eachAnnotation(copied, func(annotation handle) {
		if !r.isPlainField(annotation) {
			r.call("FPDFAnnot_SetFlags", annotation, hiddenFlag)
		} else if r.utf16("FPDFAnnot_GetStringValue", annotation, r.key("AS")) == "" {
			r.setString(annotation, "AS", "Off") // Flattening would take any state, where viewers take this one.
		}
	})
	before, result := r.count("FPDFPage_CountObjects", copied), r.int("FPDFPage_Flatten", copied, 0)
	r.call("FPDF_ClosePage", copied)

	copied = r.call("FPDF_LoadPage", r.copies, at)
	fields := r.call("FPDFPage_GetObject", copied, before)
	if result == success && r.int("FPDFPageObj_GetType", fields) == form && r.ok("FPDFPage_RemoveObject", copied, fields) {
		r.call("FPDFPage_InsertObject", r.page, fields)
		r.flattened = fields
		r.eachAnnotation(r.page, func(annotation handle) {
			r.flags = append(r.flags, r.call("FPDFAnnot_GetFlags", annotation))
			if r.isPlainField(annotation) {
				r.call("FPDFAnnot_SetFlags", annotation, hiddenFlag)
			}
		})
	}
	r.call("FPDF_ClosePage", copied)
}

// hideUnlikeFields puts the fields back, and hides the glyphs that then look different, since flattening keeps some
// appearances that a viewer ignores. PDFium draws a field's layers even if they are off, so their text is hidden too.
func (c *canvas) hideUnlikeFields(glyphs []*glyph, whole, bare handle) {
	if c.flattened == 0 {
		return
	}
	c.setActive(c.flattened, false)
	flags := c.flags
	c.eachAnnotation(c.page, func(annotation handle) {
		c.call("FPDFAnnot_SetFlags", annotation, flags[0])
		flags = flags[1:]
	})
	bitmap := c.draw(func(*textObject) bool { return true })
	original, with, without := c.view(bitmap), c.view(whole), c.view(bare)
	for _, g := range glyphs {
		contrast, _, _ := with.difference(without, c.pixelsOf(g.ink))
		deviation, _, _ := with.difference(original, c.pixelsOf(g.ink))
		g.hidden = g.hidden || g.object.marks.layered || 2*deviation > contrast
	}
}

// isPlainField reports whether an annotation is a field that is shown on a screen, whatever layers are on.
func (r *reader) isPlainField(annotation handle) bool {
	const invisibleFlag, noViewFlag = 1 << 0, 1 << 5
	return r.int("FPDFAnnot_GetSubtype", annotation) == widget &&
		r.call("FPDFAnnot_GetFlags", annotation)&(invisibleFlag|hiddenFlag|noViewFlag) == 0 &&
		!r.ok("FPDFAnnot_HasKey", annotation, r.key("OC"))
}
