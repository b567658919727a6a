package middleware

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"

	"baleen/internal/apierr"
	"baleen/internal/ops/ratelimit"
)

// readBody reads a request's body into memory, so that every route has the same limits and refusals.
// It returns how much of the client's quota the body holds.
func (c *chain) readBody(r *http.Request, client string) (held int, err error) {
	if r.ContentLength == 0 {
		return 0, nil
	}
	limit := int64(c.Settings.MaxBody)
	body := &quotaReader{Reader: io.LimitReader(r.Body, limit+1), quota: c.bodyBytes, client: client}
	var data []byte
	if r.ContentLength <= limit {
		data, err = io.ReadAll(body)
	}
	switch {
	case max(r.ContentLength, int64(len(data))) > limit:
		err = apierr.Errorf(apierr.TooLarge, "the body is over the limit of %v", c.Settings.MaxBody)
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = apierr.Errorf(apierr.TooSlow, "the body came too slowly")
	case err != nil && !apierr.Is(err, apierr.TooMany):
		err = apierr.Errorf(apierr.Invalid, "the body broke off")
	}
	r.Body = io.NopCloser(bytes.NewReader(data))
	return body.held, err
}

// quotaReader counts bytes against a client's quota as they arrive, since their number may not be announced.
type quotaReader struct {
	io.Reader
	quota  *ratelimit.Quota
	client string
	held   int
}

func (q *quotaReader) Read(buffer []byte) (int, error) {
	n, err := q.Reader.Read(buffer)
	if err := q.quota.Take(q.client, n); err != nil {
		return 0, err
	}
	q.held += n
	return n, err
}
