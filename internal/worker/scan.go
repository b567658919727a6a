package worker

import (
	"context"
	"errors"
	"fmt"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/verdict"
)

// remoteScanner asks the scan pool. It waits for a pool that is busy or away until ctx ends.
type remoteScanner struct{ conn *bus.Conn }

func (s remoteScanner) Scan(ctx context.Context, text []byte) (verdict.Report, error) {
	data, err := s.conn.Request(ctx, message.ScanSubject, text)
	if err != nil {
		return verdict.Report{}, fmt.Errorf("asking the scan pool: %w", err)
	}
	var reply message.ScanReply
	err = run.Decode(data, &reply)
	switch {
	case err != nil || !reply.About(text):
		return verdict.Report{}, errors.New("the scan pool's reply is not about this text")
	case reply.Report == nil:
		return verdict.Report{}, errors.New("the scanner failed")
	}
	return *reply.Report, nil
}
