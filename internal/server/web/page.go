package web

import (
	"cmp"
	"html/template"
	"net/http"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/scanner/detector"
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
	// Formatted is empty when the Markdown is shown as it is.
	Formatted template.HTML
	CanFormat bool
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
	view := pageView{Run: &info, Page: &page, CanFormat: len(page.Markdown) <= maxFormatted}
	if view.CanFormat && !r.URL.Query().Has("source") {
		view.Formatted = format(page.Markdown)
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
