package outline_test

import (
	"strings"
	"testing"

	"baleen/internal/run/outline"
)

func TestTheCostIsAboveARealTokenizersCountAndBelowTwiceThat(t *testing.T) {
	// The counts are the larger of those of cl100k_base and XLM-RoBERTa, for the line ten times over.
	for line, count := range map[string]int{
		"The pool holds ten connections, and opens another when all of them are busy.": 190,
		"連線池會保留十個連線，全部忙碌時再開啟另一個。":                                                      350,
		"プールは十本の接続を保持します。":                                                             140,
		"풀은 열 개의 연결을 유지합니다.":                                                           160,
		"Пул хранит десять соединений.":                                                150,
		"if (n[i] != 0x1F) { sum += a[i]*2; }":                                         250,
		"| 3.14 | 2,718 | 42 |":                                                        140,
		"[Pools](https://example.com/v2/pool.html#max_size)":                           240,
		"9f86d081884c7d659a2feaa0c55ad015":                                             220,
	} {
		got := int(outline.CostOf(strings.Repeat(line+"\n", 10)) / outline.Token)
		if got < count || got > 2*count {
			t.Errorf("%q costs %d tokens, and has %d", line, got, count)
		}
	}
}
