// One symbol selects one DLL; see ../README.md.
using BepInEx;

#if PLAIN
[BepInPlugin("test.plain", "Plain", "1.0.0")]
public class Plain : BaseUnityPlugin { }

#elif PLAIN_2
[BepInPlugin("test.plain", "Plain", "2.0.0")]
public class Plain : BaseUnityPlugin { }

#elif LIBRARY
[BepInPlugin("test.library", "Library", "2.20.0")]
public class Library : BaseUnityPlugin { }

#elif OLD_LIBRARY
[BepInPlugin("test.library", "Library", "2.15.0")]
public class Library : BaseUnityPlugin { }

#elif DEPENDANT
[BepInPlugin("test.dependant", "Dependant", "1.0.0"), BepInDependency("test.library", "2.20.0")]
public class Dependant : BaseUnityPlugin { }

#elif RIVAL
[BepInPlugin("test.rival", "Rival", "1.0.0"), BepInIncompatibility("test.plain")]
public class Rival : BaseUnityPlugin { }

#elif SERVER_ONLY
[BepInPlugin("test.serveronly", "ServerOnly", "1.0.0"), BepInProcess("valheim_server.exe")]
public class ServerOnly : BaseUnityPlugin { }

#elif CYCLE_A
[BepInPlugin("test.cycle.a", "CycleA", "1.0.0"), BepInDependency("test.cycle.b")]
public class CycleA : BaseUnityPlugin { }

#elif CYCLE_B
[BepInPlugin("test.cycle.b", "CycleB", "1.0.0")]
[BepInDependency("test.cycle.a", BepInDependency.DependencyFlags.SoftDependency)]
public class CycleB : BaseUnityPlugin { }

#elif HELPER
public static class Helper
{
    public static string Greeting() => "hello";
}

#elif HELPER_USER
[BepInPlugin("test.helperuser", "HelperUser", "1.0.0")]
public class HelperUser : BaseUnityPlugin
{
    void Awake() => Logger.LogInfo(Helper.Greeting());
}

#elif PATCHER
public static class Patcher
{
    public static System.Collections.Generic.IEnumerable<string> TargetDLLs => new string[0];
}

#elif HOOK_USER
[BepInPlugin("test.hookuser", "HookUser", "1.0.0")]
public class HookUser : BaseUnityPlugin { }

#elif SHARED
[BepInPlugin("Shared", "Shared", "1.0.0")]
public class Shared : BaseUnityPlugin { }

[BepInPlugin("Shared.extra", "Extra", "1.0.0")]
public class Extra : BaseUnityPlugin { }

#elif NAMESAKE
[BepInPlugin("test.namesake", "test.plain", "1.0.0")]
public class Namesake : BaseUnityPlugin { }

#elif CLI_PACK
[BepInPlugin("valheimCLI.standard", "Standard", "1.0.0"), BepInDependency("valheimCLI.valheimCLI")]
public class Standard : BaseUnityPlugin { }

#elif SCRIPT_ENGINE
[BepInPlugin("com.bepis.bepinex.scriptengine", "Script Engine", "11.1")]
public class ScriptEngine : BaseUnityPlugin { }
#endif
