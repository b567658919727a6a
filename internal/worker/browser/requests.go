package browser

import (
	"net/http"
	"slices"

	"baleen/pkg/weburl"
)

const (
	// maxRequests bounds the requests of one page that are passed on. Whoever answers them has a lower limit.
	maxRequests    = 1024
	maxRequestBody = 1 << 20
)

// Request is something that a page asks for.
type Request struct {
	URL    weburl.URL
	Method string
	Header http.Header
	Body   []byte
	Kind   Kind
}

// Kind is what a request is for.
type Kind int

// The kinds of request. A frame counts as data.
const (
	Data Kind = iota
	Script
	StyleSheet
)

// Response is the answer to a Request. The browser follows a redirect with a new request.
type Response struct {
	Status int
	Header http.Header
	// Body has been decompressed.
	Body []byte
}

// pausedRequest is the event Fetch.requestPaused.
type pausedRequest struct {
	RequestID, FrameID, ResourceType string
	Request                          struct {
		URL, URLFragment, Method string
		Headers                  map[string]string
		PostDataEntries          []struct{ Bytes []byte }
	}
}

// intercept settles a request. None is ever let through to the browser's own network code.
func (t *tab) intercept(paused *pausedRequest) {
	t.mu.Lock()
	defer t.mu.Unlock()
	request, wanted := t.read(paused)
	switch {
	case t.ctx.Err() != nil:
	case paused.ResourceType == "Document" && paused.FrameID == t.targetID:
		t.navigate(paused, request)
	case !wanted || t.requests == maxRequests:
		go t.answer(paused, nil)
	default:
		t.open++
		t.requests++
		t.workers.Go(func() {
			response := t.page.Answer(t.ctx, request)
			if request.Kind == Data {
				response = bufferable(response)
			} else {
				response = keepable(response)
			}
			t.answer(paused, response)
			t.mu.Lock()
			defer t.mu.Unlock()
			t.open--
		})
	}
}

// read returns a request, and whether its answer can add to the page's text.
func (t *tab) read(paused *pausedRequest) (request Request, wanted bool) {
	u, err := weburl.Parse(paused.Request.URL)
	request = Request{URL: u, Method: paused.Request.Method, Header: http.Header{}}
	for name, value := range paused.Request.Headers {
		request.Header.Set(name, value)
	}
	for _, part := range paused.Request.PostDataEntries {
		request.Body = append(request.Body, part.Bytes...)
	}
	switch paused.ResourceType {
	case "Script":
		request.Kind, wanted = Script, true
	case "Stylesheet":
		request.Kind, wanted = StyleSheet, true
	case "XHR", "Fetch", "Preflight", "Other":
		wanted = request.Header.Get("Accept") != "text/event-stream" && request.Header.Get("Sec-Purpose") == ""
	case "Document": // Frames of other origins are not read.
		wanted = u.Origin() == t.page.URL.Origin()
	}
	return request, wanted && err == nil && len(request.Body) <= maxRequestBody
}

// navigate serves the page itself, once. After that, a request for another page is a redirect, and the page stays
// where it is if it reloads itself or posts a form. The caller holds t.mu.
func (t *tab) navigate(paused *pausedRequest, request Request) {
	switch {
	case !t.served:
		t.served = true
		t.workers.Go(func() { t.answer(paused, &Response{http.StatusOK, withoutSandbox(t.page.Header), t.page.Body}) })
	case request.Method != http.MethodGet || request.URL == t.page.URL.WithoutFragment():
		go t.answer(paused, nil)
	default:
		t.end(redirectError{paused.Request.URL + paused.Request.URLFragment})
	}
}

// answer gives the browser a response, or tells it that there is none.
func (t *tab) answer(paused *pausedRequest, response *Response) {
	if response != nil {
		headers := []params{}
		for name, values := range response.Header {
			for _, value := range values {
				if !slices.Contains(droppedHeaders, name) {
					headers = append(headers, params{"name": name, "value": value})
				}
			}
		}
		// Without a phrase, the browser refuses a status that it does not know.
		err := t.call(t.ctx, "", "Fetch.fulfillRequest", params{
			"requestId": paused.RequestID, "responseCode": response.Status, "responsePhrase": "-",
			"responseHeaders": headers, "body": append([]byte{}, response.Body...),
		}, nil)
		if err == nil {
			return
		}
	}
	// Any other error would put an error page in the place of a page that tried to navigate.
	t.send("", "Fetch.failRequest", params{"requestId": paused.RequestID, "errorReason": "Aborted"})
}

// activity returns the number of requests that are open here and pending in the page, and a total that grows with
// each new one.
func (t *tab) activity() (open, pending, total int) {
	pending, begun := t.loads.count()
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.open, pending, t.requests + begun
}
