package secret

import (
	"bytes"
	"encoding/json"
)

// RedactJSON masks secrets in the strings of a valid JSON text, and a number
// that is a secret. The result is still JSON, which Redact would not promise:
// the password 12345 is also a part of the number 0.123456.
func (s *Set) RedactJSON(text []byte) []byte {
	if s.Empty() {
		return text
	}
	var out []byte
	copied := 0
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	for {
		start := int(tokens.InputOffset())
		token, err := tokens.Token()
		if err != nil {
			return append(out, text[copied:]...)
		}
		masked := ""
		switch value := token.(type) {
		case string:
			if s.Contains(value) {
				masked = s.Redact(value)
			}
		case json.Number:
			if s.Redact(string(value)) == Mask {
				masked = Mask
			}
		}
		if masked != "" {
			end := int(tokens.InputOffset())
			start = end - len(bytes.TrimLeft(text[start:end], ",: \t\r\n"))
			quoted, _ := json.Marshal(masked) // a string always encodes
			out = append(append(out, text[copied:start]...), quoted...)
			copied = end
		}
	}
}
