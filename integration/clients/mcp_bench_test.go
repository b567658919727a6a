package clients_test

import (
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"baleen/internal/testkit/binaries"
)

// BenchmarkWebOpen measures what a warm web_open of a 100 kB page adds to a plain GET of it. The page comes back whole.
// The crawl is of another host's 30 kB pages, as fast as the machine can go.
func BenchmarkWebOpen(b *testing.B) {
	for _, transport := range []string{"stdio", "http"} {
		b.Run(transport, func(b *testing.B) {
			page, crawled := mcpSite(b)+"/long", strings.Replace(mcpSite(b), "127.0.0.1", "localhost", 1)+"/large/"
			call := connectMCP(b, transport)
			measure := func(b *testing.B) {
				var opens, fetches []time.Duration
				for b.Loop() {
					opens = append(opens, timed(func() { call("web_open", map[string]any{"url": page, "maxTokens": 100_000}) }))
					fetches = append(fetches, timed(func() { plainGet(b, page) }))
				}
				b.ReportMetric(percentile(opens, 50)-percentile(fetches, 50), "added-ms-p50")
				b.ReportMetric(percentile(opens, 95)-percentile(fetches, 50), "added-ms-p95")
			}
			call("web_open", map[string]any{"url": page})
			b.Run("idle", measure)

			started := call("web_crawl", map[string]any{"url": crawled, "maxPages": 40_000, "waitSeconds": 2})
			b.Run("crawling", measure)
			id := strings.Fields(started)[1]
			status := call("web_status", map[string]any{"runId": id, "limit": 1})
			if !strings.Contains(status, "status: RUNNING") {
				b.Fatalf("the crawl did not last:\n%s", status)
			}
			b.Log(strings.Split(status, "\n")[2])
		})
	}
}

func connectMCP(b *testing.B, transport string) (call func(tool string, arguments map[string]any) string) {
	const localhost = "BALEEN_ALLOW_CIDRS=127.0.0.1/32,::1/128"
	var way sdk.Transport
	if transport == "http" {
		way = &sdk.StreamableClientTransport{Endpoint: startServer(b, localhost, "BALEEN_RATE_LIMIT=0") + "/mcp"}
	} else {
		command := exec.Command(binaries.Path(b, "baleen"), "mcp", "--out", b.TempDir())
		command.Env = append(crawlSettings(), localhost)
		way = &sdk.CommandTransport{Command: command}
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "benchmark"}, nil).Connect(b.Context(), way, nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = session.Close() })
	return func(tool string, arguments map[string]any) string {
		result, err := session.CallTool(b.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			panic(err)
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if result.IsError {
			panic(text)
		}
		return text
	}
}

func plainGet(b *testing.B, url string) {
	response, err := http.Get(url)
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

// percentile is in milliseconds.
func percentile(times []time.Duration, p int) float64 {
	return slices.Sorted(slices.Values(times))[len(times)*p/100].Seconds() * 1000
}
