package decode_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

type Address struct{ Port int16 }

type settings struct {
	Address
	WorldUID string
	On       bool
	Ratio    float64
	Big      int64
	Wait     time.Duration
	File     decode.Path
	Names    []string
	Pins     map[string]string
	Inner    *settings
	Any      any
	Renamed  string `decode:"as"`
	Hidden   string `decode:"-"`
}

func read(text string, target any) error {
	value, err := decode.JSON([]byte(text))
	if err != nil {
		return err
	}
	return decode.Into(value, target)
}

func TestFieldsIgnoreCaseAndKeepDefaults(t *testing.T) {
	got := settings{Ratio: 0.5, On: true}
	err := read(`{"PORT": 7, "world_uid": "1", "big": 9007199254740993, "wait": 1.5, "file": "a/b", "names": {}, "on": null,
		"pins": {"a_b": "1", "AB": "2"}, "inner": {"worldUid": "2", "pins": []}, "any": [true], "as": "x"}`, &got)
	want := settings{Address: Address{7}, WorldUID: "1", On: true, Ratio: 0.5, Big: 1<<53 + 1, Wait: 1500 * time.Millisecond, File: "a/b", Names: []string{},
		Pins: map[string]string{"a_b": "1", "AB": "2"}, Inner: &settings{WorldUID: "2", Pins: map[string]string{}}, Any: []any{true}, Renamed: "x"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestUnknownFieldsCanBeCollected(t *testing.T) {
	var got struct {
		Known int
		Extra decode.Object `decode:"*"`
	}
	err := read(`{"z": 1, "known": 2, "My_Key": "<"}`, &got)
	text, _ := json.Marshal(got.Extra)
	if value, _ := got.Extra.Get("mykey"); err != nil || got.Known != 2 || value != "<" || !strings.HasPrefix(string(text), `{"z":1,"My_Key":`) {
		t.Errorf("got %+v, %s, %v", got, text, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`{"wordUid": "1"}`:                         "wordUid: unknown field\n  fix: did you mean world_uid?",
		`{"hidden": "1"}`:                          "hidden: unknown field",
		`{"worldUid": "1", "world_uid": "2"}`:      "world_uid: repeats the field worldUid",
		"{\"on\": true,\n\"on\": true}":            `line 2: the key "on" appears twice`,
		`{"worldUid": 1}`:                          "must be a string, not a number\n  fix: put it in quotes",
		`{"on": "yes", "ratio": "1"}`:              "on: must be true or false, not a string\nratio: must be a number, not a string",
		`{"port": 1.5}`:                            "port: must be a whole number",
		`{"port": 70000}`:                          "port: must be a whole number",
		`{"big": 9223372036854775808}`:             "big: must be a whole number",
		`{"big": -9223372036854775809}`:            "big: must be a whole number",
		`{"ratio": 1e999}`:                         "ratio: must be a finite number",
		`{"wait": -1}`:                             "wait: must be 0 to 1000000 seconds",
		`{"inner": {"names": ["a", true]}}`:        "inner.names[2]: must be a string, not true or false",
		`{"names": ["a", null]}`:                   "names[2]: is null",
		`{"names": "a"}`:                           "names: must be a list, not a string",
		`{"pins": ["a"]}`:                          "pins: must be a table of named fields, not a list",
		`{"file": "bin\release"}`:                  "file: the path \"bin\\release\" holds a control character: a single backslash starts an escape",
		"{\n\"file\": \"C:\\Users\"}":              "line 2: not valid JSON",
		`{"file": "C:\Users"}`:                     "fix: a backslash starts an escape in JSON",
		`{"file": "C:\users"}`:                     "fix: a backslash starts an escape in JSON",
		`{} {}`:                                    "line 1: not valid JSON",
		``:                                         "line 1: not valid JSON",
		nested(decode.MaxDepth + 1):                "JSON nests deeper than 200 levels",
		nested(20_000):                             "JSON nests deeper than 200 levels",
		strings.Repeat(" ", decode.MaxTextBytes+1): "larger than the limit of 32 MiB",
	} {
		if err := read(text, new(settings)); !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
	if err := read(`{"names": [`+strings.Repeat("1,", 500)+`1]}`, new(settings)); len(fault.Split(err)) != 50 {
		t.Errorf("a long wrong list gave %d problems", len(fault.Split(err)))
	}
}

func TestTheNumberOfValuesIsLimited(t *testing.T) {
	if _, err := decode.JSON([]byte("[" + strings.Repeat("0,", decode.MaxValues) + "0]")); err == nil || !strings.Contains(err.Error(), "more than 2000000 values") {
		t.Error(err)
	}
	if _, err := decode.JSON([]byte(`"\"` + strings.Repeat(",", decode.MaxValues) + `"`)); err != nil {
		t.Errorf("commas in a string are no values: %v", err)
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestPathsTakeEitherSeparator(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[decode.Path]string{"": "", `bin\Mod.dll`: filepath.Join(dir, "bin", "Mod.dll"), decode.Path(dir + "/a/../b"): filepath.Join(dir, "b")} {
		if got := path.In(dir); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	if _, err := decode.JSONFile(filepath.Join(dir, "none.json")); !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), "none.json: cannot be read") {
		t.Error(err)
	}
}

func randomValue(r *rand.Rand, depth int) any {
	text := []string{"", "é 世界 🐗", `C:\x "y"`, "<&>\r\n\x00"}[r.IntN(4)]
	switch r.IntN(4 + min(depth, 1)*3) {
	case 0:
		return nil
	case 1:
		return r.IntN(2) == 0
	case 2:
		return json.Number(fmt.Sprint(r.Int64() - 1<<62))
	case 3:
		return text
	case 4:
		return []any{randomValue(r, depth-1), randomValue(r, depth-1)}
	}
	object := decode.Object{}
	for _, i := range r.Perm(r.IntN(5)) {
		object = append(object, decode.Member{Key: fmt.Sprint(text, i), Value: randomValue(r, depth-1)})
	}
	return object
}

func TestAValueSurvivesEveryWayOfSavingIt(t *testing.T) {
	r, file := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "a.json")
	encodings := []func(string) (string, error){
		unicode.UTF8.NewEncoder().String, unicode.UTF8BOM.NewEncoder().String,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	}
	for i := range 200 {
		want := randomValue(r, 4)
		clean, _ := json.MarshalIndent(want, "", "\t")
		saved, _ := encodings[i%4](strings.ReplaceAll(string(clean), "\n", []string{"\n", "\r\n"}[r.IntN(2)]))
		if err := os.WriteFile(file, []byte(saved), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := decode.JSONFile(file); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, %v", saved, got, err)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"port": 7, "wait": 1e2, "names": ["a"], "pins": {"a": "b"}, "inner": {"file": "a\\b", "any": [null, {}]}}`))
	f.Add([]byte("\xff\xfe[\x00]\x00"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, _ := decode.Text(raw)
		value, err := decode.JSON(text)
		if err == nil {
			written, _ := json.Marshal(value)
			if again, err := decode.JSON(written); err != nil || !json.Valid(text) || !reflect.DeepEqual(again, value) {
				t.Fatalf("read %#v, and then %#v, %v", value, again, err)
			}
			err = decode.Into(value, new(settings))
		}
		for _, problem := range fault.Split(err) {
			if !fault.Is(problem, fault.Invalid) {
				t.Fatal(problem)
			}
		}
	})
}
