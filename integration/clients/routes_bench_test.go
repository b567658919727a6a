package clients_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/madeup"
	"baleen/internal/testkit/s3test"
)

// route is one use of a feature through one interface. See visit.ask for its requests.
type route struct {
	feature, way string
	requests     []string
}

const (
	awaitNew     = "GET /v1/runs/$NEW?wait=50s"
	crawlRequest = `POST /v1/runs {"url": "$SITE"}`
)

func pageRoutes() []route {
	return append(fileRoutes(""), []route{
		{"crawl", "mcp", []string{`web_crawl {"url": "$SITE", "maxPages": 10000, "waitSeconds": 50}`}},
		{"list", "v1", []string{"GET /v1/runs/$RUN/pages?limit=50"}},
		{"list", "mcp", []string{`web_status {"runId": "$RUN"}`}},
		{"list", "web", []string{"GET /runs/$RUN"}},
		{"read", "v1", []string{"GET /v1/runs/$RUN/pages/$PAGE"}},
		{"read", "mcp", []string{`web_read {"runId": "$RUN", "pageId": "$PAGE", "maxTokens": 100000}`}},
		{"read", "web", []string{"GET /runs/$RUN/pages/$PAGE"}},
		{"find", "v1", []string{"GET /v1/runs/$RUN/find?q=$QUERY"}},
		{"find", "mcp", []string{`web_find {"runId": "$RUN", "query": "$QUERY", "limit": 10}`}},
		{"find", "web", []string{"GET /runs/$RUN/search?q=$QUERY"}},
		{"cite", "v1", []string{`POST /v1/cite {"runId": "$RUN", "url": "$SITE/0", "quote": "$QUOTE"}`}},
		{"cite", "mcp", []string{`web_cite {"runId": "$RUN", "url": "$SITE/0", "quote": "$QUOTE"}`}},
		{"verify", "v1", []string{"GET /v1/runs/$RUN/verify"}},
		{"export-chunks", "v1", []string{"GET /v1/runs/$RUN/export"}},
		{"export-pages", "v1", []string{"GET /v1/runs/$RUN/export?format=pages"}},
		{"export-pages", "firecrawl", []string{"GET /v2/crawl/$RUN"}},
		{"refresh", "v1", []string{
			`PUT /v1/collections/$NAME {"url": "$SITE"}`, "POST /v1/collections/$NAME/refresh", awaitNew,
		}},
		{"collections", "v1", []string{"GET /v1/collections"}},
		{"collections", "mcp", []string{"web_list {}"}},
		{"collections", "web", []string{"GET /"}},
	}...)
}

func fileRoutes(suffix string) []route {
	return []route{
		{"crawl" + suffix, "v1", []string{crawlRequest, awaitNew}},
		{"open" + suffix, "v1", []string{`POST /v1/open {"url": "$SITE/0"}`}},
		{"open" + suffix, "firecrawl", []string{`POST /v2/scrape {"url": "$SITE/0"}`}},
		{"open" + suffix, "mcp", []string{`web_open {"url": "$SITE/0", "maxTokens": 100000}`}},
	}
}

func reviewRoutes() []route {
	return []route{
		{"review", "v1", []string{"POST /v1/runs/$RUN/review {}"}},
		{"review", "web", []string{"POST /runs/$RUN/review"}},
		{"allow", "v1", []string{
			`POST /v1/runs/$RUN/exceptions {"passageId": "$PASSAGE"}`, "DELETE /v1/exceptions/$PASSAGE",
		}},
		{"allow", "web", []string{"POST /runs/$RUN/exceptions passage=$PASSAGE", "POST /exceptions/$PASSAGE/revoke"}},
	}
}

// BenchmarkRoutes times each feature through each interface of a warm fleet, on a small site, on one with ten times the
// files, and on one with files ten times the size. It ends with a Markdown table for each store.
func BenchmarkRoutes(b *testing.B) {
	for _, store := range []string{"folder", "s3"} {
		b.Run(store, func(b *testing.B) {
			cfg := fleet.Config{Env: []string{
				"BALEEN_RATE_LIMIT=0", "BALEEN_HOST_CONCURRENCY=16", "BALEEN_LOG_LEVEL=warn", "PATH=" + os.Getenv("PATH"),
				"BALEEN_API_TOKEN=" + adminToken, "BALEEN_REVIEWER_TOKEN=" + reviewerToken, "HOME=" + b.TempDir(),
			}}
			kinds := []madeup.Kind{madeup.Pages, madeup.Flagged}
			if store == "s3" {
				cfg.S3 = new(s3test.Start(b))
			} else {
				kinds = append(kinds, madeup.Scripted, madeup.PDF, madeup.DOCX, madeup.PPTX, madeup.XLSX)
			}
			frontier, times := fleet.Start(b, cfg).Frontiers[0].URL, &timeTable{cells: map[[2]string][]string{}}
			for _, kind := range kinds {
				for _, size := range madeup.Sizes() {
					b.Run(kind.Name+"/"+size.Name, func(b *testing.B) { timeRoutes(b, frontier, kind, size, times) })
				}
			}
			times.print()
		})
	}
}

func timeRoutes(b *testing.B, frontier string, kind madeup.Kind, size madeup.Size, times *timeTable) {
	site := kind.Serve(size)
	defer site.Close()
	v := visit{frontier, map[string]string{
		"SITE": site.URL, "NAME": size.Name, "QUERY": strings.ReplaceAll(madeup.Query(), " ", "+"), "QUOTE": madeup.Quote,
	}}
	routes := fileRoutes("-" + kind.Name)
	switch kind.Name {
	case madeup.Pages.Name:
		routes = pageRoutes()
	case madeup.Flagged.Name:
		routes = reviewRoutes()
	}
	for _, r := range routes {
		b.Run(r.feature+"/"+r.way, func(b *testing.B) {
			v.ask(b, r.requests...)
			for b.Loop() {
				v.ask(b, r.requests...)
			}
			times.add(r, b.Elapsed().Seconds()*1000/float64(b.N))
		})
	}
}

// timeTable has a row for each feature and a column for each interface. A cell has the milliseconds at each size.
type timeTable struct {
	features []string
	cells    map[[2]string][]string
}

func (t *timeTable) add(r route, milliseconds float64) {
	if !slices.Contains(t.features, r.feature) {
		t.features = append(t.features, r.feature)
	}
	cell := [2]string{r.feature, r.way}
	t.cells[cell] = append(t.cells[cell], fmt.Sprintf("%.0f", milliseconds))
}

func (t *timeTable) print() {
	fmt.Println("| | `/v1` | Firecrawl | MCP | Web page |\n|---|---|---|---|---|")
	for _, feature := range t.features {
		row := []string{feature}
		for _, way := range []string{"v1", "firecrawl", "mcp", "web"} {
			row = append(row, strings.Join(t.cells[[2]string{feature, way}], " / "))
		}
		fmt.Println("|", strings.Join(row, " | "), "|")
	}
}
