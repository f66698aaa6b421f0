package logs

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// The names of what no other pattern matched.
const (
	loggedException = "logged-exception"
	unityError      = "unity-error"
	unityException  = "unity-exception"
	unknownWarning  = "unknown-warning"
	unknownError    = "unknown-error"
)

type definition struct {
	name        string
	severity    Severity
	line, frame string
	cause       string                      // in plain words
	when        func(*scanner, *place) bool // what an expression cannot say; nil for always

	// A pattern that yields does not count a line that one of the author's own patterns
	// matches. It is also excused by the expected texts of the catch-all pattern that would
	// otherwise count the line. Both keep the meaning of ValheimTesting's plans, which were
	// written without these patterns.
	yields bool
}

// anyOf keeps the alternatives in groups. Go would else factor out their common
// starts, and leave the sieve only short texts to look for.
func anyOf(alternatives ...string) string { return "(" + strings.Join(alternatives, ")|(") + ")" }

const (
	unresolvedMock = `Mock \w+ (?:at )?'.*' could not be resolved\.`
	partyMissing   = `DllNotFoundException: libParty\.so`
	partyCause     = "Linux cannot load the game's crossplay library; install the packages libpulse0 and libpulse-mainloop-glib0"
)

var builtIn = slices.Concat([]definition{
	{name: "harmony-unpatch-all", severity: Failure, line: `UnpatchAll has been called - This will remove ALL`,
		cause: "UnpatchAll without an id removed the patches of every mod; call UnpatchSelf"},
	{name: "harmony-undefined-target", severity: Failure, line: `Undefined target method for (?:reverse )?patch method`,
		cause: "a Harmony patch names a method that does not exist, so PatchAll skipped the patches after it"},
	{name: "accesstools-not-found", severity: Failure, line: `AccessTools\.\w+: Could not find `, when: notInBaseClass,
		cause: "a lookup by name found nothing"},
	{name: "missing-method", severity: Failure, line: `\bMissingMethodException\b`,
		cause: "the code calls a method that this version of the game, or of a library, lacks"},
	{name: "missing-field", severity: Failure, line: `\bMissingFieldException\b`,
		cause: "the code uses a field that this version of the game, or of a library, lacks"},
	{name: "type-load", severity: Failure, line: `\bTypeLoadException\b`,
		cause: "a class cannot load, since it needs something that this version of the game, or of a library, lacks"},
	{name: "nre-remove-objects", severity: Failure, line: `\bNullReferenceException\b`, frame: `\bZNetScene\.RemoveObjects\b`,
		cause: "a networked object was destroyed without ZNetScene.Destroy"},
	{name: "rpc-method-missing", severity: Warning, line: `Failed to find rpc method`, cause: "an RPC arrived that nothing has registered"},
	{name: "missing-prefab-hash", severity: Warning, line: `Missing prefab hash: -?\d+`, cause: "the world holds an object whose prefab is not registered"},
	{name: "missing-script", severity: Warning, line: `The referenced script\b.*\bis missing`},
	{name: "shader-unsupported", severity: Warning, line: `not supported on this GPU|Shader Unsupported\b|` +
		`Desired shader compiler platform \d+ is not available in shader blob`},
	{name: "macos-apple-plugin-missing", severity: Warning, line: `\bDllNotFoundException\b`, frame: `\bApple\.(?:GameKit|Core)\.`},
	{name: "headless-server-graphics", severity: Warning, line: `^(?:\[Error\s+:\s*Unity Log\]\s*)?(?:AsyncResourceUpload failed\.|` +
		`This custom render path shader needs to have at least 1 passes\.|` +
		`Could not find material Hidden/Video(?:Decode|Composite)\. Make sure the Video shaders are included in your build, ` +
		`in the Built-in Shader Settings section of the Graphics Settings\.|` +
		`Could not find video decode shader pass \w+ in shader <not found>|` +
		`\d{2}/\d{2}/\d{4} \d{2}:\d{2}:\d{2}: Failed to play intro cinematic)$`},
}, yielding([]definition{
	{name: "save-not-loaded", severity: Failure, cause: "the game could not read a saved character or world",
		line: anyOf(`Error loading player data: `, `Exception while loading player profile:`, `  error loading world `)},
	{name: "content-dropped", severity: Failure, cause: "the game dropped an item, object or room whose prefab is not registered",
		line: anyOf(`Failed to find item prefab `, `Destroyed invalid predab ZDO:`, `Failed to find food item `, `Item missing prefab `,
			`Missing itemdrop in `, `Missing item prefab `, `Ragdoll: Missing prefab:`, `Missing room:-?\d`)},
	{name: "jotunn-clone", severity: Failure, cause: "Jotunn could not make a prefab, so the content does not exist",
		line: anyOf(`Failed to clone prefab(?:,| with invalid)`, `Failed to create prefab(?:,| with invalid)`)},
	{name: "jotunn-mock", severity: Failure, line: unresolvedMock, when: func(s *scanner, at *place) bool { return !graphicsOnServer(s, at) },
		cause: "Jotunn found nothing in the game for a mock (JVLmock_) in the mod's assets"},
	{name: "jotunn-mock-headless", severity: Warning, line: unresolvedMock, when: graphicsOnServer,
		cause: "a dedicated server has no graphics for Jotunn to put in a mock's place"},
	{name: "jotunn-content-dropped", severity: Failure, cause: "Jotunn left out content of the mod",
		line: `^\[Warning:Jotunn\.Managers\.\w+\] (?:\[[^\]]*\] )*(?:Skipping (?:prefab|item|recipe|status effect|piece|creature|clutter|location|vegetation|Room) |` +
			`(?:Custom|Key hint) .* is not valid$|Kitbash failed for |Cannot have (?:command containing|two console commands)|Cannot override existing command)`},
	{name: "config-not-synced", severity: Failure, cause: "ServerSync dropped settings that the server sent",
		line: anyOf(`Got unexpected type .* for mod .*, expecting `, `Got unexpected struct internal type `, `, abort reading of received configs`)},
	{name: "harmony-unloadable-type", severity: Warning, line: `AccessTools\.GetTypesFromAssembly: assembly `,
		cause: "Harmony passed over a class that cannot load, such as one for an optional mod"},
	{name: "unity-log-writer", severity: Warning, line: `^\[Error  :   BepInEx\] Unable to start Unity log writer$`,
		cause: "this BepInEx cannot copy its lines into Unity's log, which harms no mod"},
	{name: "linux-party-library", severity: Warning, line: partyMissing, cause: partyCause,
		when: func(s *scanner, _ *place) bool { return !s.options.Crossplay }},
	{name: "crossplay-library-missing", severity: Failure, line: partyMissing, cause: partyCause,
		when: func(s *scanner, _ *place) bool { return s.options.Crossplay }},
	{name: "game-address-lookup", severity: Warning, cause: "the game could not look up an internet address",
		line: anyOf(`Exception while finding ip:`, `Exception when resolving IP address: `, `Could not extract valid IP address from externalIP`)},
	{name: loggedException, severity: Failure, line: `Exception: `},
	{name: unityError, severity: Failure, cause: "the code called Debug.LogError"},
}))

var unmatched = []definition{{name: unityException, severity: Failure}, {name: unknownWarning, severity: Warning}, {name: unknownError, severity: Failure}}

func yielding(definitions []definition) []definition {
	for i := range definitions {
		definitions[i].yields = true
	}
	return definitions
}

// BuiltInLines are the built-in patterns' expressions for a line.
func BuiltInLines() (lines []string) {
	for _, d := range builtIn {
		if d.line != "" && !slices.Contains(lines, d.line) {
			lines = append(lines, d.line)
		}
	}
	return lines
}

// notInBaseClass is false if HarmonyX's next line says that it found the
// member after all.
func notInBaseClass(_ *scanner, at *place) bool {
	next, _ := cutLine(at.after)
	if !bytes.Contains(next, []byte(", but it was found in base class")) {
		return true
	}
	sought := missingIn(string(at.text))
	return sought == nil || !bytes.Contains(next, []byte(" "+sought.Name+" "))
}

var graphicsMock = regexp.MustCompile(`Mock (?:Material|Shader|Texture\w*|Cubemap|Sprite) `)

func graphicsOnServer(s *scanner, at *place) bool {
	return s.options.Server && graphicsMock.Match(at.text)
}

// notAType is a method or a setting, such as "LogException: true".
var notAType = regexp.MustCompile(`^(?:Log|On|Handle|Report|Show|Ignore|Throw|Print|Catch)[A-Z]`)

// exceptionIn is the type of the innermost exception that a line names, or "".
func exceptionIn(line string) (name string) {
	for rest := line + ": "; ; {
		before, after, found := strings.Cut(rest, "Exception: ")
		if !found {
			return name
		}
		start := len(before)
		for start > 0 && isWord(before[start-1]) {
			start--
		}
		word := before[start:] + "Exception"
		alone := start == len(before) && start > 0 && before[start-1] != '.' // as in "Caught Exception: "
		if !alone && !notAType.MatchString(word) && (name == "" || strings.Contains(before, "--->")) {
			name = word
		}
		rest = after
	}
}

// loggedAsError reports whether the frames at the start of text are those that
// Unity prints under a Debug.LogError. Nothing else in its log shows a level.
func loggedAsError(text []byte) bool {
	for i := 0; i < maxFrames && hasPrefix(text, "UnityEngine."); i++ {
		if hasPrefix(text, "UnityEngine.Debug:LogError") || hasPrefix(text, "UnityEngine.Debug:LogAssertion") {
			return true
		}
		_, text = cutLine(text)
	}
	return false
}
