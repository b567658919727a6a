package view

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/style"
	"baleen/pkg/extract/internal/text"
)

// applyHiding updates s for an element whose ancestors can still show something.
func (w *walker) applyHiding(e *element, s *scope, parent *style.State) {
	s.subtreeHidden = w.neverShown(e)
	if s.subtreeHidden != "" {
		s.hidden = s.subtreeHidden
		return
	}
	if e.DataAtom == atom.Details && !markup.HasAttr(e.Node, "open") { // The reader can open it.
		e.Attr = append(e.Attr, html.Attribute{Key: "open"})
	}
	s.sheet.Compute(e.Node, &s.css)
	var marker sectext.Marker
	switch {
	case e.hidden:
		marker = sectext.HiddenAttribute
	case e.hints&screenReaderOnly != 0:
		marker = sectext.Offscreen
	case e.ariaHidden && !s.formula && e.hints&typeset == 0 && !w.staysInView(e, s):
		marker = sectext.AriaHidden
	}
	concealed := marker != "" || s.css.Hidden() != ""
	e.panel = w.controls.claim(e, &s.css, concealed && isBlock(e.Node))
	if concealed && (e.panel != nil || w.shownByScript(e)) {
		marker = ""
		s.css.Reveal()
	}
	if marker != "" {
		s.hidden, s.subtreeHidden = marker, marker
		return
	}
	if s.css.Hidden() != "" && parent.Hidden() == "" && e.FirstChild != nil {
		w.revealByStyle(e, s, parent)
	}
	s.applyCSS()
}

// staysInView picks out the page behind an open dialog, which sets aria-hidden on it.
func (w *walker) staysInView(e *element, s *scope) bool {
	return w.holdsLandmark(e.Node) || w.opts.RevealAria && isBlock(e.Node) && !e.isPopup() && !s.css.Fixed()
}

// applyCSS sets the markers from the style.
func (s *scope) applyCSS() {
	s.hidden = cssMarker(s.css.Hidden())
	if s.css.HidesSubtree() {
		s.subtreeHidden = s.hidden
	}
}

func cssMarker(kind style.Kind) sectext.Marker {
	switch kind {
	case "":
		return ""
	case style.ZeroSize:
		return sectext.ZeroSize
	case style.Offscreen:
		return sectext.Offscreen
	default:
		return sectext.CSS
	}
}

// neverShown returns the marker of an element whose content no style or control brings into view.
func (w *walker) neverShown(e *element) sectext.Marker {
	switch e.DataAtom {
	case atom.Head, atom.Datalist, atom.Rp, atom.Noembed, atom.Noframes:
		return sectext.Unparsed
	case atom.Title:
		return sectext.Title
	case atom.Style:
		return sectext.Style
	case atom.Template:
		return sectext.Template
	case atom.Svg, atom.Canvas, atom.Object, atom.Applet, atom.Audio, atom.Video, atom.Meter, atom.Progress:
		return sectext.Embedded
	case atom.Iframe, atom.Frame:
		return sectext.Frame
	case atom.Noscript:
		if !w.opts.Noscript {
			return sectext.Noscript
		}
	case atom.Script:
		if e.FirstChild == nil || !w.usesMathJax() {
			return sectext.Script
		}
	case atom.Dialog:
		if !markup.HasAttr(e.Node, "open") {
			return sectext.Dialog
		}
	default:
	}
	if e.Namespace == "math" && !isShownMathML(e.Node) {
		return sectext.Embedded
	}
	return ""
}

func (w *walker) usesMathJax() bool {
	if w.mathJax == nil {
		w.mathJax = new(slices.ContainsFunc(w.page.Scripts, func(script string) bool {
			return text.ContainsAny(script, "MathJax", "mathjax")
		}))
	}
	return *w.mathJax
}
