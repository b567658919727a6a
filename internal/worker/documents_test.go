package worker

import (
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"baleen/internal/bus/message"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
)

func TestAPageDoesNotWaitForTheMemoryThatADocumentHolds(t *testing.T) {
	const inFlight = 1 << 20
	large := newJobRun(t, message.Job{URL: "https://a.example/"})
	large.metrics, large.memory = newMetrics(prometheus.NewRegistry()), newMemory(inFlight, 1)
	large.documents = newDocuments(Config{BytesInFlight: inFlight})
	if err := large.documentLimits().Reserve(t.Context(), 100*inFlight); err != nil {
		t.Fatal(err)
	}
	all := func() int64 { return 100 * inFlight }
	err := large.parseWithin(t.Context(), all, func() int64 {
		j := &jobRun{Worker: large.Worker, job: large.job}
		defer j.release()
		if err := j.reserveBody(t.Context(), 10*inFlight); err != nil {
			t.Error(err)
		}
		page := extract.Page{URL: large.url, MediaType: fetch.TypeHTML, Body: []byte("<p>plankton")}
		if _, err := j.convert(t.Context(), page, extract.Options{}); err != nil {
			t.Error(err)
		}
		return all()
	})
	large.release()
	if err != nil || !large.documents.memory.texts.TryAcquire(inFlight) {
		t.Errorf("the document did not give its memory back: %v", err)
	}
}
