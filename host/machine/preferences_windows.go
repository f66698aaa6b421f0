package machine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func systemPreferences() PreferenceStore { return registryKey(`Software\IronGate\Valheim`) }

// registryKey is a key under HKEY_CURRENT_USER.
type registryKey string

// registryValue is kept raw: Unity stores a float as a REG_DWORD of eight bytes.
type registryValue struct {
	Type uint32
	Data []byte
}

func (r registryKey) Export(context.Context) ([]byte, error) {
	key, err := registry.OpenKey(registry.CURRENT_USER, string(r), registry.QUERY_VALUE)
	if errors.Is(err, registry.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer key.Close()
	values, err := readValues(key)
	if err != nil {
		return nil, err
	}
	return json.Marshal(values)
}

func readValues(key registry.Key) (map[string]registryValue, error) {
	names, err := key.ReadValueNames(0)
	values := map[string]registryValue{}
	for _, name := range names {
		size, _, sizeErr := key.GetValue(name, nil)
		data := make([]byte, size)
		_, kind, readErr := key.GetValue(name, data)
		values[name], err = registryValue{kind, data}, errors.Join(err, sizeErr, readErr)
	}
	return values, err
}

// Import touches only the values that differ, so an interruption loses none.
func (r registryKey) Import(_ context.Context, exported []byte) error {
	var wanted map[string]registryValue
	if exported != nil {
		if err := json.Unmarshal(exported, &wanted); err != nil {
			return err
		}
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, string(r), registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	present, err := readValues(key)
	for name := range present {
		if _, keep := wanted[name]; !keep {
			err = errors.Join(err, key.DeleteValue(name))
		}
	}
	for name, value := range wanted {
		if now, has := present[name]; !has || now.Type != value.Type || !bytes.Equal(now.Data, value.Data) {
			err = errors.Join(err, setValue(key, name, value))
		}
	}
	if exported == nil {
		_ = registry.DeleteKey(registry.CURRENT_USER, string(r)) // refused if something else has put a key in it
	}
	return err
}

// setValue calls Windows itself, since package registry sets only well-formed values.
func setValue(key registry.Key, name string, value registryValue) error {
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return err
	}
	code, _, _ := windows.NewLazySystemDLL("advapi32.dll").NewProc("RegSetValueExW").Call(uintptr(key), uintptr(unsafe.Pointer(wide)), 0,
		uintptr(value.Type), uintptr(unsafe.Pointer(unsafe.SliceData(value.Data))), uintptr(len(value.Data)))
	if code != 0 {
		return windows.Errno(code)
	}
	return nil
}
