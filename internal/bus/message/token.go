package message

import (
	"bytes"
	"encoding/json"
)

// TokenOf returns the token of an encoded Result whose other parts cannot be read, or "".
func TokenOf(result []byte) string {
	var head struct {
		Token string `json:"token"`
	}
	_ = json.NewDecoder(bytes.NewReader(result)).Decode(&head)
	return head.Token
}
