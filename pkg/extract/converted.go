package extract

import (
	"baleen/pkg/extract/internal/content"
	"baleen/pkg/extract/internal/view"
)

// TypeConverted is the Page.MediaType of HTML in UTF-8 that a converter made of another format.
const TypeConverted = "text/x-converted-html"

// whole returns the Markdown of HTML that is all content. Nothing that it hides is revealed, and it is never taken
// for a notice or a redirect.
func (x *extractor) whole(source string) ([]byte, error) {
	if _, err := x.build(source, view.Options{}, true); err != nil {
		return nil, err
	}
	content.KeepAll(&x.view)
	return x.render()
}
