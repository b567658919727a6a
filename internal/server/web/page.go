package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/scanner/detector"
	"baleen/internal/server/markdownhtml"
)

// maxFormatted is the size above which a page is shown only as Markdown, since a parser's time can grow faster
// than its input.
const maxFormatted = 512 << 10

// finding is a kind of injection that the scan reports.
type finding struct{ ID, Name, Description string }

func bundledFindings() map[string]finding {
	known := map[string]finding{}
	if rules, err := detector.BundledRules(); err == nil { // else findings show by their ids alone
		for _, rule := range rules {
			known[rule.ID] = finding{rule.ID, rule.Name, rule.Description}
		}
	}
	return known
}

type pageView struct {
	Run      *run.Info
	Page     *ops.Page
	Findings []finding
	Body     template.HTML
	// Formatted says that the body is not the Markdown as it is stored.
	Formatted, TooLarge bool
	// The links to the two layouts keep a passage marked.
	FormattedLink, SourceLink string
}

func (s *Site) page(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Status(r.Context(), r.PathValue("id"), 0)
	if err != nil {
		return err
	}
	id, err := run.ParsePageID(r.PathValue("pageId"))
	if err != nil {
		return apierr.Errorf(apierr.NotFound, "there is no such page")
	}
	page, err := s.ops.Page(r.Context(), info.ID, id)
	if err != nil {
		return err
	}
	view := pageView{Run: &info, Page: &page, TooLarge: len(page.Markdown) > maxFormatted}
	view.Formatted = !view.TooLarge && !r.URL.Query().Has("source")
	passage := passageOf(r.URL.Query(), page.Markdown)
	if view.Formatted {
		view.Body = template.HTML(markdownhtml.ForReader(page.Markdown, passage))
	} else {
		view.Body = template.HTML(markdownhtml.Source(page.Markdown, passage))
	}
	view.FormattedLink, view.SourceLink = "?", "?source"
	if passage.End > 0 {
		view.FormattedLink += passageQuery(passage)
		view.SourceLink += "&" + passageQuery(passage)
	}
	for _, id := range page.FindingIDs {
		named := finding{ID: id}
		if strings.Contains(page.ScannerVersion, "-baleen.") { // another scanner means other things by the same ids
			named = cmp.Or(s.findings()[id], named)
		}
		view.Findings = append(view.Findings, named)
	}
	return s.render(w, r, http.StatusOK, "page", frame{Title: cmp.Or(page.Title, bare(page.URL)), View: view})
}

func passageQuery(p markdownhtml.Passage) string {
	return fmt.Sprintf("start=%d&end=%d#passage", p.Start, p.End)
}

// passageOf returns the passage that a search's link names, or none if the Markdown has no such stretch.
func passageOf(query url.Values, markdown string) markdownhtml.Passage {
	start, _ := strconv.Atoi(query.Get("start"))
	end, _ := strconv.Atoi(query.Get("end"))
	if start < 0 || start >= end || end > len(markdown) || !utf8.ValidString(markdown[start:end]) {
		return markdownhtml.Passage{}
	}
	return markdownhtml.Passage{Start: start, End: end}
}
