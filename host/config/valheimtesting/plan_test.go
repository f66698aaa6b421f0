package valheimtesting

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/internal/fixture"
)

var (
	md5Text    = strings.Repeat("Ab", 16)
	sha256Text = strings.Repeat("c", 64)
)

// value is base with more fields laid over it. Both are the inside of a JSON
// object, written with ' for ", and with $MD5 and $SHA for hashes.
func value(t *testing.T, base, more string) any {
	t.Helper()
	var all decode.Object
	for _, fields := range []string{more, base} {
		parsed, err := decode.JSON([]byte("{" + strings.NewReplacer("'", `"`, "$MD5", md5Text, "$SHA", sha256Text).Replace(fields) + "}"))
		fixture.Must(t, err)
		for _, m := range parsed.(decode.Object) {
			if _, overlaid := all.Get(m.Key); !overlaid {
				all = append(all, m)
			}
		}
	}
	return all
}

const (
	owned       = `'mode':'owned', 'install':'/games/valheim', 'port':5689, 'character':'tester'`
	attached    = `'mode':'attach', 'port':5689, 'character':'tester', 'pins':{'valheimCLI.valheimCLI':'$MD5'}`
	installPins = `'installPins':{'game':'$SHA','loader':'$SHA','patchers':'$SHA'}`
	hostWorld   = `'hostWorld':{'world':{'source':'/fx','sha256':{'Meadow\\_main.0.fwl2':'$SHA'}}, 'worldUid':'-7'}`
	server      = `'runtime':{'source':'/srv/vh'}, 'world':{'source':'C:\\fx'}, 'arguments':['-batchmode','-nographics','-savedir','{world}','-world','Meadow']`
)

func client(t *testing.T, base, more string) *spec.Game {
	t.Helper()
	c, err := ReadClient(t.Context(), nil, value(t, base, more), ClientOptions{})
	fixture.Must(t, err)
	return c
}

func TestClientDefaults(t *testing.T) {
	c := client(t, owned, hostWorld)
	got := []any{c.Host, c.StartSeconds, c.BepInExSeconds, c.JoinSeconds, c.ArrivalSeconds, c.HostWorld.SaveSeconds, c.Disposable(), c.Targetable}
	if want := []any{"127.0.0.1", 300, 60, 180, 120, 120, true, false}; !reflect.DeepEqual(got, want) {
		t.Error(got)
	}
}

func TestClientRefusals(t *testing.T) {
	const operator = ": belongs to the operator"
	for _, c := range []struct {
		base, more string
		want       []string
	}{
		{``, ``, []string{"mode: Client mode is owned or attach.", "port: must be", "character: is required", "Pin the client's exact ValheimCLI MD5."}},
		{owned, `'install':'games/valheim', 'host':'10.0.0.2'`, []string{"install: an owned client needs the full path", "host: an owned client runs on this machine"}},
		{owned, `'install':'C:\\games\\valheim', 'host':'localhost', 'architecture':'x64', 'join':'[::1]:2456'`, nil},
		{owned, `'install':'C:\\games\temp'`, []string{"install: ... a single backslash"}},
		{attached, `'install':'/x', 'launchArguments':['a'], 'architecture':'x64', 'inPlace':true, 'environment':{'A':'b'}, 'cliManifest':'/m', ` + installPins,
			[]string{"install" + operator, "install_pins" + operator, "launch_arguments" + operator, "architecture" + operator, "in_place" + operator, "environment" + operator, "cli_manifest" + operator}},
		{attached, `'host':'10.0.0.2', 'launchArguments':[], 'inPlace':false`, nil},
		{attached, `'host':'', 'port':1023`, []string{"host: must be one", "port: ... 1024 to 65535"}},
		{owned, `'architecture':'x86'`, []string{"neither x64 nor arm64"}},
		{owned, `'architecture':'arm64', 'install':'D:/Valheim'`, []string{"a Windows client is x64 only"}},
		{owned, `'cliManifest':'m.json'`, []string{"cli_manifest: must be a full path"}},
		{owned, hostWorld + `, 'join':'a:1', 'passwordVariable':'P', 'crossplay':true`, []string{"join: ... joins no server", "password_variable: ... joins no server", "crossplay: ... joins no server"}},
		{attached, hostWorld + `, 'host':'10.0.0.2'`, []string{"a hosting client runs on this machine"}},
		{owned, hostWorld + `, 'joinsHost':true, 'join':'a:1', 'passwordVariable':'P', 'crossplay':true`, []string{"join: ... by identity", "password_variable:", "crossplay:", "host_world:"}},
		{owned, `'crossplay':true, 'join':'a:1', 'passwordVariable':'P'`, []string{"joins a lobby", "would carry the password as text"}},
		{owned, `'join':'a b', 'character':'a\u00a0b', 'passwordVariable':'a\n'`, []string{"join: must be a single token", "password_variable: must be a single token", "character: must be a single token"}},
		{owned, `'join':'a:70000', 'character':'../a'`, []string{"join: is not a server's address", "character: is a name, not a file"}},
		{owned, `'startSeconds':9, 'bepInExSeconds':4, 'joinSeconds':901, 'arrivalSeconds':601`, []string{"start_seconds: 9 is out of range ... 10 to 1800", "5 to 1800", "10 to 900", "10 to 600"}},
		{owned, `'startSeconds':1800, 'bepInExSeconds':5, 'joinSeconds':10, 'arrivalSeconds':600`, nil},
		{owned, `'capabilities':['a/b','a','a/b/c','a/b']`, []string{`"a" is not owner/command`, `"a/b/c" is not`, `"a/b" is listed twice`}},
		{owned, `'pins':{'WorldUID':'7','world':'any'}`, []string{"pins: WorldUID: the runner pins the server's world", "pins: world:"}},
		{attached, `'pins':{'a':'$MD5'}`, []string{"Pin the client's exact ValheimCLI MD5."}},
		{owned, `'pins':{'valheimCLI.valheimCLI':'absent'}`, []string{"Pin the client's exact ValheimCLI MD5."}},
		{owned, `'pins':{'a':'any','b':'abcdef01','My Mod':'absent','C':'absent','c':'absent'}`, []string{`"My Mod": is not a plugin's`, "pins: a: needs an exact MD5 or absent", "pins: b:", "repeats the pin C"}},
		{owned, `'inPlace':true`, []string{"install_pins: a client that runs in place must pin", "exact ValheimCLI MD5"}},
		{owned, `'installPins':{'game':'$SHA','loader':'1'}`, []string{"install_pins: loader: must be a SHA256", "install_pins: patchers:"}},
		{owned, `'installPins':{'game':'$SHA','bepinexCore':'$SHA'}`, []string{"bepinexCore: unknown field"}},
		{owned, `'launchArguments':['-console','savedir','--Doorstop-enabled','-LOGFILE','--savedir=x','-savedir']`,
			[]string{"--Doorstop-enabled would override the loader", "-LOGFILE would move the log", "--savedir is ignored by a client", "-savedir is ignored"}},
		{owned, `'environment':{'1A':'','DYLD_X':'','LD_PRELOAD':'','LD_OTHER':'','M':'a\nb','doorstop_initialized':''}`,
			[]string{"is not a variable's name", "DYLD_X: would override the loader", "LD_PRELOAD:", "M: must be a single line", "doorstop_initialized:"}},
		{owned, `'hostWorld':{'saveSeconds':0, 'saveDirectory':'saves'}`,
			[]string{"host_world: world: source: must be", "must be pinned file by file", "is not a world UID", "save_directory: must be a full path", "1 to 600"}},
		{owned, strings.Replace(hostWorld, "'-7'", "7", 1), []string{"worldUid: must be a string ... loses digits"}},
		{owned, strings.Replace(hostWorld, "'-7'", "'007'", 1), []string{`"007" is not a world UID`}},
		{owned, strings.Replace(hostWorld, `Meadow\\_main.0.fwl2`, "readme.txt", 1), []string{"host_world: world: sha256:"}},
		{owned, `'hostWorld':{'create':{'name':'New-1','seed':'Abc1'}, 'crossplay':true}`, nil},
		{owned, strings.Replace(hostWorld, "'-7'", "'7', 'create':{'name':'com1','seed':'a b'}", 1), []string{"world: a world to create", "world_uid: a world to create", "a device's name", "is not a seed"}},
		{owned, `'hostWorld':{'create':{'name':'_ab','seed':'a'}}`, []string{"is not a world's name"}},
	} {
		_, err := ReadClient(t.Context(), nil, value(t, c.base, c.more), ClientOptions{})
		if fixture.Problems(t, err, c.want...); err != nil && !fault.Is(err, fault.Invalid) {
			t.Error(fault.KindOf(err), err)
		}
	}
}

func TestAWrongTypeCountsOnceAndHidesNothing(t *testing.T) {
	_, err := ReadClient(t.Context(), nil, value(t, owned, `'joinSecond':1, 'port':true, 'startSeconds':1`), ClientOptions{})
	if got := fault.Split(err); len(got) != 3 || !strings.Contains(got[2].Error(), "start_seconds: 1 is out of range") {
		t.Error(err)
	}
}

func TestClientOptions(t *testing.T) {
	_, err := ReadClient(t.Context(), nil, value(t, owned, `'pins':{'A':'absent','b':'$MD5'}`), ClientOptions{Absent: []string{"a", "b", "c"}})
	fixture.Problems(t, err, "must pin b=absent", "must pin c=absent")
	_, err = ReadClient(t.Context(), nil, value(t, owned, installPins), ClientOptions{InPlace: true})
	fixture.Problems(t, err, "exact ValheimCLI MD5")
	_, err = ReadClient(t.Context(), nil, value(t, attached, ``), ClientOptions{InPlace: true})
	fixture.Problems(t, err)
}

func TestAFileIsNamedInItsProblems(t *testing.T) {
	path := filepath.Join(fixture.Dir(t, fixture.Files{"p.json": "\xef\xbb\xbf{\"Mode\": \"owned\",\r\n\"install\": \"/v\", \"port\": 5689}"}), "p.json")
	_, err := ReadClient(t.Context(), nil, path, ClientOptions{})
	fixture.Problems(t, err, path+": character: is required")
}

func TestExpectations(t *testing.T) {
	c := client(t, attached, `'pins':{'zed':'absent','valheimCLI.valheimCLI':'$MD5'}`)
	menu := "cli_expect --strict valheimCLI.valheimCLI=" + strings.ToLower(md5Text) + " zed=absent"
	if world := c.Pins.InWorld("-7").Command(); c.Pins.Command() != menu || world != menu+" worlduid=-7" {
		t.Error(c.Pins.Command(), world)
	}
	for _, uid := range []string{"", "+7", "7 a=any", "9223372036854775808", "-0"} {
		fixture.Problems(t, spec.CheckUID(uid), "is not a world UID")
	}
	if got := (spec.Pins{"A": md5Text, "seed": "AbC"}).With(spec.Pins{"a": spec.Absent}).File(); got != "a=absent\nseed=AbC\n" {
		t.Error(got)
	}
}

func TestThePasswordComesFromTheEnvironment(t *testing.T) {
	const joins = `'join':'a:1', 'passwordVariable':'VT_TEST_PASSWORD'`
	t.Setenv("VT_TEST_PASSWORD", "")
	fixture.Problems(t, client(t, owned, joins).CheckPasswordSource(), "VT_TEST_PASSWORD is not set")
	fixture.Problems(t, client(t, attached, joins).CheckPasswordSource())
	t.Setenv("VT_TEST_PASSWORD", "hunter2")
	fixture.Problems(t, client(t, owned, joins).CheckPasswordSource())
	err := client(t, owned, joins+`, 'environment':{'vt_test_password':'hunter2'}`).CheckPasswordSource()
	if fixture.Problems(t, err, "holds the password variable"); strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}

func TestServerRefusals(t *testing.T) {
	const attach = `'mode':'attach', 'port':5555, 'pins':{'worlduid':'7','a':'absent'}`
	for _, c := range []struct {
		base, more string
		want       []string
	}{
		{server, `'environment':{'LD_LIBRARY_PATH':'{runtime}'}, 'pins':{'world':'any','a':'$MD5'}, 'quitSeconds':0`, nil},
		{``, ``, []string{"runtime: source:", "world: source:", "needs -batchmode", "needs -nographics", "exactly one -savedir {world}"}},
		{server, `'mode':'remote'`, []string{"Server mode is owned or attach."}},
		{server, `'host':'box', 'runtimePins':{'game':'$SHA','loader':'$SHA'}`, []string{"an owned server runs on this machine", "runtime_pins: patchers"}},
		{server, `'arguments':['-BatchMode','-nographics','-savedir','{world}','-savedir','/x','-crossplay','-logFile','x','-port']`,
			[]string{"exactly one -savedir", "-crossplay is added by the launch", "-port needs a port number"}},
		{server, `'crossplay':true`, []string{"crossplay: needs exactly one -port"}},
		{server, `'crossplay':true, 'arguments':['-batchmode','-nographics','-savedir','{world}','-port','2456']`, []string{"not 2456"}},
		{server, `'environment':{'Doorstop_Enabled':'0'}`, []string{"would override the loader"}},
		{server, `'pins':{'a':'absent','b':'any','worldfiles':'$MD5','worlduid':'x','seed':'a b'}`,
			[]string{"pins: a: an owned server pins only what it loads", "pins: b: needs an exact MD5", "seed: must be a single token", "worldfiles:", "is not a world UID"}},
		{server, `'port':80, 'startupSeconds':0, 'commandSeconds':121, 'quitSeconds':-1`, []string{"port:", "1 to 3600", "1 to 120", "0 to 1800"}},
		{server, `'logScan':{'mine':{'line':'(?<=a)b','severity':'Failure','reason':'r'}}`, []string{"log_scan: mine"}},
		{attach, ``, nil},
		{attach, `'pins':{}, 'arguments':['-x']`, []string{"arguments: belongs to the operator", "must pin its world"}},
	} {
		_, err := ReadServer(value(t, c.base, c.more))
		fixture.Problems(t, err, c.want...)
	}
}

func TestAServerPlanKeepsItsRunnersFields(t *testing.T) {
	s, err := ReadServer(value(t, server, `'client':{'a':[1]}, 'environment':{'P':'{port} {runtime}'}`))
	fixture.Must(t, err)
	if _, kept := s.Extra.Get("client"); !kept || len(s.Extra) != 1 || s.StartSeconds != 300 || s.CommandSeconds != 30 || s.QuitSeconds != 120 {
		t.Errorf("%+v", s)
	}
	if e := s.Expanded("/{world}", "/w"); e.Arguments[3] != "/w" || e.Variables["P"] != "5577 /{world}" {
		t.Error(e.Arguments, e.Variables)
	}
	beside := func(c *spec.Game) error { return spec.Of(s, c).Complete(c) }
	fixture.Problems(t, beside(client(t, owned, ``)))
	fixture.Problems(t, beside(client(t, owned, `'port':5577, 'host':'localhost'`)), "also the server's ValheimCLI port")
}

func TestABootChangesNoPlan(t *testing.T) {
	for _, read := range []func() *spec.Game{
		func() *spec.Game {
			return client(t, owned, hostWorld+`, 'capabilities':['a/b'], 'launchArguments':['a']`)
		},
		func() *spec.Game { s, _ := ReadServer(value(t, server, `'environment':{'A':'{port}'}`)); return s },
	} {
		plan := read()
		booted := spec.Of(plan).Copy()
		g := booted.Games[0]
		g.Need("c/d")
		fixture.Must(t, booted.Complete(g))
		if g.Expanded("/r", "/w"); g.WorldPassword == "" || !reflect.DeepEqual(plan, read()) {
			t.Errorf("%+v became %+v", plan, g)
		}
	}
}

func TestPinnedFile(t *testing.T) {
	path := filepath.Join(fixture.Dir(t, fixture.Files{"a": ""}), "a")
	file := PinnedFile{decode.Path(path), "E3B0C44298FC1C149AFBF4C8996FB92427AE41E4649B934CA495991B7852B855"}
	if got, err := file.Verified(); got != path || file.Validate() != nil {
		t.Error(got, err)
	}
	fixture.Must(t, os.WriteFile(path, []byte("x"), 0o644))
	_, err := file.Verified()
	fixture.Problems(t, err, path+" changed after it was pinned.")
	fixture.Must(t, os.Remove(path))
	_, err = file.Verified()
	fixture.Problems(t, err, "cannot be read")
	fixture.Problems(t, PinnedFile{"a", "b"}.Validate(), "source: must be a full path", "sha256: must be a SHA256")
}
