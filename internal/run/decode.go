package run

import "github.com/segmentio/encoding/json"

// Decode reads JSON that Baleen wrote: a message, a record or a journal entry. Each page costs several,
// and with encoding/json a crawl of small pages takes 2% more CPU.
func Decode(data []byte, v any) error { return json.Unmarshal(data, v) }
