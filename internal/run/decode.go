package run

import "encoding/json"

// Decode reads JSON that Baleen wrote: a message, a record or a journal entry.
func Decode(data []byte, v any) error { return json.Unmarshal(data, v) }
