package pdfium

import "baleen/internal/worker/document/pdf/page"

// matrix is an affine transformation, as PDF writes it.
type matrix struct{ a, b, c, d, e, f float64 }

// matrixResult returns the matrix that a function wrote.
func (m *module) matrixResult() matrix {
	return matrix{m.floatAt(0), m.floatAt(1), m.floatAt(2), m.floatAt(3), m.floatAt(4), m.floatAt(5)}
}

// then returns the transformation that applies m and then n.
func (m matrix) then(n matrix) matrix {
	e, f := n.point(m.e, m.f)
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, e, f}
}

func (m matrix) point(x, y float64) (float64, float64) {
	return finite(m.a*x + m.c*y + m.e), finite(m.b*x + m.d*y + m.f)
}

// rect returns the bounds of a transformed rectangle, which is given by two opposite corners.
func (m matrix) rect(x0, y0, x1, y1 float64) page.Rect {
	diagonal := func(x0, y0, x1, y1 float64) page.Rect {
		x0, y0 = m.point(x0, y0)
		x1, y1 = m.point(x1, y1)
		return page.Between(x0, y0, x1, y1)
	}
	return diagonal(x0, y0, x1, y1).Union(diagonal(x0, y1, x1, y0))
}

// rectResult transforms the two corners that a function wrote as four floats.
func (m *module) rectResult(to matrix) page.Rect {
	return to.rect(m.floatAt(0), m.floatAt(1), m.floatAt(2), m.floatAt(3))
}

func (m matrix) inverse() matrix {
	det := m.a*m.d - m.b*m.c
	return matrix{m.d / det, -m.b / det, -m.c / det, m.a / det, (m.c*m.f - m.d*m.e) / det, (m.b*m.e - m.a*m.f) / det}
}
