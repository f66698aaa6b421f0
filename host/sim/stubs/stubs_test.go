package stubs

import (
	"debug/macho"
	"strings"
	"testing"
)

func TestMacDoorstopIsALibraryOfBothSlices(t *testing.T) {
	file, err := macho.NewFatFile(strings.NewReader(MacDoorstop()))
	if err != nil {
		t.Fatal(err)
	}
	for i, cpu := range []macho.Cpu{macho.CpuAmd64, macho.CpuArm64} {
		if slice := file.Arches[i]; slice.Cpu != cpu || slice.File.Cpu != cpu || slice.Type != macho.TypeDylib {
			t.Errorf("slice %d is %+v", i, slice.FileHeader)
		}
	}
}
