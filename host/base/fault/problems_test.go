package fault_test

import (
	"testing"

	"vtlua/host/base/fault"
)

func TestDistinctKeepsAnErrorOfAnotherKindInTheSameWords(t *testing.T) {
	refused, fatal := fault.New(fault.Refused, "it ended"), fault.New(fault.Exited, "it ended")
	kept := fault.Split(fault.Distinct(refused, fault.New(fault.Refused, "it ended"), fatal))
	if len(kept) != 2 || !fault.Fatal(kept[1]) {
		t.Errorf("kept %v", kept)
	}
}
