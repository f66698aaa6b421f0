package bridge_test

import (
	"testing"

	"vtlua/bridge"
	"vtlua/host/base/files"
	"vtlua/host/compat"
	"vtlua/internal/fixture"
)

// The bridge is compiled against stubs, and against the class libraries of a
// desktop Mono, which has more than Unity's.
func TestItUsesOnlyWhatTheRealLoaderAndGameHave(t *testing.T) {
	against := []string{fixture.RealLoader(t), fixture.RealManaged(t)}
	// Mods' repositories copy the Managed folder without mscorlib. Unity's has all of .NET 4.5's.
	if reference := "/usr/lib/mono/4.5-api/mscorlib.dll"; files.Exists(reference) {
		against = append(against, reference)
	}
	report, err := compat.Check(t.Context(), compat.Input{Mods: []string{bridge.File}, Against: against})
	fixture.Must(t, err)
	fixture.Must(t, report.Problems)
	if len(report.Mods) != 1 || report.Mods[0].GUID != bridge.GUID {
		t.Fatalf("the bridge was not checked: %v", report.Lines())
	}
	for _, finding := range report.Mods[0].Findings {
		t.Error(finding.Summary())
	}
	for _, unchecked := range report.Unchecked {
		t.Errorf("not checked: %+v", unchecked)
	}
}
