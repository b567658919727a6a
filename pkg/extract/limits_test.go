package extract_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestEveryBoundFailsAsContentTooLarge(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct {
		name, rule, mediaType, body string
		opts                        extract.Options
	}{
		{"unclosed elements", "max-depth", htmlType, repeat("<div>", 50_000), fullPage},
		{"many nodes", "max-nodes", htmlType, repeat("<br>", 2000), extract.Options{MaxNodes: 1000}},
		{"cloned formatting", "max-nodes", htmlType, "<p>" + numbered("<b id=%d>", 400) + repeat("<p>x", 20_000), fullPage},
		{"end tags in comments", "max-nodes", htmlType,
			"<p>" + numbered("<b id=%d><!--</b>-->", 400) + repeat("<p>x", 20_000), fullPage},
		{"end tags out of scope", "max-nodes", htmlType,
			"<p>" + numbered("<b id=%d><table></b></table>", 400) + repeat("<p>x", 20_000), fullPage},
		{"many attributes", "max-attributes", htmlType, "<p " + numbered("a%d ", 1000) + ">", fullPage},
		{"many attributes of the body", "max-attributes", htmlType, numbered("<body a%d=x>", 5000), fullPage},
		{"unclosed drawings", "max-depth", htmlType, repeat("<svg>", 50_000), fullPage},
		{"a huge colspan", "max-table-size", htmlType, "<table><tr><td colspan=2000000000>a<tr><td>b</table>", fullPage},
		{"a huge grid", "max-table-size", htmlType, "<table><tr>" + repeat("<td colspan=1000>a", 10) + "</table>", fullPage},
		{"long hidden text", "max-security-text", htmlType,
			"<!--" + repeat("a", 2000) + "-->", extract.Options{MaxSecurityText: 1000}},
		{"long plain text", "max-security-text", "text/plain", repeat("a", 2000), extract.Options{MaxSecurityText: 1000}},
		{"deeply quoted lines", "max-security-text", htmlType,
			repeat("<blockquote>", 400) + "<pre>" + repeat("a\n", 9000), extract.Options{MaxSecurityText: 1 << 20}},
		{"a long base", "max-link-bytes", htmlType,
			"<base href=/" + repeat("a", 8000) + "/>" + repeat("<a href=b></a>", 9000), fullPage},
		{"unclosed Markdown links", "markdown-complexity", "text/markdown", repeat("[a](", 100_000), fullPage},
		{"nested Markdown quotes", "markdown-complexity", "text/markdown", repeat(">", 50_000), fullPage},
	} {
		_, err := extract.Extract(page(c.mediaType, c.body), c.opts)
		if got := reason.Of(err); got == nil || *got != *reason.New(reason.ContentTooLarge, c.rule) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestSloppyPagesAreNotRefused(t *testing.T) {
	for _, body := range []string{
		"<table>" + strings.Repeat("<tr><td><font size=2><b>end<td>b", 5000),
		numbered("<body class=a%d>", 5000) + "end",
		"<svg><title/><style/></svg>end",
	} {
		wantWords(t, mustHTML(t, body), []string{"end"}, nil)
	}
}

func TestLinksPastTheLimitGiveAWarning(t *testing.T) {
	doc := must(t, page(htmlType, numbered("<a href=/%d>a</a>", 5)), extract.Options{MaxLinks: 3})
	if len(doc.Links) != 3 || !slices.Contains(doc.Warnings, extract.WarnLinksTruncated) {
		t.Error(doc.Links, doc.Warnings)
	}
}
