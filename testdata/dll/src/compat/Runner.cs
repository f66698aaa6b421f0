// Runs the named classes of Cases.cs on Mono with the real HarmonyX, and prints a line for
// each: its name, and after a tab what HarmonyX logged and what was thrown, if anything was.
using System;
using System.Reflection;
using HarmonyLib;

static class Runner
{
    static void Main(string[] names)
    {
        var cases = Assembly.Load("Cases");
        var logged = "";
        HarmonyLib.Tools.Logger.ChannelFilter = HarmonyLib.Tools.Logger.LogChannel.Warn | HarmonyLib.Tools.Logger.LogChannel.Error;
        HarmonyLib.Tools.Logger.MessageReceived += (_, e) => logged += e.Message + " ";
        foreach (var name in names)
        {
            var harmony = new Harmony(name);
            cases.GetType("Support").GetField("Patcher").SetValue(null, harmony);
            var thrown = logged = "";
            try
            {
                var type = cases.GetType(name, true);
                var run = type.GetMethod("Run", AccessTools.all);
                if (run != null) run.Invoke(null, null);
                else harmony.CreateClassProcessor(type).Patch(); // as PatchAll does with each class
            }
            catch (Exception e) { thrown = logged + e; }
            Console.WriteLine(name + "\t" + thrown.Replace('\n', ' '));
            harmony.UnpatchSelf();
        }
    }
}
