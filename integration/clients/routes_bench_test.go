package clients_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/s3test"
)

// BenchmarkRoutes times a fleet's HTTP routes on a site, on one with ten times the pages, and on one
// with pages ten times the size.
func BenchmarkRoutes(b *testing.B) {
	for _, store := range []string{"folder", "s3"} {
		b.Run(store, func(b *testing.B) {
			cfg := fleet.Config{Env: []string{"BALEEN_RATE_LIMIT=0", "BALEEN_HOST_CONCURRENCY=16", "BALEEN_LOG_LEVEL=warn"}}
			if store == "s3" {
				cfg.S3 = new(s3test.Start(b))
			}
			frontier := fleet.Start(b, cfg).Frontiers[0].URL
			for _, size := range [][2]int{{300, 30}, {3000, 30}, {300, 300}} {
				b.Run(fmt.Sprintf("%dx%dkB", size[0], size[1]), func(b *testing.B) { timeRoutes(b, frontier, size[0], size[1]) })
			}
		})
	}
}

func timeRoutes(b *testing.B, frontier string, pages, kB int) {
	site := proseSite(b, pages, kB)
	page := fmt.Sprintf(`{"url": %q}`, site+"/1")
	var id string
	for _, route := range []struct {
		name string
		use  func(b *testing.B)
	}{
		{"crawl", func(b *testing.B) {
			id = ask(b, frontier+"/v1/runs", fmt.Sprintf(`{"url": %q}`, site)).RunID
			if status := ask(b, frontier+"/v1/runs/"+id+"?wait=50s", "").Status; status != "COMPLETE" {
				b.Fatal(status)
			}
		}},
		{"records", func(b *testing.B) {
			for reply, cursor := (routeReply{Next: "first"}), ""; reply.Next != ""; cursor = reply.Next {
				reply = ask(b, frontier+"/v1/runs/"+id+"/pages?limit=1000&cursor="+cursor, "")
			}
		}},
		{"verify", func(b *testing.B) { ask(b, frontier+"/v1/runs/"+id+"/verify", "") }},
		{"firecrawl-documents", func(b *testing.B) {
			for next := frontier + "/v2/crawl/" + id; next != ""; {
				next = ask(b, next, "").Next
			}
		}},
		{"open", func(b *testing.B) { ask(b, frontier+"/v1/open", page) }},
		{"firecrawl-scrape", func(b *testing.B) { ask(b, frontier+"/v2/scrape", page) }},
	} {
		b.Run(route.name, func(b *testing.B) {
			for b.Loop() {
				route.use(b)
			}
		})
	}
}

// proseSite has an index that links to each of its pages.
func proseSite(b *testing.B, pages, kB int) string {
	const sentence = "Whales strain krill from the sea, and dive when the swarm sinks. "
	prose := strings.Repeat("<p>"+strings.Repeat(sentence, 1000/len(sentence)), kB)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch {
		case strings.Contains(r.URL.Path, "."):
			http.NotFound(w, r)
		case r.URL.Path == "/":
			for i := range pages {
				fmt.Fprintf(w, `<li><a href="/%d">Page %[1]d</a>`, i)
			}
		default:
			fmt.Fprintf(w, "<main><h1>Page %q</h1>%s", strings.TrimPrefix(r.URL.Path, "/"), prose)
		}
	}))
	b.Cleanup(server.Close)
	return server.URL
}

type routeReply struct{ RunID, Status, Next string }

// ask posts the body, or gets the address if there is none.
func ask(b *testing.B, address, body string) (reply routeReply) {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, _ := http.NewRequestWithContext(b.Context(), method, address, strings.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 || json.Unmarshal(data, &reply) != nil {
		b.Fatalf("%s: %s, %v: %.300s", address, response.Status, err, data)
	}
	return reply
}
