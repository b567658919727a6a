package office

// fill gives the paint at a point of a shape, whose box is the unit square.
type fill func(point) paint

func solid(p paint) fill { return func(point) paint { return p } }

// middle is the paint that stands for a whole fill. A nil fill is clear.
func (f fill) middle() paint {
	if f == nil {
		return paint{}
	}
	return f(point{0.5, 0.5})
}

// fillIn returns the fill that properties set, or nil if they set none.
func (c palette) fillIn(properties *node) fill {
	for _, n := range properties.all() {
		if f := c.fill(n); f != nil {
			return f
		}
	}
	return nil
}

func (c palette) fill(n *node) fill {
	var paints []paint
	switch n.local() {
	case "noFill":
	case "solidFill":
		paints = c.paints(n)
	case "gradFill":
		paints = c.paints(n.child("gsLst").all()...)
	case "pattFill":
		paints = c.paints(n.all()...)
	case "blipFill":
		return c.picture(n)
	default:
		return nil
	}
	return solid(mean(paints))
}

func (c palette) paints(holders ...*node) (paints []paint) {
	for _, n := range holders {
		if p, ok := c.in(n); ok {
			paints = append(paints, p)
		}
	}
	return paints
}

// themeFill returns the fill of the theme that a fillRef or bgRef names, or nil.
func (c palette) themeFill(reference *node) fill {
	const firstBackground = 1001
	list, index := "a:fillStyleLst", reference.integer("idx", 0)-1
	if index < 0 {
		return nil
	}
	if index+1 >= firstBackground {
		list, index = "a:bgFillStyleLst", index+1-firstBackground
	}
	c.placeholder, _ = c.in(reference)
	if f := c.fill(c.theme.child("a:themeElements", "a:fmtScheme", list).at(index)); f != nil {
		return f
	}
	return solid(c.placeholder)
}

// shapeFill returns the fill of a shape, or nil. shape also lists the placeholders that it inherits from.
func (c palette) shapeFill(shape inherited, group fill) fill {
	for _, n := range shape {
		if n.child("spPr", "a:grpFill") != nil {
			return group
		}
		if f := c.fillIn(n.child("spPr")); f != nil {
			return f
		}
	}
	if picture := shape.child("blipFill"); picture != nil {
		return c.picture(picture)
	}
	return c.themeFill(shape.child("style", "a:fillRef"))
}
