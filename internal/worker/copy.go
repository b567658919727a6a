package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

// doCopy judges the last good copy of a page that could not be reached, as it would the page. It sends the site
// nothing.
func (j *jobRun) doCopy(ctx context.Context) *message.Result {
	stored := j.job.Copy
	final, err := j.guard.Check(stored.FinalURL, j.reach())
	if err == nil {
		err = j.checkScope(final)
	}
	if err != nil {
		return failure(err, nil)
	}
	if err := j.reserveBody(ctx, int64(stored.Bytes)); err != nil {
		return failure(err, nil)
	}
	markdown, err := j.readCopy(ctx)
	if err != nil {
		return failure(err, nil)
	}
	options := extract.Options{MaxSecurityText: j.cfg.MaxSecurityText, Redact: j.redact}
	doc, err := extract.Restore(stored.FinalURL, stored.Title, stored.Metadata, markdown, options)
	if err != nil {
		return failure(err, nil)
	}
	res := &message.Result{}
	judged, page := j.judge(ctx, &res.Record, final, doc)
	if page != nil {
		setContent(res, judged, page, doc)
	}
	return res
}

func (j *jobRun) readCopy(ctx context.Context) ([]byte, error) {
	var markdown []byte
	for len(markdown) < j.job.Copy.Bytes {
		request, _ := json.Marshal(message.CopyRequest{Token: j.job.Token, Offset: len(markdown)}) // plain values
		part, err := j.conn.RequestIfAllowed(ctx, message.CopySubject, request)
		if errors.Is(err, bus.ErrForbidden) {
			j.log.Error("cannot keep a page's last good copy: allow " + message.CopySubject + " in NATS's permissions")
			return nil, reason.New(reason.InternalError, run.RuleCopyForbidden)
		}
		if err != nil {
			return nil, fmt.Errorf("asking for a page's copy: %w", err)
		}
		if len(part) == 0 {
			return nil, errors.New("the frontier has no usable copy")
		}
		markdown = append(markdown, part...)
	}
	return markdown, nil
}
