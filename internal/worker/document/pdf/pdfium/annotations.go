package pdfium

// The subtypes of annotations, and the flag of one that is not drawn.
const polygon, widget, hiddenFlag = 7, 20, 1 << 1

func (r *reader) eachAnnotation(page handle, visit func(annotation handle)) {
	for i := range r.count("FPDFPage_GetAnnotCount", page) {
		if annotation := r.call("FPDFPage_GetAnnot", page, i); annotation != 0 {
			visit(annotation)
			r.call("FPDFPage_CloseAnnot", annotation)
		}
	}
}

// makeAnnotationsDrawable has those that viewers draw drawn here too, since they can cover text.
func (r *reader) makeAnnotationsDrawable() {
	hasFields := false
	r.eachAnnotation(r.page, func(annotation handle) {
		subtype := r.int("FPDFAnnot_GetSubtype", annotation)
		if subtype == widget {
			hasFields = true
			r.noteIfChecked(annotation)
		}
		// PDFium makes up an appearance for a square, but not for a polygon. So this one fills its rectangle.
		if subtype == polygon && !r.ok("FPDFAnnot_HasKey", annotation, r.key("AP")) {
			r.setString(annotation, "Subtype", "Square")
		}
	})
	if hasFields {
		r.loadFields()
		r.flattenFields()
	}
}

func (r *reader) setString(annotation handle, key, ascii string) {
	value := r.storeUTF16(ascii)
	r.call("FPDFAnnot_SetStringValue", annotation, r.key(key), value)
	r.call("free", value)
}
