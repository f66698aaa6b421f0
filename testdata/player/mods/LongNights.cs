// A mod that works: it patches the game, and has a command that shows the patch's effect.
using BepInEx;
using HarmonyLib;

[BepInPlugin("test.longnights", "Long Nights", "1.0.0")]
public class LongNights : BaseUnityPlugin
{
    void Awake()
    {
        new Harmony("test.longnights").PatchAll(typeof(LongNights).Assembly);
        new Terminal.ConsoleCommand("day_length", "prints the day's length", args => args.Context.AddString("OK: seconds=" + EnvMan.instance.m_dayLengthSec));
    }

    [HarmonyPatch(typeof(EnvMan), "Awake")]
    static class Lengthen
    {
        static void Postfix(EnvMan __instance) => __instance.m_dayLengthSec *= 2;
    }
}
