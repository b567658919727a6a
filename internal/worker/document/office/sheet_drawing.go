package office

// maxLayers bounds the shapes over one cell. Under more it counts as covered.
const maxLayers = 64

// placeDrawings paints a sheet's shapes, pictures and charts, and tells each cell which lie over it.
func (s *sheet) placeDrawings() *drawing {
	d := &drawing{file: s.file, palette: s.palette, canvas: canvas{ground: white}}
	for _, anchor := range s.root.child("x:drawing").follow("r:id").all() {
		from, to := cornerOf(anchor.child("xdr:from")), cornerOf(anchor.child("xdr:to"))
		if anchor.child("xdr:to") != nil && !s.showsAny(from, to) {
			continue
		}
		at, layers, shapes := s.boxOfAnchor(anchor), len(d.layers), len(d.shapes)
		d.placeIn(anchor.all(), at)
		for _, l := range d.layers[layers:] {
			s.cover(l)
		}
		const margin = 200 // rows or columns past the last value, where nobody looks
		if s.rows.indexAt(at.origin.y) > s.last.row+margin || s.columns.indexAt(at.origin.x) > s.last.column+margin {
			d.shapes = d.shapes[:shapes]
		}
	}
	return d
}

func (s *sheet) cover(l layer) {
	low, high := l.toUnit.inverse().bounds()
	under := area{
		place{s.rows.indexAt(low.y), s.columns.indexAt(low.x)}, place{s.rows.indexAt(high.y), s.columns.indexAt(high.x)},
	}
	s.eachIn(under, func(c *cell) {
		if len(c.layers) < maxLayers {
			c.layers = append(c.layers, l)
		} else {
			c.concealed = true
		}
	})
}

// isCovered reports whether shapes leave too little of a cell's text to be seen.
func (s *sheet) isCovered(c *cell) bool {
	if c.layers == nil {
		return false
	}
	over := canvas{ground: white, layers: c.layers}
	return !over.backdrop(s.boxOfCells(area{c.place, c.to}), 0).shows(black, paint{})
}

func (s *sheet) boxOfAnchor(anchor *node) frame {
	pointOf := func(corner *node) point {
		// An offset does not lead out of its cell.
		along := func(a axis, index int, offset string) float64 {
			return min(a.start(index)+max(points(corner.child(offset).content(), emus, 0), 0), a.start(index+1))
		}
		p := cornerOf(corner)
		return point{along(s.columns, p.column, "xdr:colOff"), along(s.rows, p.row, "xdr:rowOff")}
	}
	at := boxOf(anchor.child("xdr:pos"), anchor.child("xdr:ext"))
	if from := anchor.child("xdr:from"); from != nil {
		at.origin = pointOf(from)
	}
	if to := anchor.child("xdr:to"); to != nil {
		end := pointOf(to)
		at.across.x, at.down.y = max(end.x-at.origin.x, at.across.x), max(end.y-at.origin.y, at.down.y)
	}
	return at
}

func cornerOf(n *node) place {
	index := func(name string) int { return int(min(max(points(n.child(name).content(), 1, 0), 0), maxRow)) + 1 }
	return place{index("xdr:row"), index("xdr:col")}
}
