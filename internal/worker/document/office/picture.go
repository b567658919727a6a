package office

import (
	"image"
	"image/color"
	_ "image/gif" // the formats of the pictures that text may lie on
	_ "image/jpeg"
	_ "image/png"
	"slices"

	"github.com/lucasb-eyer/go-colorful"
)

const (
	// maxPixels bounds a picture that is decoded. A larger one counts as clear.
	maxPixels = 50_000_000
	// thumbnailSide is the pixels across and down that are kept of a picture.
	thumbnailSide = 48
)

// picture returns the fill of a blipFill. The picture is decoded only if some text lies on or under it.
func (c palette) picture(n *node) fill {
	blip, crop := n.child("a:blip"), n.child("a:srcRect")
	left, top := crop.fraction("l", 0), crop.fraction("t", 0)
	width, height := 1-left-crop.fraction("r", 0), 1-top-crop.fraction("b", 0)
	var tones []paint
	for _, tone := range blip.child("a:duotone").all() {
		p, _ := c.color(tone)
		tones = append(tones, p)
	}
	return func(at point) paint {
		pixels := n.part.archive.thumbnail(blip.target("r:embed"))
		at = point{left + at.x*width, top + at.y*height}
		if pixels == nil || !at.inUnitSquare() {
			return paint{}
		}
		index := func(share float64) int { return min(int(share*thumbnailSide), thumbnailSide-1) }
		p := pixels[index(at.y)*thumbnailSide+index(at.x)]
		if len(tones) == 2 {
			p.Color = tones[0].BlendRgb(tones[1].Color, (p.R+p.G+p.B)/3)
		}
		p.alpha *= min(max(blip.child("a:alphaModFix").fraction("amt", 1), 0), 1)
		return p
	}
}

// thumbnail returns a picture's pixels row by row, or nil if it cannot be decoded.
func (a *archive) thumbnail(name string) []paint {
	pixels, known := a.thumbnails[name]
	if known {
		return pixels
	}
	if picture := a.decodePicture(name); picture != nil {
		box := picture.Bounds()
		pixels = slices.Grow(pixels, thumbnailSide*thumbnailSide)
		for i := range thumbnailSide * thumbnailSide {
			x := box.Min.X + (2*(i%thumbnailSide)+1)*box.Dx()/(2*thumbnailSide)
			y := box.Min.Y + (2*(i/thumbnailSide)+1)*box.Dy()/(2*thumbnailSide)
			pixel := picture.At(x, y)
			opaque, _ := colorful.MakeColor(pixel)
			pixels = append(pixels, paint{opaque, alphaOf(pixel)})
		}
	}
	a.thumbnails[name] = pixels
	return pixels
}

func alphaOf(c color.Color) float64 {
	_, _, _, alpha := c.RGBA()
	return float64(alpha) / 0xffff
}

func (a *archive) decodePicture(name string) image.Image {
	if a.files[name] == nil {
		return nil
	}
	header, err := a.files[name].Open()
	if err != nil {
		return nil
	}
	defer header.Close()
	if size, _, err := image.DecodeConfig(header); err != nil || int64(size.Width)*int64(size.Height) > maxPixels {
		return nil
	}
	whole, err := a.files[name].Open()
	if err != nil {
		return nil
	}
	defer whole.Close()
	picture, _, err := image.Decode(whole)
	if err != nil {
		return nil
	}
	return picture
}
