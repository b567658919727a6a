package explain

import (
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

func TestWhyGivesTheNarrowestCauseThatItKnows(t *testing.T) {
	for want, cause := range map[string]*reason.Error{
		"cannot undo":           reason.New(reason.UnsupportedContentType, "content-encoding"),
		"unknown authority":     reason.New(reason.FetchFailed, "tls-certificate"),
		"BALEEN_MAX_PAGE_BYTES": reason.New(reason.ContentTooLarge, "max-bytes"),
		"no setting opens":      reason.New(reason.SSRFBlocked, "cloud-metadata in fc00::/7"),
		"public web":            reason.New(reason.RedirectBlocked, "10.0.0.0/8"),
		"size or complexity":    reason.New(reason.ContentTooLarge, "max-depth"),
		"robots.txt forbids":    reason.New(reason.RobotsDisallowed, ""),
	} {
		record := run.Refusal(cause)
		if got := Why(&record); !strings.HasPrefix(got, cause.Error()+": ") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
