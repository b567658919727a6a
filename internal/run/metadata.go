package run

import "baleen/pkg/extract"

// Metadata is what a page says of itself, in a closed form.
type Metadata = extract.Metadata
