package browser

import (
	"net/http"
	"slices"
	"strings"
)

// droppedHeaders describe a body as it was sent, or would have the browser make connections of its own.
var droppedHeaders = []string{
	"Content-Encoding", "Content-Length", "Transfer-Encoding", "Alt-Svc", "Nel", "Report-To", "Reporting-Endpoints",
}

// keepable lets the browser keep a script or a sheet for its window's next pages, as the caller itself would.
// It then neither crosses the pipe nor is compiled again.
func keepable(r *Response) *Response {
	if r == nil || r.Status != http.StatusOK || r.isNoStore() {
		return r
	}
	header := r.Header.Clone()
	for _, name := range []string{"Age", "Date", "Pragma"} {
		header.Del(name)
	}
	header.Set("Cache-Control", "max-age=600")
	return &Response{r.Status, header, r.Body}
}

// bufferable has the browser take in data that the page never reads, so that its request ends. No data is kept
// either way.
func bufferable(r *Response) *Response {
	if r == nil || !r.isNoStore() {
		return r
	}
	header := r.Header.Clone()
	header.Set("Cache-Control", "no-cache")
	return &Response{r.Status, header, r.Body}
}

func (r *Response) isNoStore() bool {
	return strings.Contains(strings.Join(r.Header["Cache-Control"], ","), "no-store")
}

// withoutSandbox forbids a page's scripts by script-src where its policy does so by a sandbox. That would stop the
// timers of settle.js too.
func withoutSandbox(original http.Header) http.Header {
	const name = "Content-Security-Policy"
	header := original.Clone()
	header.Del(name)
	for policy := range strings.SplitSeq(strings.Join(original[name], ","), ",") {
		directives := strings.Split(policy, ";")
		if slices.ContainsFunc(directives, stopsScripts) {
			policy = strings.Join(slices.DeleteFunc(directives, stopsScripts), ";")
			header.Add(name, "script-src 'none'; object-src 'none'; frame-src 'none'")
		}
		if policy = strings.TrimSpace(policy); policy != "" {
			header.Add(name, policy)
		}
	}
	return header
}

func stopsScripts(directive string) bool {
	words := strings.Fields(strings.ToLower(directive))
	return len(words) > 0 && words[0] == "sandbox" && !slices.Contains(words, "allow-scripts")
}
