package crawl

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/s3test"
	"baleen/pkg/guard"
)

func TestPagesLargerThanANATSMessageAreScannedAndStoredWhole(t *testing.T) {
	t.Parallel()
	var body strings.Builder
	for i := 0; body.Len() < 3<<19; i++ {
		fmt.Fprintf(&body, "<p>Entry %d of the ship's log notes calm water, a light wind and two whales to the north.</p>", i)
	}
	s := newSite(t, routes{
		"/": html(
			document("Log", "", body.String()+anchors("/hostile")+"<p>The last entry.</p>"),
		),
		"/hostile": html(document("Log", "", body.String()+"<!-- "+injection+" -->")),
	})
	o := newOperator(t, fleet.Config{})
	got := o.finish(o.submit(object{"url": s.URL}))
	got.want(outcomes{"/hostile": "PROMPT_INJECTION"}, "/")
	equal(t, "over 1 MiB", got.record("/").MarkdownBytes > 1<<20, true)
	contains(t, got.markdown("/"), "Entry 0 ", "The last entry.")
	var opened struct{ Markdown string }
	o.call(http.MethodPost, "/v1/open", object{"url": s.URL}, &opened)
	equal(t, "open gives the same Markdown", opened.Markdown == got.markdown("/"), true)
}

func TestAnOpenedRangeDoesNotOpenTheFleetsAPIOrStore(t *testing.T) {
	t.Parallel()
	store := httptest.NewServer(gofakes3.New(s3mem.New()).Server())
	t.Cleanup(store.Close)
	o := newOperator(t, fleet.Config{S3: &s3test.Server{Endpoint: store.URL, AccessKey: "access", SecretKey: "secret"}})
	for _, address := range []string{o.Frontiers[0].URL + "/v1/runs", "http://" + o.StoreLink.Address()} {
		var record run.Record
		o.call(http.MethodPost, "/v1/open", object{"url": address}, &record)
		equal(t, "the rule for "+address, record.Rule, guard.RuleOwnService)
	}
}
