package secret

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"unicode/utf16"
)

// form is one spelling of a secret, and the mask in the same encoding.
type form struct{ text, mask string }

func formsOf(value string) []form {
	quoted, _ := json.Marshal(value) // a string always encodes
	query := url.QueryEscape(value)
	var forms []form
	for _, text := range []string{
		value,
		string(quoted[1 : len(quoted)-1]),
		strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value),
		strings.ReplaceAll(value, `"`, `\"`), // a Windows command line
		dotNetJSON(value),
		html.EscapeString(value),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;").Replace(value),
		query,
		strings.ReplaceAll(query, "+", "%20"),
		url.PathEscape(value),
	} {
		forms = append(forms, form{text, Mask})
	}
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		forms = append(forms, form{wide(value, order), wide(Mask, order)})
	}
	return forms
}

// dotNetJSON escapes as System.Text.Json does by default.
func dotNetJSON(value string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(value)) {
		switch {
		case unit == '\\':
			b.WriteString(`\\`)
		case unit < ' ' || unit > '~' || strings.ContainsRune("\"&'+<>`", rune(unit)):
			fmt.Fprintf(&b, `\u%04X`, unit)
		default:
			b.WriteByte(byte(unit))
		}
	}
	return b.String()
}

func wide(text string, order binary.AppendByteOrder) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}
