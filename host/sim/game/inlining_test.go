package game

import (
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/formats/dotnet"
	"vtlua/internal/fixture"
)

func TestSpiesAreRefusedAsOnTheRealGame(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(fixture.RealManaged(t), "assembly_valheim*.dll"))
	if len(paths) == 0 {
		t.Fatal("the folder has no assembly_valheim.dll")
	}
	dll, err := dotnet.Read(paths[0])
	fixture.Must(t, err)
	for class, names := range smallMethods {
		for name := range strings.FieldsSeq(names) {
			method, mixed := strings.CutSuffix(name, "*")
			if small, all := countSmall(dll.Type(class), method); small == 0 || mixed != (small < all) {
				t.Errorf("%s.%s: %d of its %d overloads may be inlined", class, name, small, all)
			}
		}
	}
	// The simulator lets a script spy on these, and the gameplay calls need two of them.
	for name := range strings.FieldsSeq("Character.Damage WearNTear.Damage Humanoid.DoInteractAnimation Humanoid.EquipItem Player.Message Player.Interact InventoryGui.DoCrafting") {
		class, method, _ := strings.Cut(name, ".")
		if small, all := countSmall(dll.Type(class), method); small > 0 || all == 0 {
			t.Errorf("%s: %d of its %d overloads may be inlined", name, small, all)
		}
	}
}
