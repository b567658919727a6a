package message

import "github.com/segmentio/encoding/json"

// Decode reads a message's JSON. Each page costs three, and this decoder takes a third of encoding/json's time.
func Decode(data []byte, message any) error { return json.Unmarshal(data, message) }
