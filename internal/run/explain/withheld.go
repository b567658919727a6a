package explain

import (
	"github.com/dustin/go-humanize/english"

	"baleen/internal/run"
)

// Withheld says how many passages a page lacks.
func Withheld(passages int) string {
	return english.Plural(passages, "suspicious passage", "") + " withheld"
}

// WithheldFrom says how many passages a run's pages lack.
func WithheldFrom(c run.Counts) string {
	return Withheld(c.Withheld) + " from " + english.Plural(c.WithheldPages, "page", "")
}
