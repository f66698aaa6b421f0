package logs

import "testing"

func TestAStartThatCannotSucceedEndsAtOnce(t *testing.T) {
	const (
		doors    = "[Info   :   BepInEx] Loading [Doors 1.0]\n"
		cli      = "[Info   :   BepInEx] Loading [valheimCLI 1.1.0]\n"
		started  = "[Info   :valheimCLI] Command server starting on port 1\n"
		complete = "[Message:   BepInEx] Chainloader startup complete\n"
		unpatch  = "[Warning:  HarmonyX] UnpatchAll has been called - This will remove ALL HARMONY PATCHES.\n"
		gone     = "[Error  : Unity Log] MissingMethodException: Method not found: void ZNet.Save()\nStack trace:\nvalheimCLI.Plugin.Awake () (at <0>:0)\n\n"
		thrown   = "[Error  : Unity Log] NullReferenceException: no hinge\nStack trace:\n"
		awake    = "(wrapper dynamic-method) ZNet.DMD<ZNet::Awake>(ZNet)\n\n"
	)
	for name, c := range map[string]struct{ log, want string }{
		"another mod's error is not blamed": {doors + "[Error  :     Doors] no hinge\n" + cli + gone + complete, "ValheimCLI failed as it loaded"},
		"no exception was logged":           {cli + complete, "ValheimCLI failed as it loaded"},
		"a prefix throws":                   {doors + cli + started + thrown + "Doors.Net.Prefix () (at <0>:0)\n" + awake, "Doors threw in a prefix of ZNet::Awake"},
		"a postfix throws":                  {doors + cli + started + thrown + "Doors.Net.Postfix () (at <0>:0)\n" + awake, ""},
		"UnpatchAll before ValheimCLI":      {doors + unpatch + cli + started + complete, ""},
		"ScriptEngine loads ValheimCLI":     {doors + complete, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f, path := following(t, "")
			add(t, path, c.log+"[Info   :valheimCLI] Command server listening on 127.0.0.1:1\n")
			if _, err := f.Listening(t.Context(), false); c.want != "" {
				wantError(t, err, c.want)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}
