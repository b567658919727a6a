package run

import "errors"

// RuleSkipDocuments is the rule of a document that was FILTERED by DocumentOptions.SkipDocuments.
const RuleSkipDocuments = "skip-documents"

// DocumentOptions say how PDF and Office files are read.
type DocumentOptions struct {
	SkipDocuments bool `json:"skipDocuments,omitempty"`
	// OCRLayer takes the unpainted text over a scanned page for visible.
	OCRLayer bool `json:"ocrLayer,omitempty"`
	// PDFPages, unless it is 0, is how many pages of a PDF are read, from the first.
	PDFPages int `json:"pdfPages,omitempty"`
}

func (o DocumentOptions) validate() error {
	if o.PDFPages < 0 {
		return errors.New("the number of PDF pages must be 1 or more, or 0 for all")
	}
	return nil
}
