package scanner

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"runtime/debug"

	"baleen/internal/scanner/detector"
	"baleen/internal/subprocess/frame"
	"baleen/pkg/verdict"
)

// gcPercent trades a few megabytes for fewer collections: the live heap is little more than one text.
const gcPercent = 400

// serve greets with the version line, then answers each frame with a report until stdin ends.
func serve(ruleFiles []string, stdin io.Reader, stdout io.Writer) (int, error) {
	// It scans one text at a time, so further threads would only spin.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(gcPercent)

	d, err := detector.New(ruleFiles...)
	if err != nil {
		// The pool discards standard error, so the cause goes in the greeting too.
		return exitUsage, errors.Join(err, frame.Write(stdout, frame.Frame{Status: exitUsage, Body: []byte(err.Error())}))
	}
	if err := answer(d, stdin, stdout); !errors.Is(err, io.EOF) {
		return exitUsage, err
	}
	return exitClean, nil
}

func answer(d *detector.Detector, stdin io.Reader, stdout io.Writer) error {
	requests := frame.NewReader(stdin, frame.MaxBody)
	reply := frame.Frame{Body: []byte(versionLine(d))}
	var body bytes.Buffer
	for {
		if err := frame.Write(stdout, reply); err != nil {
			return err
		}
		request, err := requests.Next()
		if err != nil {
			return err
		}
		r := newReport(verdict.StdinName, d.Scan(request.Body))
		body.Reset()
		if err := writeJSON(&body, []report{r}); err != nil {
			return err
		}
		reply = frame.Frame{Status: byte(r.exitCode()), Body: body.Bytes(), Nonce: request.Nonce}
	}
}
