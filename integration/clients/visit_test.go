package clients_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

const adminToken, reviewerToken = "admin-token-of-the-benchmark", "reviewer-token-of-the-benchmark"

var (
	failure  = regexp.MustCompile(`"isError":true|"error":|"found":false|status(":"|: )(RUNNING|FAILED)|"failed":[1-9]`)
	nextPart = regexp.MustCompile(`"next":"http://[^/]+(/v2/[^"]+)"`)
)

// visit sends requests about one site to a frontier.
type visit struct {
	frontier string
	values   map[string]string
}

// ask sends requests in turn, and returns the last reply. Each is "METHOD PATH BODY", or an MCP tool and its arguments.
// $NEW stands for the run in the reply before, and other names for their values.
func (v visit) ask(b *testing.B, requests ...string) (reply []byte) {
	for _, request := range requests {
		reply = v.send(b, os.Expand(request, func(name string) string {
			if name == "NEW" {
				return member(b, reply, "runId")
			}
			return v.value(b, name)
		}))
	}
	return reply
}

// value crawls or reviews the site when a request first needs that, so that each can be run alone.
func (v visit) value(b *testing.B, name string) string {
	if v.values[name] == "" {
		switch name {
		case "RUN":
			v.values[name] = member(b, v.ask(b, crawlRequest, awaitNew), "runId")
		case "PAGE":
			v.values[name] = member(b, v.ask(b, "GET /v1/page?runId=$RUN&url=$SITE/0"), "id")
		case "PASSAGE":
			v.values[name] = member(b, v.ask(b, "POST /v1/runs/$RUN/review {}"), "passageId")
		}
	}
	return v.values[name]
}

func member(b *testing.B, reply []byte, name string) string {
	found := regexp.MustCompile(`"` + name + `":"([^"]+)"`).FindSubmatch(reply)
	if found == nil {
		b.Fatalf("no %s in %.300s", name, reply)
	}
	return string(found[1])
}

// send follows a reply of Firecrawl's to its last part.
func (v visit) send(b *testing.B, line string) []byte {
	method, rest, _ := strings.Cut(line, " ")
	path, body, _ := strings.Cut(rest, " ")
	if strings.HasPrefix(method, "web_") {
		body = fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`,
			method, rest)
		method, path = http.MethodPost, "/mcp"
	}
	token := adminToken
	if strings.Contains(path, "/review") || strings.Contains(path, "/exceptions") {
		token = reviewerToken
	}
	request, _ := http.NewRequestWithContext(b.Context(), method, v.frontier+path, strings.NewReader(body))
	request.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"},
		"Accept": {"application/json, text/event-stream"},
	}
	if !strings.HasPrefix(body, "{") {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	// A reply's own fields stand before or after its text, and searching all of that would take longer than sending it.
	const margin = 1000
	ends := string(reply[:min(len(reply), margin)]) + string(reply[max(len(reply)-margin, 0):])
	failed := response.StatusCode >= 300 || response.StatusCode != http.StatusAccepted && failure.MatchString(ends)
	if err != nil || failed {
		b.Fatalf("%s: %s, %v: %s", line, response.Status, err, ends)
	}
	if next := nextPart.FindStringSubmatch(ends); next != nil {
		return v.send(b, "GET "+next[1])
	}
	return reply
}
