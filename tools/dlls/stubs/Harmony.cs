using System;
using System.Reflection;

[assembly: AssemblyVersion("2.9.0.0")]

namespace HarmonyLib
{
    public class Harmony
    {
        public Harmony(string id) { }
        public void PatchAll(Assembly assembly) { }
        public void UnpatchSelf() { }
        public MethodInfo Patch(MethodBase original, HarmonyMethod prefix = null, HarmonyMethod postfix = null,
            HarmonyMethod transpiler = null, HarmonyMethod finalizer = null, HarmonyMethod ilmanipulator = null) => null;
        public void Unpatch(MethodBase original, HarmonyPatchType type, string harmonyID = "*") { }
        public static Patches GetPatchInfo(MethodBase method) => null;
    }

    public enum HarmonyPatchType { All }

    public class HarmonyMethod
    {
        public int priority = -1;
        public HarmonyMethod(MethodInfo method) { }
    }

    public class Patch
    {
        public readonly string owner;
    }

    public class Patches
    {
        public readonly System.Collections.ObjectModel.ReadOnlyCollection<Patch> Prefixes, Finalizers;
    }

    public static class AccessTools
    {
        public static MethodInfo Method(Type type, string name, Type[] parameters = null, Type[] generics = null) => null;
    }

    public class HarmonyAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Class | AttributeTargets.Method, AllowMultiple = true)]
    public class HarmonyPatch : HarmonyAttribute
    {
        public HarmonyPatch(Type declaringType, string methodName) { }
        public HarmonyPatch(Type declaringType, string methodName, params Type[] argumentTypes) { }
    }
}
