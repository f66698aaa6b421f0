// One symbol selects one DLL; see ../README.md.
using BepInEx;

[assembly: System.Reflection.AssemblyVersion("1.2.3.4")]

#if SEVERAL
namespace Mods
{
    [BepInPlugin("test.first", "First", "1.2")]
    [BepInDependency("test.plain")]
    [BepInDependency("test.absent", BepInDependency.DependencyFlags.SoftDependency)]
    [BepInDependency("test.library", "2.15")]
    [BepInIncompatibility("test.rival")]
    [BepInProcess("valheim.exe"), BepInProcess("valheim_server.exe")]
    public class First : BaseUnityPlugin { }

    [BepInDependency("test.first", "1.2"), BepInProcess("Valheim")]
    public abstract class Shared<T> : BaseUnityPlugin { }

    [BepInPlugin("test.second", "Second", "1.2.3.4"), BepInDependency("test.plain")]
    public class Second : Shared<Second> { }
}

#elif FRAMEWORK
namespace Framework
{
    [BepInDependency("test.library", "2.20.0")]
    public abstract class Root : BaseUnityPlugin { }

    public static class Bases
    {
        [BepInIncompatibility("test.rival")]
        public abstract class Mod<T> : Root { }
    }

    public class NoPlugin { }
}

#elif DERIVED
[BepInPlugin("test.derived", "Derived", "1.0.0")]
public class Derived : Framework.Bases.Mod<int> { }

#elif UNLOADABLE
[BepInPlugin("test.abstract", "Abstract", "1.0.0")]
public abstract class Abstract : BaseUnityPlugin { }

[BepInPlugin("test.behaviour", "Behaviour", "1.0.0")]
public class Behaviour : UnityEngine.MonoBehaviour { }

[BepInPlugin("test bad guid", "BadGuid", "1.0.0")]
public class BadGuid : BaseUnityPlugin { }

[BepInPlugin("test.noname", null, "1.0.0")]
public class NoName : BaseUnityPlugin { }

[BepInPlugin("test.beta", "Beta", "1.2.3-beta")]
public class Beta : BaseUnityPlugin { }

public class Outer
{
    [BepInPlugin("test.nested", "Nested", "1.0.0")]
    public class Nested : BaseUnityPlugin { }
}

#elif BAD_MINIMUM
[BepInPlugin("test.badminimum", "BadMinimum", "1.0.0"), BepInDependency("test.library", "v2")]
public class BadMinimum : BaseUnityPlugin { }

[BepInPlugin("test.bystander", "Bystander", "1.0.0")]
public class Bystander : BaseUnityPlugin { }

#elif UNICODE
namespace Größe
{
    // The name is over 127 bytes long, so its length takes two bytes.
    [BepInPlugin("test.unicode", "Þórr's 鍛冶場 🔨 ᚠᚢᚦᚨᚱᚲᚷᚹᚺᚾᛁᛃᛇᛈᛉᛊᛏᛒᛖᛗᛚᛜᛞᛟᚠᚢᚦᚨᚱᚲᚷᚹᚺᚾᛁᛃᛇᛈᛉᛊ \u001b[31m", "1.0.0")]
    public class Ære : BaseUnityPlugin { }
}
#endif
