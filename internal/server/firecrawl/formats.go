package firecrawl

import (
	"regexp"
	"slices"
	"strings"

	"baleen/internal/run"
)

// formats are the parts of a document that were asked for.
type formats struct {
	markdown, links, images, html bool
	// changes asks for changeTracking, and diff for its git-diff mode.
	changes, diff bool
	// tag is the hash of the tag that keeps one caller's changes apart from another's, or empty.
	tag string
}

var tagWord = regexp.MustCompile(`^tag[0-9a-f]{16}$`)

// readFormats takes each format as a name, or as an object with a type.
func readFormats(f fields) (asked formats) {
	for _, format := range take[[]any](f, "formats", "a list", nil) {
		object, isObject := format.(map[string]any)
		if isObject {
			format = object["type"]
		}
		switch name, _ := format.(string); name {
		case "markdown":
			asked.markdown = true
		case "links":
			asked.links = true
		case "images":
			asked.images = true
		case "html":
			asked.html = true
		case "changeTracking", "change_tracking": // the Python SDK's objects have the second
			asked.readChangeTracking(f, object)
		case "rawHtml":
			f.unsupported("the format rawHtml", "it holds the page's hidden text; html is made from the scanned Markdown")
		case "screenshot":
			f.unsupported("the format "+name, noBrowser)
		default:
			f.unsupported("the format "+quoted(name), "Baleen has markdown, html, links, images and changeTracking")
		}
	}
	asked.markdown = asked.markdown || !asked.links && !asked.images && !asked.html
	return asked
}

func (asked *formats) readChangeTracking(f fields, options map[string]any) {
	asked.changes = true
	modes, isList := options["modes"].([]any)
	if !isList && options["modes"] != nil {
		f.problem("changeTracking's modes must be a list")
	}
	for _, mode := range modes {
		if name, _ := mode.(string); name != "git-diff" {
			f.unsupported("changeTracking's mode "+quoted(name), "Baleen has git-diff, and no language model")
		}
		asked.diff = true
	}
	tag, isText := options["tag"].(string)
	if !isText && options["tag"] != nil {
		f.problem("changeTracking's tag must be a string")
	}
	if tag != "" {
		asked.tag = run.PageIDOf(tag).String()
	}
}

// suffix spells the formats as the end of a job's id. Markdown alone has none.
func (asked formats) suffix() (suffix string) {
	for _, word := range []struct {
		text string
		set  bool
	}{
		{"only", !asked.markdown}, {"links", asked.links}, {"images", asked.images}, {"html", asked.html},
		{"changes", asked.changes}, {"diff", asked.diff}, {"tag" + asked.tag, asked.tag != ""},
	} {
		if word.set {
			suffix += "-" + word.text
		}
	}
	return suffix
}

// splitJobID undoes suffix. Any other text is returned whole, as the id of a run that does not exist.
func splitJobID(id string) (runID string, asked formats) {
	const runWords = 3
	words := strings.Split(id, "-")
	runID = strings.Join(words[:min(len(words), runWords)], "-")
	has := func(word string) bool { return slices.Contains(words, word) }
	asked = formats{
		markdown: !has("only"), links: has("links"), images: has("images"), html: has("html"),
		changes: has("changes"), diff: has("diff"),
	}
	if last := words[len(words)-1]; tagWord.MatchString(last) {
		asked.tag = strings.TrimPrefix(last, "tag")
	}
	if runID+asked.suffix() != id {
		return id, formats{markdown: true}
	}
	return runID, asked
}
