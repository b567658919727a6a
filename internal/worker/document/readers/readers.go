// Package readers is the converter program: the table of the readers, served to a worker.
package readers

import (
	"fmt"
	"io"

	"baleen/internal/worker/document"
	"baleen/internal/worker/document/converter"
	"baleen/internal/worker/document/office"
	"baleen/internal/worker/document/pdf"
	"baleen/pkg/fetch"
)

// byMediaType has a row for each document in package convert's table.
var byMediaType = map[string]document.Reader{
	fetch.TypePDF:   new(pdf.Reader).Read,
	fetch.TypeDOCX:  office.Read,
	fetch.TypePPTX:  office.Read,
	fetch.TypeXLSX:  office.Read,
	fetch.TypeOOXML: office.Read,
}

// Run is the program that a worker starts as `converter`. It returns the exit code.
func Run(stdin io.Reader, stdout, stderr io.Writer) int {
	if err := converter.Serve(byMediaType, stdin, stdout); err != nil {
		_, _ = fmt.Fprintln(stderr, "converter:", err)
		return 1
	}
	return 0
}
