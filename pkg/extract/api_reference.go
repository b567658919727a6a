package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/markup"
)

// keepAPIReference keeps all that Swagger UI has written, and all that Redoc has but its menu. Their rows of short
// labels look like a site's frame.
func (x *extractor) keepAPIReference() {
	if x.page.Rendered == nil {
		return
	}
	v := &x.view
	for i := 0; i < len(v.Boxes); i++ {
		box := &v.Boxes[i]
		if box.Node == nil || !slices.Contains([]string{"swagger-ui", "api-content"}, lastClass(box.Node)) {
			continue
		}
		for b := box.FirstBlock; b < box.EndBlock; b++ {
			v.Blocks[b].Keep = true
		}
		i = max(i, int(box.End)-1)
	}
}

func lastClass(n *html.Node) string {
	classes := markup.Attr(n, "class")
	return classes[strings.LastIndexByte(classes, ' ')+1:]
}
