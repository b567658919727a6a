package fetch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
)

// Send makes one request with any method, for a caller that follows redirects itself, as a browser does.
// In all else it is like Get.
func (c *Client) Send(ctx context.Context, method string, body []byte, req Request) (*Response, error) {
	req.method, req.body = method, body
	return c.first(ctx, &req)
}

func (req *Request) addMethodAndBody(out *http.Request) {
	out.Method = cmp.Or(req.method, http.MethodGet)
	if len(req.body) > 0 {
		out.Body, out.ContentLength = io.NopCloser(bytes.NewReader(req.body)), int64(len(req.body))
	}
}
