package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"baleen/pkg/reason"
)

const (
	// firstGuess is the first buffer size for a body of unknown length.
	firstGuess = 64 << 10
	// An unwanted body is read to its end, to keep the connection, only if that costs less than a new one.
	maxDrainBytes = 32 << 10
	maxDrainTime  = 100 * time.Millisecond
)

func (c *Client) readBody(clock *timeout, req *Request, answer *http.Response, resp *Response) error {
	coded := codingsOf(answer.Header)
	switch {
	case !resp.needsSniffing() && !req.accepts(resp.MediaType):
		drain(answer, clock)
		return reason.New(reason.UnsupportedContentType, RuleMediaType)
	case len(coded.names) > maxCodings:
		return reason.New(reason.UnsupportedContentType, RuleEncoding)
	case answer.StatusCode == http.StatusPartialContent:
		return reason.New(reason.FetchFailed, RuleTruncatedBody)
	}

	wire := &wireReader{body: answer.Body, clock: clock, limit: cmp.Or(req.MaxBytes, c.cfg.MaxBytes), rule: RuleMaxBytes}
	source := &decodedBody{pool: &c.inflaters, wire: wire}
	defer source.close()
	if err := source.open(coded.names); err != nil {
		return clock.rootCause(wire.readError())
	}
	if resp.needsSniffing() || coded.unknown {
		head, err := source.peek()
		if err != nil {
			return clock.rootCause(wire.readError())
		}
		resp.MediaType = resp.sniff(head)
		if err := checkHead(req, resp.MediaType, coded, head); err != nil {
			drain(answer, clock)
			return err
		}
	}
	req, wire.rule = req.forType(resp.MediaType)
	wire.limit, wire.timePerByte = cmp.Or(req.MaxBytes, c.cfg.MaxBytes), req.timePerByte
	if err := c.readAll(req, answer, resp, source); err != nil {
		return err
	}
	resp.MediaType = resp.typeOfWholeBody()
	if !req.accepts(resp.MediaType) {
		return reason.New(reason.UnsupportedContentType, RuleMediaType)
	}
	return nil
}

// readAll reads a body into resp, within the limit of its wire.
func (c *Client) readAll(req *Request, answer *http.Response, resp *Response, source *decodedBody) error {
	wire := source.wire
	clock, limit := wire.clock, wire.limit
	if answer.ContentLength > limit && !req.Truncate {
		return wire.tooLarge()
	}

	guess := answer.ContentLength
	if len(codingsOf(answer.Header).names) > 0 {
		guess = min(guess, limit) * 5
	}
	if guess <= 0 {
		guess = firstGuess
	}

	resp.buffers = &c.buffers
	for capacity := min(guess, limit); ; capacity = min(capacity*2, limit) {
		more, err := c.fill(clock, req, resp, source, capacity)
		switch {
		case errors.Is(err, errRead):
			return clock.rootCause(wire.readError())
		case err != nil:
			return err
		case !more:
			drain(answer, clock) // a deflate stream ends before the message does
			return nil
		case capacity < limit:
			continue
		case req.Truncate:
			resp.Body, resp.Truncated = resp.Body[:limit], true
			return nil
		default:
			return wire.tooLarge()
		}
	}
}

// checkHead refuses a body by its first bytes: one of an unwanted type, or text that is still in some coding.
func checkHead(req *Request, mediaType string, coded codings, head []byte) error {
	isText := strings.HasPrefix(mediaType, "text/") || mediaType == TypeXHTML || mediaType == TypeJSON
	switch {
	case !req.accepts(mediaType):
		return reason.New(reason.UnsupportedContentType, RuleMediaType)
	case coded.unknown && isText && isBinary(head):
		return reason.New(reason.UnsupportedContentType, RuleEncoding)
	}
	return nil
}

var errRead = errors.New("reading the body failed")

// fill grows resp.Body to capacity bytes and reads into it. It reads one byte more, to learn whether the body goes on.
func (c *Client) fill(
	clock *timeout, req *Request, resp *Response, source io.Reader, capacity int64,
) (more bool, err error) {
	if req.Reserve != nil {
		growth := capacity - int64(max(len(resp.Body)-1, 0))
		if err := clock.pause(func(ctx context.Context) error { return req.Reserve(ctx, growth) }); err != nil {
			return false, err
		}
	}
	size := int(capacity) + 1
	if cap(resp.Body) < size {
		buffer := c.buffers.get(size)
		copied := copy(*buffer, resp.Body)
		resp.Release()
		resp.Body, resp.buffer = (*buffer)[:copied], buffer
	}
	for len(resp.Body) < size && err == nil {
		var n int
		n, err = source.Read(resp.Body[len(resp.Body):size])
		resp.Body = resp.Body[:len(resp.Body)+n]
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return false, errRead
	}
	return len(resp.Body) == size, nil
}

// wireReader bounds the bytes before decompression, and remembers whether a failure was the connection's.
type wireReader struct {
	body io.Reader
	// limit is that of the decoded body, and rule names it.
	limit       int64
	rule        string
	clock       *timeout
	timePerByte time.Duration

	read    int64
	failure error
}

func (w *wireReader) tooLarge() error { return reason.New(reason.ContentTooLarge, w.rule) }

func (w *wireReader) Read(p []byte) (int, error) {
	// The margin is for compression's framing. Without a bound, endless empty blocks would inflate to nothing.
	if w.read >= w.limit+w.limit/8+4096 {
		w.failure = w.tooLarge()
		return 0, w.failure
	}
	n, err := w.body.Read(p)
	w.read += int64(n)
	if w.timePerByte > 0 {
		w.clock.extend(time.Duration(n) * w.timePerByte)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		w.failure = reason.New(reason.FetchFailed, RuleTruncatedBody)
		return n, w.failure
	}
	return n, err
}

// readError names the cause of a failed read from w or from a decompressor on top of it.
func (w *wireReader) readError() error {
	if w.failure != nil {
		return w.failure
	}
	return reason.New(reason.FetchFailed, RuleCorruptBody)
}

func drain(answer *http.Response, clock *timeout) {
	if answer.ProtoMajor == 1 && !answer.Close && answer.ContentLength <= maxDrainBytes {
		clock.shorten(maxDrainTime)
		_, _ = io.CopyN(io.Discard, answer.Body, maxDrainBytes+1) // a failure only costs the connection
	}
}
