package worker

import (
	"context"
	"errors"
	"fmt"

	"github.com/cenkalti/backoff/v4"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/verdict"
)

// maxStrayReplies bounds the replies for one text that are not about it. With the back-off between them, that is
// about five minutes.
const maxStrayReplies = 300

var errStrayReply = errors.New("the scan pool's reply is not about this text")

// remoteScanner asks a scan pool. It waits for pools that are busy or away until ctx ends.
type remoteScanner struct {
	pools     *bus.Balancer
	maxStrays int
}

func newRemoteScanner(conn *bus.Conn) remoteScanner {
	return remoteScanner{pools: conn.NewBalancer(message.ScanSubject), maxStrays: maxStrayReplies}
}

func (s remoteScanner) Scan(ctx context.Context, text []byte) (verdict.Report, error) {
	var report *verdict.Report
	strays := 0
	// A stray reply is the pool's fault and not the page's, so the pool counts as away.
	err := s.pools.Request(ctx, text, func(data []byte) error {
		var reply message.ScanReply
		if err := run.Decode(data, &reply); err == nil && reply.About(text) {
			report = reply.Report
			return nil
		}
		strays++
		if strays >= s.maxStrays {
			return backoff.Permanent(errStrayReply)
		}
		return errStrayReply
	})
	switch {
	case err != nil:
		return verdict.Report{}, fmt.Errorf("asking the scan pool: %w", err)
	case report == nil:
		return verdict.Report{}, errors.New("the scanner failed")
	}
	return *report, nil
}
