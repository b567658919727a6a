package scanpool

import (
	"encoding/json"
	"testing"

	"baleen/internal/bus/message"
	"baleen/pkg/verdict"
)

func TestAReportTooLargeForNATSIsAFailedScan(t *testing.T) {
	text := []byte("a page")
	for findings, kept := range map[int]bool{100: true, 50_000: false} {
		data, err := encode(message.NewScanReply(text, &verdict.Report{Findings: make([]verdict.Finding, findings)}))
		var reply message.ScanReply
		if err != nil || json.Unmarshal(data, &reply) != nil {
			t.Fatal(err, len(data))
		}
		if len(data) > maxReply || !reply.About(text) || (reply.Report != nil) != kept {
			t.Errorf("%d findings: %d bytes, report kept: %v", findings, len(data), reply.Report != nil)
		}
	}
}
