package page

// Rect is an upright rectangle.
type Rect struct{ Left, Top, Right, Bottom float64 }

// Between returns the rectangle with two opposite corners.
func Between(x0, y0, x1, y1 float64) Rect {
	return Rect{min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)}
}

// Width is the horizontal extent.
func (r Rect) Width() float64 { return r.Right - r.Left }

// Height is the vertical extent.
func (r Rect) Height() float64 { return r.Bottom - r.Top }

// Area is zero for a rectangle that is inside out.
func (r Rect) Area() float64 { return max(r.Width(), 0) * max(r.Height(), 0) }

// MidX is the horizontal middle.
func (r Rect) MidX() float64 { return (r.Left + r.Right) / 2 }

// MidY is the vertical middle.
func (r Rect) MidY() float64 { return (r.Top + r.Bottom) / 2 }

// Union returns the bounds of both rectangles.
func (r Rect) Union(o Rect) Rect {
	return Rect{min(r.Left, o.Left), min(r.Top, o.Top), max(r.Right, o.Right), max(r.Bottom, o.Bottom)}
}

// Intersect returns the common part. If there is none, its width or height is minus the distance between them.
func (r Rect) Intersect(o Rect) Rect {
	return Rect{max(r.Left, o.Left), max(r.Top, o.Top), min(r.Right, o.Right), min(r.Bottom, o.Bottom)}
}

// Touches reports whether the rectangles have a point in common.
func (r Rect) Touches(o Rect) bool {
	return r.Left <= o.Right && o.Left <= r.Right && r.Top <= o.Bottom && o.Top <= r.Bottom
}

// Holds reports whether the middle of o is in r.
func (r Rect) Holds(o Rect) bool {
	x, y := o.MidX(), o.MidY()
	return r.Left <= x && x <= r.Right && r.Top <= y && y <= r.Bottom
}

// Grow moves each side outwards.
func (r Rect) Grow(by float64) Rect {
	return Rect{r.Left - by, r.Top - by, r.Right + by, r.Bottom + by}
}
