package message

import "baleen/internal/run"

// CopySubject takes a CopyRequest from a worker to the leading frontier, which answers with as much of the Markdown
// as fits one message, or with nothing if it has none.
const CopySubject = "baleen.copy"

// Copy describes the last good copy of a page. Its Markdown is not in the job, as no page is ever in a stream.
type Copy struct {
	FinalURL string       `json:"finalUrl"`
	Title    string       `json:"title,omitempty"`
	Metadata run.Metadata `json:"metadata,omitzero"`
	Bytes    int          `json:"bytes"`
}

// CopyRequest asks for the Markdown of a job's Copy, from an offset on.
type CopyRequest struct {
	Token  string `json:"token"`
	Offset int    `json:"offset"`
}
