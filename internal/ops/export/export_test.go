package export

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/outline"
)

const oldRun = "20270102-173547-a1b2c3d4"

// runs is a Source with each run's pages. The run "going" has not ended, and "opens" holds single pages.
type runs struct {
	tenantops.Operations
	pages map[string][]ops.Page
}

func (r runs) Status(_ context.Context, id string, _ time.Duration) (run.Info, error) {
	info := run.Info{Ref: run.Ref{ID: id}, Status: run.Complete}
	switch _, found := r.pages[id]; {
	case !found:
		return info, apierr.Errorf(apierr.NotFound, "no run")
	case id == "going":
		info.Status = run.Running
	case id == "opens":
		info.Kind = run.KindOpen
	}
	return info, nil
}

func (r runs) Records(_ context.Context, id string, _ ops.Query) (list ops.RecordPage, _ error) {
	for i, page := range r.pages[id] {
		page.ID = run.PageID(i)
		list.Records = append(list.Records, page.Record)
	}
	return list, nil
}

func (r runs) Read(_ context.Context, id string, record *run.Record) (ops.Page, error) {
	return r.pages[id][record.ID], nil
}

func pageAt(path, markdown string) ops.Page {
	record := run.Record{URL: "https://example.com/" + path, Outcome: run.Accepted}
	record.Title, record.MarkdownHash = "Guide", run.Hash([]byte(markdown))
	return ops.Page{Record: record, Markdown: markdown}
}

type failer interface{ Fatalf(string, ...any) }

func (r runs) text(t failer, id string, q Query) string {
	var out bytes.Buffer
	stream, err := New(context.Background(), r, id, q)
	if err == nil {
		err = stream.Write(context.Background(), &out)
	}
	if err != nil {
		t.Fatalf("export: %v", err)
	}
	return out.String()
}

func (r runs) lines(t failer, id string, q Query) (chunks []Chunk) {
	for line := range strings.Lines(r.text(t, id, q)) {
		var chunk Chunk
		if err := json.Unmarshal([]byte(line), &chunk); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

func chunksOf(t failer, markdown string, tokens int) []Chunk {
	return runs{pages: map[string][]ops.Page{"a": {pageAt("p", markdown)}}}.lines(t, "a", Query{MaxTokens: tokens})
}

func TestChunksFollowHeadingsAndCiteTheirSection(t *testing.T) {
	var got []string
	for _, c := range chunksOf(t, "# Pools [](#pools)\n\n## `size` [](#größe)\n\nTen.\n\n## Other\n\nNone.\n", 0) {
		got = append(got, fmt.Sprintf("%s %q %q", c.URL, c.Headings, c.Text))
	}
	want := []string{
		`https://example.com/p#gr%C3%B6%C3%9Fe ["Pools" "size"] "# Pools\n\n## ` + "`size`" + `\n\nTen."`,
		`https://example.com/p#pools ["Pools" "Other"] "## Other\n\nNone."`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %s", strings.Join(got, "\n"))
	}
}

func TestCodeAndTablesStayWholeWhereTheyFit(t *testing.T) {
	code := "```go\n" + strings.Repeat("a()\n\n", 20) + "```"
	table := "| k | v |\n| --- | --- |" + strings.Repeat("\n| a | b |", 9)
	var texts []string
	for _, c := range chunksOf(t, "## A heading\n\n"+code+"\n\nBetween the two.\n\n"+table+"\n", 72) {
		texts = append(texts, c.Text)
	}
	if !slices.Equal(texts, []string{code, "Between the two.", table}) {
		t.Errorf("got %q", texts)
	}
}

func TestASplitTableRepeatsItsHeaderAndSplitCodeItsFence(t *testing.T) {
	for _, c := range []struct{ head, row, tail string }{
		{"| key | value |\n| --- | --- |\n", "| a | b |\n", ""},
		{"> | key | value |\n> | --- | --- |\n", "> | a | b |\n", ""},
		{"````sh\n", "# a | b\n", "````\n"},
	} {
		rows := 0
		for _, chunk := range chunksOf(t, c.head+strings.Repeat(c.row, 100)+c.tail, 40) {
			n := strings.Count(chunk.Text+"\n", c.row)
			rows += n
			if chunk.Text+"\n" != c.head+strings.Repeat(c.row, n)+c.tail {
				t.Fatalf("a chunk is %q", chunk.Text)
			}
		}
		if rows != 100 {
			t.Errorf("%d rows under %q", rows, c.head)
		}
	}
}

var markdowns = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"## h [](#a)\n\n", "### h\n\n", "**t** [](#t)\n\n", "\n", "\n\n", "```\n", "| a | b |\n| --- | --- |\n",
		"| Z | Z |\n",
		"Z ", "- Z\n", "> ", strings.Repeat("語Z", 50), strings.Repeat("Z. ", 60),
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 25).Draw(t, "pieces"), "")
})

func TestChunksKeepToTheirLimitAndLoseNoText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		markdown, tokens := markdowns.Draw(t, "markdown"), rapid.IntRange(MinTokens, 100).Draw(t, "tokens")
		ids, letters := map[string]bool{}, 0
		for _, c := range chunksOf(t, markdown, tokens) {
			if c.Text == "" || outline.CostOf(c.Text) > outline.Cost(tokens)*outline.Token || ids[c.ID] ||
				strings.ContainsRune(c.Text, utf8.RuneError) {
				t.Fatalf("%+v", c)
			}
			ids[c.ID] = true
			letters += strings.Count(c.Text, "Z")
		}
		if want := strings.Count(markdown, "Z"); letters < want {
			t.Fatalf("%d of %d letters", letters, want)
		}
	})
}

func TestTheChangesTurnOneExportIntoTheNext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(markdowns, 3, 3).Draw(t, "texts")
		source := runs{pages: map[string][]ops.Page{oldRun: nil, "new": nil}}
		for _, id := range []string{oldRun, "new"} {
			for _, path := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.ID).Draw(t, id) {
				page := pageAt(path, texts[0]+"\n"+rapid.SampledFrom(texts).Draw(t, "text"))
				page.Language = rapid.SampledFrom([]string{"en", "en", "de"}).Draw(t, "language")
				source.pages[id] = append(source.pages[id], page)
			}
		}
		q := Query{Format: rapid.SampledFrom([]Format{Chunks, Pages}).Draw(t, "format")}
		byID := func(id string) map[string]string {
			store := map[string]string{}
			for _, c := range source.lines(t, id, q) {
				store[c.ID] = fmt.Sprint(c)
			}
			return store
		}
		store, want := byID(oldRun), byID("new")
		q.Since = oldRun
		for _, c := range source.lines(t, "new", q) {
			op, before := c.Op, store[c.ID]
			c.Op = ""
			store[c.ID] = fmt.Sprint(c)
			if op == Delete {
				delete(store, c.ID)
			}
			if store[c.ID] == before {
				t.Fatalf("%s %+v changes nothing", op, c)
			}
		}
		if !maps.Equal(store, want) {
			t.Fatalf("the store has %q, want %q", store, want)
		}
	})
}

func TestAnEditChangesOnlyItsOwnSection(t *testing.T) {
	const before = "# A\n\nOne.\n\n# B\n\nTwo.\n\n# C\n\nThree.\n"
	source := runs{pages: map[string][]ops.Page{
		oldRun: {pageAt("p", before)}, "new": {pageAt("p", strings.Replace(before, "Two.", "Two more.", 1))},
	}}
	got := source.lines(t, "new", Query{Since: oldRun})
	if len(got) != 2 || got[0].Text != "# B\n\nTwo more." || got[1].Op != Delete || got[1].Text != "" {
		t.Errorf("got %+v", got)
	}
}

func TestOfSeveralOpensOfAPageTheNewestIsExported(t *testing.T) {
	source := runs{pages: map[string][]ops.Page{"opens": {pageAt("p", "Old.\n"), pageAt("p", "New.\n")}}}
	if got := source.lines(t, "opens", Query{}); len(got) != 1 || got[0].Text != "New." {
		t.Errorf("got %+v", got)
	}
}

func TestLLMSFullKeepsATitleAsText(t *testing.T) {
	linked := pageAt("b", "See [a](https://example.com/a).\n")
	linked.Title = "![x](https://example.com/x) <b>"
	source := runs{pages: map[string][]ops.Page{"a": {pageAt("a", "# Guide [](#g)\n\nOne.\n"), linked}}}
	want := "# Guide\nSource: https://example.com/a\n\nOne.\n\n" +
		"# !\\[x\\](https://example.com/x) \\<b\\>\nSource: https://example.com/b\n\nSee a.\n\n"
	if got := source.text(t, "a", Query{Format: LLMSFull, Links: run.LinksText}); got != want {
		t.Errorf("got %q", got)
	}
}

func TestABadQueryIsRefusedBeforeAnyOutput(t *testing.T) {
	source := runs{pages: map[string][]ops.Page{"a": nil, oldRun: nil, "going": nil}}
	for _, c := range []struct {
		run  string
		q    Query
		want apierr.Kind
	}{
		{"a", Query{Format: "csv"}, apierr.Invalid},
		{"a", Query{MaxTokens: 1}, apierr.Invalid},
		{"a", Query{Links: "none"}, apierr.Invalid},
		{"a", Query{Format: Pages, MaxTokens: 100}, apierr.Invalid},
		{"a", Query{Format: LLMSFull, Since: oldRun}, apierr.Invalid},
		{"a", Query{Since: run.NewID(time.Now())}, apierr.NotFound},
		{"a", Query{Since: "latest"}, apierr.Invalid},
		{"going", Query{Since: oldRun}, apierr.Conflict},
	} {
		if _, err := New(t.Context(), source, c.run, c.q); !apierr.Is(err, c.want) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
