# Builds testdata/player, the working directory, into $1. $2 holds Mono's class libraries.
set -euo pipefail
out=$1 managed=$1/game/valheim_server_Data/Managed core=$1/doorstop4/BepInEx/core
mkdir -p "$managed" "$out/game/BepInEx/plugins" "$out"/doorstop{3,4}/{BepInEx/{core,config},doorstop_libs}

c() { gcc -std=gnu17 -O1 -Wall -Werror -o "$@" -ldl; }
cs() { mcs -target:library -warnaserror -lib:"$managed" -lib:"$core" -out:"$1" "${@:2}"; }
unity=-r:UnityEngine.CoreModule.dll

cp "$2"/{mscorlib,System,System.{Core,Configuration,Xml,Numerics},Mono.Security,Facades/netstandard}.dll "$managed"
install -D /usr/lib/libmono-native.so.0 "$managed/../lib/libmono-native.so" # where /etc/mono/config has it
c "$out/game/valheim_server.x86_64" player.c
cs "$managed/UnityEngine.CoreModule.dll" unity/{Debug,Engine,MonoBehaviour,Objects}.cs
cs "$managed/UnityEngine.dll" unity/Forwarders.cs $unity
cs "$managed/assembly_valheim.dll" game/*.cs $unity

cs "$core/BepInEx.dll" loader/{Chainloader,Config,Logging}.cs $unity
cs "$core/0Harmony.dll" loader/{Call,Detour,Harmony}.cs -r:BepInEx.dll
cp "$core"/*.dll "$out/doorstop3/BepInEx/core"
for version in 3 4; do
	cs "$out/doorstop$version/BepInEx/core/BepInEx.Preloader.dll" loader/Preloader.cs -d:DOORSTOP_$version $unity -r:BepInEx.dll
	c "$out/doorstop$version/doorstop_libs/libdoorstop_x64.so" loader/doorstop.c -DDOORSTOP_$version -shared -fPIC
	cp loader/BepInEx.cfg "$out/doorstop$version/BepInEx/config"
done

cs "$out/game/BepInEx/plugins/valheimCLI.dll" cli/*.cs $unity -r:assembly_valheim.dll,BepInEx.dll,0Harmony.dll
