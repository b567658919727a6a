// Package content picks the blocks of a page that are its main content.
package content

import "baleen/pkg/extract/internal/view"

// Chooser holds buffers that one page leaves to the next.
type Chooser struct{}

// KeepAll keeps every block.
func KeepAll(v *view.View) {
	for i := range v.Blocks {
		v.Blocks[i].Keep = !v.Blocks[i].Repeated
	}
}

// KeepMain keeps the main content.
func (c *Chooser) KeepMain(v *view.View) {
	kept := false
	for i := range v.Blocks {
		b := &v.Blocks[i]
		b.Keep = !b.Repeated && v.Boxes[b.Box].Region&(view.Nav|view.Footer|view.Overlay|view.Aside) == 0
		kept = kept || b.Keep
	}
	if !kept {
		KeepAll(v)
	}
}
