// With its line of dlls.txt, this references what published mods do.
using System.Linq;
using BepInEx;

[BepInPlugin("test.typical", "Typical", "1.0.0")]
public class Typical : BaseUnityPlugin
{
    public HarmonyLib.Harmony harmony;
    public Terminal terminal;
    public UnityEngine.Vector3 position;
    public System.Uri home;

    public int Count(int[] numbers) => numbers.Count();
}
