package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// resettable has the request's field for each flag whose default cannot be typed as a value, or is false.
var resettable = map[string]string{
	"depth": "depth", "max-bytes": "maxBytes", "max-duration": "maxDuration", "lifetime": "lifetime",
	"delay": "delay", "ignore-query": "ignoreQuery",
	"include": "include", "exclude": "exclude", "select": "select", "drop": "drop",
	"full-page": "fullPage", "images": "images", "prefer-markdown": "preferMarkdown",
	"render": "render", "wait-for": "waitFor",
	"skip-documents": "skipDocuments", "ocr-layer": "ocrLayer", "pdf-pages": "pdfPages",
}

// clearedFields returns the fields that a recrawl must not inherit: those of --reset, and of a flag set to false.
func clearedFields(cmd *cobra.Command, reset []string) (cleared []string, err error) {
	flags := slices.Sorted(maps.Keys(resettable))
	for _, typed := range reset {
		flag, err := pick(strings.TrimPrefix(typed, "--"), flags)
		if err != nil {
			return nil, usagef("--reset: %v", err)
		}
		cleared = append(cleared, resettable[flag])
	}
	for _, flag := range flags {
		if on, err := cmd.Flags().GetBool(flag); err == nil && !on && cmd.Flags().Changed(flag) {
			cleared = append(cleared, resettable[flag])
		}
	}
	return cleared, nil
}
