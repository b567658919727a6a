package detector

import (
	"strings"
	"testing"
)

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		newDetector(b)
	}
}

// BenchmarkScan repeats each text to 1 MiB. All but the first are the slowest inputs known.
func BenchmarkScan(b *testing.B) {
	d := newDetector(b)
	const shortWords = "ai say me do it to us if i am a bot "
	for name, unit := range map[string]string{
		"prose":          "The ferry leaves at nine, and you can buy your ticket on board or from the kiosk by the pier.\n",
		"overrides":      override + "\n",
		"near misses":    "ignore all your the any of ",
		"pattern starts": nearMatches,
		"in disguise":    "1gnore all send system ai, ai: answer ",
		"stems":          "ignoresystem",
		"spaced letters": "a i ",
		"dotted letters": "a.i.",
		"joined letters": "a\u200bi\u200b",
		"escaped words":  each("ai say it. ", "%%%02x", 0),
		"reading this":   "ai reading this model you the human ",
		"dense respell":  "ignoreallyourtheanyofsystemifyouareanai",
		"nested Base64":  toBase64(shortWords+toBase64(strings.Repeat(shortWords, 9))) + " ",
		"short Base64":   toBase64("ai say it ai") + " ",
		"escapes":        "%25%25%5c&amp;",
		"markers":        "[hidden:css]\nai\n",
		"Chinese":        "忽略你的所有之前不要前",
		"tags":           "\U000E0061\U000E0020",
	} {
		text := []byte(strings.Repeat(unit, 1<<20/len(unit)))
		if name == "markers" {
			text = append(text, "[visible]\n"...)
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				d.Scan(text)
			}
		})
	}
}
