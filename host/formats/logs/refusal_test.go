package logs

import (
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/fault"
)

func TestARefusedJoinQuotesTheLoggedReasons(t *testing.T) {
	const earlier = "[Warning:Jotunn.Utils.ModCompatibility] Missing mod on client: Atlas\n"
	clientLog, serverLog := filepath.Join(t.TempDir(), "a.log"), filepath.Join(t.TempDir(), "b.log")
	client, server := Follow(clientLog), Follow(serverLog)
	defer client.Close()
	defer server.Close()
	add(t, serverLog, earlier)
	var refusal Refusal
	refusal.Watch("client", client, nil)
	refusal.Watch("server", server)
	add(t, clientLog, "[Warning: Unity Log] Ferry needs to be at least version 2.0.0. You have version 1.0.0.\n")
	add(t, serverLog, echo(1, "say Missing mod on client: Oar")+"\n[Warning:Jotunn.Utils.ModCompatibility] Mod version mismatch Gates: Server 1.1, Client 1.0\n")

	err := refusal.Explain(t.Context(), fault.New(fault.Refused, "refused").WithData("status", "ErrorVersion").WithFix("update"))
	wantError(t, err, "refused\n    the client logged: Ferry needs to be at least version 2.0.0.", "\n    the server logged: Mod version mismatch Gates", "fix: update")
	if strings.Contains(err.Error(), "Missing mod") || refusal.Explain(t.Context(), nil) != nil {
		t.Error(err)
	}
}
