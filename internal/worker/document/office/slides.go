package office

import (
	"cmp"
	"fmt"
	"slices"
)

// slide is a slide with the layout and the master that it inherits from.
type slide struct {
	drawing
	presentation, root, layout, master *node
}

func readSlides(f *file, presentation *node, out *flow) {
	ids := slices.Collect(presentation.child("p:sldIdLst").each("p:sldId"))
	f.checkPages(len(ids))
	for i, id := range ids {
		root := f.required(id.target("r:id"))
		if f.err != nil {
			return
		}
		if root.flag("show", true) {
			newSlide(f, presentation, root).write(i+1, out)
		}
	}
}

func newSlide(f *file, presentation, root *node) *slide {
	s := &slide{presentation: presentation, root: root, layout: root.related("slideLayout")}
	s.master = s.layout.related("slideMaster")
	s.file, s.theme = f, s.master.related("theme")
	s.mapping = cmp.Or(inherited{root, s.layout}.child("p:clrMapOvr", "a:overrideClrMapping"), s.master.child("p:clrMap"))

	const usualWidth, usualHeight = 9_144_000, 6_858_000
	size := presentation.child("p:sldSz")
	whole := box(0, 0, size.number("cx", usualWidth)/emus, size.number("cy", usualHeight)/emus)
	s.toUnit, s.ground = new(whole.inverse()), white
	background := inherited{root, s.layout, s.master}.child("p:cSld", "p:bg")
	s.paint(whole, s.fillIn(background.child("p:bgPr")), nil)
	s.paint(whole, s.themeFill(background.child("p:bgRef")), nil)

	if root.flag("showMasterSp", true) {
		if s.layout.flag("showMasterSp", true) {
			s.placeDecoration(s.master)
		}
		s.placeDecoration(s.layout)
	}
	s.shapes = nil // The text of a template is the same on every slide.
	s.placeholders = s.inheritance
	s.place(shapesOf(root), identity, nil)
	return s
}

func shapesOf(root *node) []*node { return root.child("p:cSld", "p:spTree").all() }

func (s *slide) placeDecoration(template *node) {
	isPlaceholder := func(n *node) bool { return n.placeholder() != nil }
	s.place(slices.DeleteFunc(slices.Clone(shapesOf(template)), isPlaceholder), identity, nil)
}

// roleOf returns the type of the master's placeholder that a placeholder inherits from, or "" for another shape.
func roleOf(n *node) string {
	switch kind := n.placeholder().attr("type"); {
	case n.placeholder() == nil:
		return ""
	case kind == "title", kind == "ctrTitle":
		return "title"
	case kind == "dt", kind == "ftr", kind == "hdr", kind == "sldNum":
		return kind
	}
	return "body"
}

func (s *slide) inheritance(n *node) (shapes, textStyles inherited) {
	role := roleOf(n)
	defaults := s.presentation.child("p:defaultTextStyle")
	if role == "" {
		return nil, inherited{defaults}
	}
	first := func(template *node, match func(*node) bool) *node {
		return template.child("p:cSld", "p:spTree").at(slices.IndexFunc(shapesOf(template), match))
	}
	sameRole := func(other *node) bool { return roleOf(other) == role }
	sameIndex := func(other *node) bool {
		return sameRole(other) && other.placeholder().integer("idx", 0) == n.placeholder().integer("idx", 0)
	}
	return inherited{cmp.Or(first(s.layout, sameIndex), first(s.layout, sameRole)), first(s.master, sameRole)},
		inherited{s.master.child("p:txStyles", "p:"+role+"Style"), defaults}
}

// write adds the slide under its title, or else its number. Footers are left out.
func (s *slide) write(number int, out *flow) {
	title := &line{}
	var body flow
	for _, each := range s.shapes {
		switch role := roleOf(each.node); {
		case role == "title" && title.isBlank():
			title = s.textOf(each).oneLine()
		case role == "", role == "body", role == "title":
			s.drawing.write(each, &body)
			body.closeBelow(-1)
		}
	}
	content := body.html()
	if title.isBlank() && content != "" {
		title.add(fmt.Sprint("Slide ", number), look{})
	}
	out.heading(2, title)
	out.block(content)
}
