package mcp

import (
	"crypto/rand"
	"fmt"
	"strings"
)

// reply is a tool's answer: lines of "name: value". What a site chose, even a URL or title, goes in a fence.
type reply struct {
	text   strings.Builder
	failed bool
}

// field writes a line, unless the value is empty.
func (r *reply) field(name string, value any) {
	if text := fmt.Sprint(value); text != "" {
		r.text.WriteString(name + ": " + text + "\n")
	}
}

// fence encloses what write adds. Its tag is drawn after the page was fetched, so no page can hold it.
func (r *reply) fence(write func()) {
	tag := "web-content-" + strings.ToLower(rand.Text()[:16])
	r.text.WriteString("\n<" + tag + ">\n")
	write()
	r.text.WriteString("</" + tag + ">\n")
}

// body writes Markdown after a blank line, exactly as it is, and ends the line.
func (r *reply) body(markdown string) {
	r.text.WriteString("\n")
	r.text.WriteString(markdown)
	r.text.WriteString("\n")
}
