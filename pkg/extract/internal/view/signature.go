package view

import "golang.org/x/net/html/atom"

// signature writes a declaration that is laid out in tables or on several lines as one line of code.
func (w *walker) signature(e *element, s *scope) {
	box := w.openBox(e.Node, Pre, 0)
	s.oneLine = true
	w.children(e.Node, s)
	w.trimSpace()
	w.closeBox(box)
	w.sec.EndLine()
}

// signaturePart takes an element inside a signature. Cells part words, but brackets stay with their name.
func (w *walker) signaturePart(e *element, s *scope) {
	apart := isBlock(e.Node) || e.DataAtom == atom.Br || e.hints&qualifier != 0
	if apart {
		w.gap = wordGap
	}
	if first := firstText(e.Node); e.DataAtom == atom.Td && (first == "(" || first == ")") {
		w.trimSpace()
	}
	w.children(e.Node, s)
	if apart {
		w.gap = wordGap
	}
}
