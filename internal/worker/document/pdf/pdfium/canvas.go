package pdfium

import (
	"image"
	"math"
	"slices"

	"baleen/internal/worker/document"
	"baleen/internal/worker/document/pdf/page"
)

// A page is drawn at 72 dpi, unless that gives fewer or more pixels than these.
const minPixels, maxPixels = 300_000, 4_000_000

// canvas draws a page with some of its text objects.
type canvas struct {
	*reader
	// scale is the pixels in a point.
	scale   float64
	area    image.Rectangle
	bitmaps []handle
}

func newCanvas(r *reader) *canvas {
	points := r.result.Width * r.result.Height
	scale := math.Sqrt(max(minPixels, min(points, maxPixels)) / points)
	area := image.Rect(0, 0, int(math.Ceil(r.result.Width*scale)), int(math.Ceil(r.result.Height*scale)))
	return &canvas{reader: r, scale: scale, area: area}
}

// draw returns a bitmap of the page with the text objects that shown accepts. It lasts until release.
func (c *canvas) draw(shown func(*textObject) bool) handle {
	for _, t := range c.texts {
		isShape := t.font == nil && !t.isCopy // With no glyphs to judge, it counts as any other drawing.
		c.setActive(t.handle, (isShape || shown(t)) && !t.collapsed)
	}
	width, height := handle(c.area.Dx()), handle(c.area.Dy())
	bitmap := c.call("FPDFBitmap_Create", width, height, 0)
	if bitmap == 0 {
		panic(fault{document.ErrMemory})
	}
	c.bitmaps = append(c.bitmaps, bitmap)
	paper := c.view(bitmap).pixels
	paper[0] = 0xFF
	for n := 1; n < len(paper); n *= 2 {
		copy(paper[n:], paper[:n])
	}
	const withAnnotations = 1 // They can cover text.
	upright := handle(-c.int("FPDFPage_GetRotation", c.page) & 3)
	c.call("FPDF_RenderPageBitmap", bitmap, c.page, 0, 0, width, height, upright, withAnnotations)
	if c.hasFields {
		c.call("FPDF_FFLDraw", c.form, bitmap, c.page, 0, 0, width, height, upright, withAnnotations)
	}
	return bitmap
}

func (c *canvas) setActive(object handle, active bool) {
	var flag handle
	if active {
		flag = 1
	}
	c.call("FPDFPageObj_SetIsActive", object, flag)
}

// release frees all but the first keep bitmaps.
func (c *canvas) release(keep int) {
	for _, bitmap := range c.bitmaps[keep:] {
		c.call("FPDFBitmap_Destroy", bitmap)
	}
	c.bitmaps = c.bitmaps[:keep]
}

// pixelsOf returns the pixels that a rectangle touches, whether or not they are on the page.
func (c *canvas) pixelsOf(box page.Rect) image.Rectangle {
	x, y := float64(c.area.Dx())/c.result.Width, float64(c.area.Dy())/c.result.Height
	left, top := int(math.Floor(box.Left*x)), int(math.Floor(box.Top*y))
	return image.Rect(left, top, max(int(math.Ceil(box.Right*x)), left+1), max(int(math.Ceil(box.Bottom*y)), top+1))
}

// picture is a view of a bitmap, which lasts until the page is drawn again.
type picture struct {
	// pixels has four bytes for each: blue, green, red and one unused.
	pixels []byte
	area   image.Rectangle
}

func (c *canvas) view(bitmap handle) picture {
	return picture{c.bytes(c.call("FPDFBitmap_GetBuffer", bitmap), 4*c.area.Dx()*c.area.Dy()), c.area}
}

// row returns the pixels from one column up to another.
func (p picture) row(y, from, to int) []byte {
	start := y * p.area.Max.X
	return p.pixels[4*(start+from) : 4*(start+to)]
}

// lightnessOf returns that of the first of some pixels.
func lightnessOf(pixels []byte) int { return lightness(int(pixels[2]), int(pixels[1]), int(pixels[0])) }

func (p picture) at(x, y int) int { return lightnessOf(p.row(y, x, x+1)) }

// extremes returns the lightness of the darkest and the lightest pixel in a box.
func (p picture) extremes(box image.Rectangle) (darkest, lightest int) {
	box = box.Intersect(p.area)
	darkest = 255
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for row := p.row(y, box.Min.X, box.Max.X); len(row) >= 4; row = row[4:] {
			value := lightnessOf(row)
			darkest, lightest = min(darkest, value), max(lightest, value)
		}
	}
	return darkest, lightest
}

func distance(a, b int) int { return max(a-b, b-a) }

// appendChanges appends how far the lightness of each pixel in a box is from that in another picture, row by row.
func (p picture) appendChanges(changes []uint8, other picture, box image.Rectangle) []uint8 {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		a, b := p.row(y, box.Min.X, box.Max.X), other.row(y, box.Min.X, box.Max.X)
		for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
			changes = append(changes, uint8(distance(lightnessOf(a), lightnessOf(b))))
		}
	}
	return changes
}

// difference returns the largest change of lightness in a box. Of the pixels that change by a good part of that, it
// returns the bounds, and the number of rows that have one. The first and last columns do not count for the largest,
// as a glyph shares them with its neighbours.
func (p picture) difference(other picture, box image.Rectangle) (largest int, changed image.Rectangle, rows int) {
	const usualPixels = 256
	rim := min(box.Dx()/4, 1)
	box = box.Intersect(p.area)
	changes, width := p.appendChanges(make([]uint8, 0, usualPixels), other, box), box.Dx()
	for y := 0; y < box.Dy() && width > 2*rim; y++ {
		largest = max(largest, int(slices.Max(changes[y*width+rim:(y+1)*width-rim])))
	}
	counts := func(change uint8) bool { return 5*int(change) > largest }
	changed = image.Rectangle{Min: box.Max, Max: box.Min}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := changes[(y-box.Min.Y)*width:][:width]
		first, end := slices.IndexFunc(row, counts), width
		if first < 0 {
			continue
		}
		for !counts(row[end-1]) {
			end--
		}
		rows++
		changed.Min = image.Pt(min(changed.Min.X, box.Min.X+first), min(changed.Min.Y, y))
		changed.Max = image.Pt(max(changed.Max.X, box.Min.X+end), y+1)
	}
	return largest, changed, rows
}
