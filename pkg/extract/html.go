package extract

import (
	"cmp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/content"
	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/reason"
)

// html returns the Markdown of an HTML page.
func (x *extractor) html(source string) ([]byte, error) {
	page, shown, err := x.buildBestView(source)
	if err != nil {
		return nil, err
	}
	x.classify(page)
	if len(x.opts.Select)+len(x.opts.Drop) > 0 { // Selectors come last, so that the whole page is classified.
		x.restart()
		if _, err := x.build(source, shown, true); err != nil {
			return nil, err
		}
	}
	if x.opts.FullPage || len(x.opts.Select) > 0 {
		content.KeepAll(&x.view)
	} else {
		x.chooser.KeepMain(&x.view, x.opts.Model)
		x.keepAPIReference()
	}
	return x.render()
}

// buildBestView builds the view of a page. When that has no content, it tries what a reader would get to
// see after all: the wrapper that a script reveals, or else the version for browsers without scripts.
// Before those it tries the boxes that only aria-hidden hides, since they are on the screen.
func (x *extractor) buildBestView(source string) (page *markup.Page, shown view.Options, err error) {
	page, err = x.build(source, shown, false)
	if err != nil {
		return nil, shown, err
	}
	// A page with only a logo and some links must gain a real article to count as having had none.
	const article = 1000
	bare := x.isBare()
	prose, titled := x.prose()
	var tries []view.Options
	if aria := x.view.AriaHiddenBytes; bare && aria > 0 || prose < article/8 && aria > article/3 {
		tries = append(tries, view.Options{RevealAria: true})
	}
	lacksContent := bare || !titled && prose <= article/3
	if lacksContent && page.CanChange() && (bare && x.view.HiddenUntilScript || x.view.HiddenBytes > article) {
		tries = append(tries, view.Options{RevealWrapper: true})
	}
	if bare && page.NoscriptBytes > 0 || lacksContent && page.NoscriptBytes > article {
		tries = append(tries, view.Options{Noscript: true})
	}
	if len(tries) == 0 {
		return page, shown, nil
	}
	for _, shown = range append(tries, view.Options{}) {
		x.restart()
		page, err = x.build(source, shown, false)
		shownProse, _ := x.prose()
		gain := shownProse - prose
		if err != nil || bare && !x.isBare() || gain > article || shown.RevealAria && gain > article/3 {
			break
		}
	}
	return page, shown, err
}

// build parses source and fills the view.
func (x *extractor) build(source string, opts view.Options, withSelectors bool) (*markup.Page, error) {
	page, err := x.parser.Parse(source, markup.Options{
		XHTML: x.page.MediaType == "application/xhtml+xml", Noscript: opts.Noscript, MaxNodes: x.opts.MaxNodes,
	}, &x.sec)
	if err != nil {
		return nil, err
	}
	x.links.setBase(page.Base)
	opts.Images, opts.MaxNodes = x.opts.Images, x.opts.MaxNodes
	if withSelectors {
		opts.Selected, opts.Dropped = matching(page.Root, x.opts.Select), matching(page.Root, x.opts.Drop)
	}
	if err := x.readStyles(page); err != nil {
		return nil, err
	}
	if err := x.view.Build(page, &x.sheet, opts, &x.links, &x.sec); err != nil {
		return nil, err
	}
	for _, href := range page.InnerLinks {
		x.links.Add(href)
	}
	return page, cmp.Or(x.sheetErr, x.links.err()) // A shadow root's sheets are loaded during the walk.
}

// matching returns the elements that any selector matches, or nil if there is no selector.
func matching(root *html.Node, selectors []string) map[*html.Node]bool {
	if len(selectors) == 0 {
		return nil
	}
	matches := map[*html.Node]bool{}
	for _, selector := range selectors {
		for _, n := range goquery.NewDocumentFromNode(root).Find(selector).Nodes {
			matches[n] = true
		}
	}
	return matches
}

// render writes the kept blocks, and gives the scanner the raw form of all that is not in the result.
func (x *extractor) render() ([]byte, error) {
	v := &x.view
	x.renderer.TextLinks = x.opts.TextLinks
	body, err := x.renderer.Render(v, x.opts.MaxSecurityText)
	if err != nil {
		return nil, err
	}
	x.doc.unwrittenLinks = x.renderer.Unwritten
	for i := range v.Blocks {
		if b := &v.Blocks[i]; !b.Verbatim {
			x.sec.Lines(sectext.Unrendered, v.BlockText(b))
		}
	}
	if x.doc.Title == "" {
		x.doc.Title = x.title()
	}
	if v.HasHiddenText {
		x.warn(WarnHiddenText)
	}
	if len(body) == 0 && len(x.opts.Select) > 0 {
		x.warn(WarnNoSelection)
	}
	if len(body) == 0 && x.doc.Unusable == "" {
		x.doc.Unusable = reason.EmptyContent
	}
	return body, nil
}

// title returns the page's title, or else its first heading.
func (x *extractor) title() string {
	v := &x.view
	if title := NormalizeTitle(v.Title); title != "" {
		if title != strings.TrimSpace(v.Title) {
			x.sec.Lines(sectext.Title, v.Title)
		}
		return title
	}
	for i := range v.Blocks {
		if b := &v.Blocks[i]; b.Keep && v.Boxes[b.Box].Kind == view.Heading {
			return NormalizeTitle(v.BlockText(b))
		}
	}
	return ""
}
