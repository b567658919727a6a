package middleware

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"unicode/utf8"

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

// DecodeObject splits a request's body into the members of its JSON object.
func DecodeObject(data []byte) (map[string]json.RawMessage, error) {
	if !utf8.Valid(data) { // the library would replace such bytes, and another URL would be fetched
		return nil, apierr.Errorf(apierr.Invalid, "the body is not JSON in UTF-8: it is in another encoding")
	}
	var members map[string]json.RawMessage
	// Editors on Windows start a file with a byte-order mark.
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &members); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, apierr.Errorf(apierr.Invalid, "the body is not JSON in UTF-8: %v, at byte %d", syntax, syntax.Offset)
		}
		return nil, apierr.Errorf(apierr.Invalid, "the body must be a JSON object")
	}
	return members, nil
}

// QuoteName quotes a name from a request for an error message. A name over the limit is left out, not cut,
// because a part of a credential would not be recognised and scrubbed.
func QuoteName(name string, limit int) string {
	if len(name) > limit {
		return "(a long name)"
	}
	return strconv.Quote(name)
}
