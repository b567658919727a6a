package worker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/embedded"
	"baleen/internal/bus/message"
	"baleen/internal/worker/sitemap"
	"baleen/pkg/extract"
	"baleen/pkg/verdict"
)

// scannedBy returns a jobRun whose scans a stand-in for the pool answers over NATS.
func scannedBy(t *testing.T, scan func(text []byte) message.ScanReply) *jobRun {
	server, err := embedded.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	conn, err := bus.Connect(
		bus.Config{Service: "test", Replicas: 1, Options: []nats.Option{server.Option()}},
		zap.NewNop(),
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	stop, err := conn.Serve(
		bus.Service{
			Subject:  message.ScanSubject,
			Shared:   true,
			MaxBytes: 1 << 20,
			Handle:   func(text []byte) ([]byte, error) { return json.Marshal(scan(text)) },
		},
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	j := newJobRun(t, message.Job{URL: "https://a.example/sitemap.xml", Policy: verdict.DefaultPolicy()})
	j.scanner = newRemoteScanner(conn)
	j.scanner.maxStrays = 3
	return j
}

func entries(n int, hostile ...int) (list []sitemap.Entry) {
	for i := range n {
		list = append(list, sitemap.Entry{URL: fmt.Sprint("https://a.example/", i)})
	}
	for _, i := range hostile {
		list[i].URL += "/hostile"
	}
	return list
}

func TestOneHostileEntryCostsNoOtherAndFewScans(t *testing.T) {
	var scans atomic.Int64
	j := scannedBy(t, func(text []byte) message.ScanReply {
		scans.Add(1)
		reply := message.NewScanReply(text, &verdict.Report{})
		if bytes.Contains(text, []byte("hostile")) {
			reply.Report.Findings = []verdict.Finding{{ID: "PI001", Severity: verdict.Critical}}
		}
		return reply
	})
	rescans := maxRescans
	passed := j.scanEntries(t.Context(), entries(50_000, 0, 31_337, 49_999), &rescans)
	if len(passed) != 49_997 || scans.Load() > 300 ||
		slices.ContainsFunc(passed, func(l extract.Link) bool { return strings.Contains(l.URL, "hostile") }) {
		t.Errorf("%d entries passed in %d scans", len(passed), scans.Load())
	}
	rescans = 0
	if passed := j.scanEntries(t.Context(), entries(2*entriesPerScan, 0), &rescans); len(passed) != entriesPerScan {
		t.Errorf("with no rescans left, %d entries passed", len(passed))
	}
}

func TestNoEntryPassesWithoutAReportOnItsOwnText(t *testing.T) {
	for name, scan := range map[string]func([]byte) message.ScanReply{
		"no report": func(text []byte) message.ScanReply { return message.NewScanReply(text, nil) },
		"another text": func([]byte) message.ScanReply {
			return message.NewScanReply(nil, &verdict.Report{})
		},
	} {
		rescans := maxRescans
		passed := scannedBy(t, scan).scanEntries(t.Context(), entries(10), &rescans)
		if len(passed) > 0 || rescans != maxRescans {
			t.Errorf("%s: %d entries passed, with %d rescans left", name, len(passed), rescans)
		}
	}
}
