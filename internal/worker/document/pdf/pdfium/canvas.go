package pdfium

import (
	"image"
	"math"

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

func (p picture) at(x, y int) int {
	pixel := p.pixels[4*(y*p.area.Max.X+x):][:3]
	return lightness(int(pixel[2]), int(pixel[1]), int(pixel[0]))
}

// extremes returns the lightness of the darkest and the lightest pixel in a box.
func (p picture) extremes(box image.Rectangle) (darkest, lightest int) {
	box = box.Intersect(p.area)
	darkest = 255
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			value := p.at(x, y)
			darkest, lightest = min(darkest, value), max(lightest, value)
		}
	}
	return darkest, lightest
}

// change returns how far the lightness of a pixel is from that in another picture.
func (p picture) change(other picture, x, y int) int {
	by := p.at(x, y) - other.at(x, y)
	return max(by, -by)
}

// difference returns the largest change of lightness in a box. Of the pixels that change by a good part of that, it
// returns the bounds, and the number of rows that have one. The first and last columns do not count for the largest,
// as a glyph shares them with its neighbours.
func (p picture) difference(other picture, box image.Rectangle) (largest int, changed image.Rectangle, rows int) {
	rim := min(box.Dx()/4, 1)
	box = box.Intersect(p.area)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X + rim; x < box.Max.X-rim; x++ {
			largest = max(largest, p.change(other, x, y))
		}
	}
	changed = image.Rectangle{Min: box.Max, Max: box.Min}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if 5*p.change(other, x, y) > largest {
				if rows == 0 || changed.Max.Y <= y {
					rows++
				}
				changed.Min = image.Pt(min(changed.Min.X, x), min(changed.Min.Y, y))
				changed.Max = image.Pt(max(changed.Max.X, x+1), y+1)
			}
		}
	}
	return largest, changed, rows
}
