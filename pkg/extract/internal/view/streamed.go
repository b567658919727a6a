package view

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
)

// placeStreamedSegments does what React's inline scripts do: it moves each hidden segment to the
// placeholder that a script pairs it with, and removes the fallback that stood there.
func placeStreamedSegments(page *markup.Page) {
	var byID map[string]*html.Node
	for _, script := range page.Scripts {
		if !strings.HasSuffix(strings.TrimSuffix(script, ";"), `")`) {
			continue
		}
		call := script[max(strings.LastIndex(script, "$R"), 0):]
		parts := strings.SplitN(call, `"`, 5)
		if len(parts) < 5 || parts[0] != "$RC(" && parts[0] != "$RS(" {
			continue
		}
		if byID == nil {
			byID = map[string]*html.Node{}
			for n := range descendants(page.Root) {
				if id := markup.Attr(n, "id"); strings.Contains(id, ":") {
					byID[id] = n
				}
			}
		}
		placeholder, segment := parts[1], parts[3]
		if parts[0] == "$RS(" {
			placeholder, segment = segment, placeholder
		}
		place(byID[segment], byID[placeholder], parts[0] == "$RC(")
		delete(byID, placeholder)
		delete(byID, segment)
	}
}

func place(segment, placeholder *html.Node, hasFallback bool) {
	if segment == nil || placeholder == nil || placeholder.DataAtom != atom.Template {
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
			if nested--; nested < 0 {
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
