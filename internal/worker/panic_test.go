package worker

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/worker/fault"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
)

func TestAPanicFailsItsJobForGood(t *testing.T) {
	j := newJobRun(t, message.Job{URL: "https://a.example/"})
	j.log, j.guard = zap.NewNop(), nil
	j.job.OwnServices = []string{"store.example:9000"}
	if res := j.do(t.Context()); res.Record.Reason != reason.InternalError || res.Transient {
		t.Errorf("got %+v", res)
	}
}

func TestAPanicInAPageLogsNoneOfItAndLeavesRoomForTheNext(t *testing.T) {
	j := newJobRun(t, message.Job{URL: "https://a.example/"})
	j.metrics, j.memory = newMetrics(prometheus.NewRegistry()), newMemory(1<<20, 1)
	page := extract.Page{URL: j.url, MediaType: fetch.TypeHTML, Body: []byte("<p>plankton")}
	faulty := extract.Options{Redact: func(text []byte) ([]byte, int) { panic(string(text)) }}
	caught := fault.Catch(func() { _, _ = j.convert(t.Context(), page, faulty) })
	if log := fmt.Sprint(*caught); strings.Contains(log, "plankton") || !strings.Contains(log, "extract.Extract") {
		t.Errorf("caught %s", log)
	}
	if doc, err := j.convert(t.Context(), page, extract.Options{}); err != nil || string(doc.Markdown) != "plankton\n" {
		t.Errorf("the next page gave %+v, %v", doc, err)
	}
}
