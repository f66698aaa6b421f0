// The plugin's identity alone. The simulator supplies its behaviour.
[assembly: System.Reflection.AssemblyVersion("1.1.0.0")]

namespace valheimCLI
{
    [BepInEx.BepInPlugin("valheimCLI.valheimCLI", "valheimCLI", "1.1.0")]
    public class SimulatedPlugin : BepInEx.BaseUnityPlugin { }
}
