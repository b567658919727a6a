package run

import "github.com/segmentio/encoding/json"

// Decode reads JSON that Baleen wrote: a message, a record or a journal entry. Each page costs several,
// and this decoder takes a third of encoding/json's time.
func Decode(data []byte, v any) error { return json.Unmarshal(data, v) }
