package view

import (
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/markup"
)

// placeStreamedSegments does what React's runtime does: it moves each hidden segment "S:n" to its
// placeholder, which is "B:n" with a fallback after it or "P:n" without.
func placeStreamedSegments(page *markup.Page) {
	if !page.Streamed {
		return
	}
	doc := goquery.NewDocumentFromNode(page.Root)
	placeholders := map[string]*html.Node{}
	for _, n := range doc.Find("template").Nodes {
		placeholders[markup.Attr(n, "id")] = n
	}
	for _, segment := range doc.Find(`[id*="S:"]:not(template)`).Nodes {
		for _, kind := range []string{"B:", "P:"} {
			id := strings.Replace(markup.Attr(segment, "id"), "S:", kind, 1)
			place(segment, placeholders[id], kind == "B:")
			delete(placeholders, id)
		}
	}
}

func place(segment, placeholder *html.Node, hasFallback bool) {
	if placeholder == nil {
		return
	}
	for n, depth := placeholder, 0; n != nil; n, depth = n.Parent, depth+1 {
		if n == segment || depth > maxDepth {
			return
		}
	}
	// The fallback moves into the placeholder, where it is still scanned.
	for nested := 0; hasFallback && placeholder.NextSibling != nil; {
		n := placeholder.NextSibling
		if n == segment {
			break
		}
		if n.Type == html.CommentNode && n.Data == "/$" {
			nested--
			if nested < 0 {
				break
			}
		} else if n.Type == html.CommentNode && n.Data != "" {
			nested++
		}
		n.Parent.RemoveChild(n)
		placeholder.AppendChild(n)
	}
	for segment.FirstChild != nil {
		n := segment.FirstChild
		segment.RemoveChild(n)
		placeholder.Parent.InsertBefore(n, placeholder)
	}
}
