using System;
using System.Reflection;

[assembly: AssemblyVersion("2.9.0.0")]

namespace HarmonyLib
{
    public class Harmony
    {
        public Harmony(string id) { }
        public void PatchAll(Assembly assembly) { }
        public void PatchAll(Type type) { }
        public void UnpatchSelf() { }
        public MethodInfo Patch(MethodBase original, HarmonyMethod prefix = null, HarmonyMethod postfix = null,
            HarmonyMethod transpiler = null, HarmonyMethod finalizer = null, HarmonyMethod ilmanipulator = null) => null;
        public void Unpatch(MethodBase original, HarmonyPatchType type, string harmonyID = "*") { }
        public static Patches GetPatchInfo(MethodBase method) => null;
    }

    public enum HarmonyPatchType { All }

    public class Patch
    {
        public readonly string owner;
    }

    public class Patches
    {
        public readonly System.Collections.ObjectModel.ReadOnlyCollection<Patch> Prefixes, Finalizers;
    }

    public class HarmonyMethod
    {
        public int priority = -1;
        public HarmonyMethod(MethodInfo method) { }
        public HarmonyMethod(Type methodType, string methodName, Type[] argumentTypes = null) { }
    }

    public class CodeInstruction { }

    public static class AccessTools
    {
        public delegate ref F FieldRef<in T, F>(T instance);

        public static MethodInfo Method(Type type, string name, Type[] parameters = null, Type[] generics = null) => null;
        public static MethodInfo Method(string typeColonMethodname, Type[] parameters = null, Type[] generics = null) => null;
        public static MethodInfo DeclaredMethod(Type type, string name, Type[] parameters = null, Type[] generics = null) => null;
        public static FieldInfo Field(Type type, string name) => null;
        public static FieldInfo DeclaredField(Type type, string name) => null;
        public static MethodInfo PropertySetter(Type type, string name) => null;
        public static ConstructorInfo Constructor(Type type, Type[] parameters = null, bool searchForStatic = false) => null;
        public static Type Inner(Type type, string name) => null;
        public static FieldRef<T, F> FieldRefAccess<T, F>(string fieldName) => null;
    }

    public enum MethodType { Normal, Getter, Setter, Constructor, StaticConstructor, Enumerator }
    public enum ArgumentType { Normal, Ref, Out, Pointer }
    public enum HarmonyReversePatchType { Original, Snapshot }

    public class HarmonyAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Class | AttributeTargets.Method | AttributeTargets.Delegate, AllowMultiple = true)]
    public class HarmonyPatch : HarmonyAttribute
    {
        public HarmonyPatch() { }
        public HarmonyPatch(Type declaringType) { }
        public HarmonyPatch(Type declaringType, string methodName) { }
        public HarmonyPatch(Type declaringType, string methodName, params Type[] argumentTypes) { }
        public HarmonyPatch(Type declaringType, string methodName, Type[] argumentTypes, ArgumentType[] argumentVariations) { }
        public HarmonyPatch(Type declaringType, string methodName, MethodType methodType) { }
        public HarmonyPatch(Type declaringType, MethodType methodType, params Type[] argumentTypes) { }
        public HarmonyPatch(string assemblyQualifiedDeclaringType, string methodName) { }
        public HarmonyPatch(string methodName) { }
        public HarmonyPatch(Type[] argumentTypes) { }
    }

    public class HarmonyDelegate : HarmonyPatch { public HarmonyDelegate(Type declaringType, string methodName) { } }
    public class HarmonyReversePatch : HarmonyAttribute { public HarmonyReversePatch(HarmonyReversePatchType type = HarmonyReversePatchType.Original) { } }
    public class HarmonyPrefix : Attribute { }
    public class HarmonyPostfix : Attribute { }

    public class HarmonyArgument : Attribute
    {
        public HarmonyArgument(string originalName) { }
        public HarmonyArgument(int index) { }
        public HarmonyArgument(string originalName, string newName) { }
    }
}
