package extract_test

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

const markdownType = "text/markdown"

func markdownTable(columns, rows int, row string) string {
	return strings.Repeat("| a ", columns) + "|\n" + strings.Repeat("|---", columns) + "|\n" + strings.Repeat(row, rows)
}

func TestMarkdownOfTooManyNodesIsRefusedBeforeItIsBuilt(t *testing.T) {
	for name, source := range map[string]string{
		"a list":        strings.Repeat("- a\n", 2_375_000),
		"nested lists":  strings.Repeat("-\t-\t-\t-\ta\n", 200_000),
		"a table":       markdownTable(250, 1900, strings.Repeat("| ab ", 250)+"|\n"),
		"padded rows":   markdownTable(250, 5000, "a\n"),
		"much emphasis": strings.Repeat("*a* *a* *a* *a*\n\n", 500_000),
	} {
		p := page(markdownType, source)
		var err error
		allocations := testing.AllocsPerRun(1, func() { _, err = extract.Extract(p, extract.Options{}) })
		// Building takes several allocations for each node.
		if got := reason.Of(err); got == nil || got.Rule != "max-nodes" || allocations > 500_000 {
			t.Errorf("%s: %v after %.0f allocations", name, err, allocations)
		}
	}
}

const proseLine = "Some `code` and a [link](/a/b) in **a sentence** that goes on for a while, as prose does.\n"

func TestTheEstimateRefusesNoProseThatIsWithinTheNodeLimit(t *testing.T) {
	// It has twelve nodes for each line.
	source := strings.Repeat(proseLine+"\n", 4000)
	if _, err := extract.Extract(page(markdownType, source), extract.Options{MaxNodes: 50_000}); err != nil {
		t.Error(err)
	}
}

func TestAHugeTableKeepsEveryCellAndNotTheSitesMenus(t *testing.T) {
	const columns, rows = 250, 410
	table := "<table>" + strings.Repeat("<tr>"+strings.Repeat("<td>7", columns), rows) + "</table>"
	doc := must(t, page(htmlType, site(table, "a")), extract.Options{})
	wantWords(t, doc, nil, []string{"Section 1", "Privacy policy"})
	if cells := strings.Count(string(doc.Markdown), "| 7 "); cells != columns*rows {
		t.Errorf("%d cells", cells)
	}
}

// BenchmarkMemoryEstimate reports the peak of the heap as a share of the estimate, for the costliest shapes.
func BenchmarkMemoryEstimate(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(25)) // as in a worker with a large heap
	repeat := strings.Repeat
	for name, p := range map[string]extract.Page{
		"list":       page(markdownType, repeat("- a\n", 100_000)),
		"nested":     page(markdownType, repeat("- - - - - a\n", 30_000)),
		"lines":      page(markdownType, repeat("a\n", 200_000)),
		"table":      page(markdownType, markdownTable(250, 400, repeat("| ab ", 250)+"|\n")),
		"emphasis":   page(markdownType, repeat(repeat("*a* ", 10)+"\n\n", 10_000)),
		"prose":      page(markdownType, repeat(proseLine+"\n", 20_000)),
		"html-table": page(htmlType, "<table>"+repeat("<tr>"+repeat("<td>a", 250), 400)),
		"html-links": page(htmlType, repeat("<a href=b>a</a> ", 100_000)),
	} {
		b.Run(name, func(b *testing.B) {
			var peak uint64
			for b.Loop() {
				peak = peakHeap(func() { _, _ = extract.Extract(p, extract.Options{}) })
			}
			b.ReportMetric(100*float64(peak)/float64(extract.MemoryEstimate(p)), "%-of-estimate")
		})
	}
}

// peakHeap returns by how much the heap grew at most during a call.
func peakHeap(call func()) uint64 {
	heap := func() uint64 {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	runtime.GC() // the second empties the pools
	before := heap()
	done := make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	for peak := before; ; peak = max(peak, heap()) {
		select {
		case <-done:
			return peak - before
		case <-time.After(time.Millisecond):
		}
	}
}
