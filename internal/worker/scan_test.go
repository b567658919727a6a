package worker

import (
	"errors"
	"sync/atomic"
	"testing"

	"baleen/internal/bus/message"
	"baleen/pkg/verdict"
)

func TestAReplyAboutAnotherTextIsAskedForAgainWithinABound(t *testing.T) {
	for strays, want := range map[int64]error{2: nil, 3: errStrayReply} {
		var replies atomic.Int64
		// Its bound is three replies.
		j := scannedBy(t, func(text []byte) message.ScanReply {
			if replies.Add(1) <= strays {
				text = []byte("another")
			}
			return message.NewScanReply(text, &verdict.Report{})
		})
		if _, err := j.scanner.Scan(t.Context(), []byte("text")); !errors.Is(err, want) || replies.Load() != 3 {
			t.Errorf("%d stray replies: %v after %d requests", strays, err, replies.Load())
		}
	}
}
