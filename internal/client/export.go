package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"baleen/internal/apierr"
	"baleen/internal/ops/export"
	"baleen/internal/server/apiv1/body"
)

// Export streams a run's accepted pages. After an error, what was written is not whole.
func (c *Client) Export(ctx context.Context, runID string, q export.Query, w io.Writer) error {
	query := url.Values{
		"format": {string(q.Format)}, "maxTokens": {strconv.Itoa(q.MaxTokens)},
		"links": {string(q.Links)}, "since": {q.Since},
	}
	_, err := sendToRun[struct{}](ctx, c, runID, call{method: http.MethodGet, path: "/export", query: query, stream: w})
	return err
}

// isStream tells an export from a refusal, and from some other server's page.
func isStream(response *http.Response) bool {
	return response.StatusCode == http.StatusOK && response.Header.Get(body.RunHeader) != ""
}

// copyStream cannot be tried again, as a part may have been written.
func (c *Client) copyStream(ctx context.Context, w io.Writer, stream io.Reader) error {
	_, err := io.Copy(w, stream)
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, io.ErrUnexpectedEOF):
		return apierr.Errorf(apierr.Unavailable, "the server at %s broke the export off, so it is not whole: "+
			"try again, or check the run with `baleen verify`", c.base)
	default:
		return err
	}
}
