package web

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/explain"
	"baleen/internal/run/scope"
)

// choice is an entry of a select. The first is the default.
type choice struct{ Value, Words string }

var choices = map[string][]choice{
	"scope": {
		{string(scope.Origin), "This host"}, {string(scope.Path), "This path"}, {string(scope.Domain), "This domain"},
	},
	"sitemap": {{run.SitemapInclude, "Use"}, {run.SitemapSkip, "Skip"}, {run.SitemapOnly, "Use only"}},
	"render": {
		{"", "Pages that need one"}, {string(run.RenderAlways), "Every page"}, {string(run.RenderNever), "No page"},
	},
}

// labels has the words for each option of the form, which a run's view uses too.
var labels = map[string]string{
	"maxPages": "Page limit", "depth": "Depth", "scope": "Scope", "sitemap": "Sitemaps",
	"include": "Include paths matching", "exclude": "Exclude paths matching",
	"collection": "Keep as a collection named", "every": "Refresh it every",
	"render": "Read in a browser", "waitFor": "Wait for a selector or a time",
	"fullPage": "Keep menus and footers too", "skipDocuments": "Leave out PDF and Office files",
	"ocrLayer": "Trust the text layer of scanned PDFs",
}

// form is the form that starts a crawl.
type form struct {
	values url.Values
	// mistakes has a phrase for each field that is wrong.
	mistakes map[string]string
}

// field is what a template needs to show one of a form's fields.
type field struct {
	Name, Label, Value, Placeholder, Mistake string
	Choices                                  []choice
	// Focus is set on the first field with a mistake.
	Focus bool
}

// fieldOrder has the fields that can be wrong, as they stand in the form.
var fieldOrder = []string{
	"url", "maxPages", "depth", "scope", "sitemap", "include", "exclude", "collection", "every", "render", "waitFor",
}

// Field returns the field that has a name.
func (f form) Field(name, placeholder string) field {
	first := slices.IndexFunc(fieldOrder, func(name string) bool { return f.mistakes[name] != "" })
	return field{
		Name: name, Label: labels[name], Value: f.values.Get(name), Placeholder: placeholder,
		Mistake: explain.Sentence(f.mistakes[name]), Choices: choices[name], Focus: first >= 0 && fieldOrder[first] == name,
	}
}

// HasOptions says whether any option is not at its default.
func (f form) HasOptions() bool {
	for name := range labels {
		if value := f.get(name); value != "" && (choices[name] == nil || value != choices[name][0].Value) {
			return true
		}
	}
	return false
}

func (f form) get(name string) string { return strings.TrimSpace(f.values.Get(name)) }

// note keeps a field's mistake, if there is one.
func (f form) note(name, mistake string) {
	if mistake != "" {
		f.mistakes[name] = mistake
	}
}

// readForm returns the request that a form asks for, and notes each mistake at its field.
func (s *Site) readForm(ctx context.Context, f form) run.Request {
	request := run.Request{
		URLs:    []string{f.get("url")},
		Include: f.pattern("include"),
		Exclude: f.pattern("exclude"),
		Scope:   scope.Mode(f.choice("scope")),
		Sitemap: f.choice("sitemap"),
		Depth:   f.number("depth", 0),
		PageOptions: run.PageOptions{
			FullPage: f.values.Has("fullPage"), Render: run.Render(f.choice("render")), WaitFor: f.get("waitFor"),
			DocumentOptions: run.DocumentOptions{
				SkipDocuments: f.values.Has("skipDocuments"), OCRLayer: f.values.Has("ocrLayer"),
			},
		},
	}
	if limit := f.number("maxPages", 1); limit != nil {
		request.MaxPages = *limit
	}
	if s.MaxPages > 0 && request.MaxPages > s.MaxPages {
		f.note("maxPages", "the page limit may be at most "+count(s.MaxPages)+" on this server")
	}
	f.note("url", s.urlMistake(ctx, f.get("url")))
	f.note("waitFor", waitMistake(request.PageOptions))
	switch name := strings.ToLower(f.get("collection")); {
	case name == "" && f.get("every") != "":
		f.note("collection", "a schedule needs a collection: give it a name")
	case name != "" && !collection.ValidName(name):
		f.note("collection", collection.NameRule)
	}
	f.note("every", scheduleMistake(collection.Schedule(f.get("every"))))
	return request
}

// number returns nil for a field that is empty or wrong.
func (f form) number(name string, least int) *int {
	if f.get(name) == "" {
		return nil
	}
	n, err := strconv.Atoi(f.get(name))
	if errors.Is(err, strconv.ErrRange) && n > 0 {
		f.note(name, "the "+strings.ToLower(labels[name])+" is too large")
		return nil
	}
	if err != nil || n < least {
		f.note(name, "the "+strings.ToLower(labels[name])+" must be a whole number in digits, "+count(least)+" or more")
		return nil
	}
	return &n
}

func (f form) choice(name string) string {
	value := f.get(name)
	if value != "" && !slices.ContainsFunc(choices[name], func(c choice) bool { return c.Value == value }) {
		f.note(name, labels[name]+" must be one from the list")
		return ""
	}
	return value
}

func (f form) pattern(name string) []string {
	if f.get(name) == "" {
		return nil
	}
	f.note(name, patternMistake(f.get(name)))
	return []string{f.get(name)}
}
