package machine

import (
	"bytes"
	"crypto/rand"
	"errors"
	"testing"

	"golang.org/x/sys/windows/registry"
)

func TestTheRegistryIsPutBackByteForByte(t *testing.T) {
	store := registryKey(`Software\vtlua-test-` + rand.Text())
	t.Cleanup(func() { _ = registry.DeleteKey(registry.CURRENT_USER, string(store)) })
	check := func(problems ...error) {
		t.Helper()
		if err := errors.Join(problems...); err != nil {
			t.Fatal(err)
		}
	}
	export := func() []byte {
		exported, err := store.Export(t.Context())
		check(err)
		return exported
	}
	none := export()
	key, _, err := registry.CreateKey(registry.CURRENT_USER, string(store), registry.ALL_ACCESS)
	check(err)
	defer key.Close()
	float := []byte{0, 0, 0, 0, 0, 0, 0xE0, 0x3F}
	check(key.SetBinaryValue("profile_h1", []byte("Zoë\x00")), key.SetDWordValue("crossplay_h2", 1), key.SetBinaryValue("empty_h3", nil),
		setValue(key, "MusicVolume_h4", registryValue{registry.DWORD, float}))
	before := export()

	check(key.SetBinaryValue("profile_h1", []byte("vtlua\x00")), key.SetDWordValue("crossplay_h2", 0), key.SetBinaryValue("world_h5", []byte("test\x00")),
		key.DeleteValue("empty_h3"), key.DeleteValue("MusicVolume_h4"), store.Import(t.Context(), before))
	volume := make([]byte, 8)
	_, kind, err := key.GetValue("MusicVolume_h4", volume)
	if now := export(); err != nil || kind != registry.DWORD || !bytes.Equal(volume, float) || !bytes.Equal(now, before) {
		t.Errorf("the values are %s, and were %s: %v", now, before, err)
	}
	if check(store.Import(t.Context(), none)); none != nil || export() != nil {
		t.Error("a key that did not exist stays")
	}
}
