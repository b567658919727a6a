package converter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"baleen/internal/subprocess/frame"
	"baleen/internal/worker/document"
	"baleen/pkg/reason"
)

// request follows the file in a frame, on a line of its own, so that the file is not copied.
type request struct {
	MediaType string           `json:"mediaType"`
	Options   document.Options `json:"options"`
	MaxMemory int64            `json:"maxMemory"`
}

// The statuses of a reply. A refusal's is statusRefused plus its index in refusals.
const (
	statusRead = iota
	statusNeedsOCR
	statusRefused
)

// refusals are all the causes that a child can give, so that no word of a file gets into a record.
var refusals = []*reason.Error{
	document.ErrBroken, document.ErrEncrypted, document.ErrTooLarge, document.ErrExpansion, document.ErrMemory,
	document.ErrTooManyPages, document.ErrOtherFormat,
}

// Serve is the body of a converter process. It answers each file on in with its HTML, until in ends.
// readers has a reader for each media type.
func Serve(readers map[string]document.Reader, in io.Reader, out io.Writer) error {
	files := frame.NewReader(in, frame.MaxBody)
	for {
		file, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("receiving a file: %w", err)
		}
		reply := replyOf(read(readers, file.Body))
		reply.Nonce = file.Nonce
		for _, part := range reply.Parts("") {
			if _, err := out.Write(part); err != nil {
				return fmt.Errorf("sending a result: %w", err)
			}
		}
	}
}

func read(readers map[string]document.Reader, body []byte) (document.Result, error) {
	var r request
	end := bytes.LastIndexByte(body, '\n')
	if err := json.Unmarshal(body[end+1:], &r); err != nil || end < 0 {
		return document.Result{}, document.ErrBroken
	}
	reader := readers[r.MediaType]
	if reader == nil {
		return document.Result{}, document.ErrOtherFormat
	}
	debug.SetMemoryLimit(r.MaxMemory / 4 * 3) // so that garbage alone does not get the process killed
	result, err := reader(body[:end], r.Options)
	if err == nil && len(result.HTML) > r.Options.MaxHTML {
		return document.Result{}, document.ErrTooLarge
	}
	return result, err
}

func replyOf(result document.Result, err error) frame.Frame {
	switch {
	case err != nil:
		cause := cmp.Or(reason.Of(err), document.ErrBroken)
		index := slices.IndexFunc(refusals, func(known *reason.Error) bool { return *known == *cause })
		return frame.Frame{Status: statusRefused + byte(max(index, 0))}
	case result.NeedsOCR:
		return frame.Frame{Status: statusNeedsOCR, Body: result.HTML}
	}
	return frame.Frame{Status: statusRead, Body: result.HTML}
}

func resultOf(reply frame.Frame) (document.Result, error) {
	switch refusal := int(reply.Status) - statusRefused; {
	case refusal >= len(refusals):
		return document.Result{}, ErrCrashed
	case refusal >= 0:
		return document.Result{}, refusals[refusal]
	}
	return document.Result{HTML: bytes.Clone(reply.Body), NeedsOCR: reply.Status == statusNeedsOCR}, nil
}
