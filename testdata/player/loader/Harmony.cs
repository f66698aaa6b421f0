using System;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Linq;
using System.Reflection;
using BepInEx.Logging;

[assembly: AssemblyVersion("2.9.0.0")]

// The part of HarmonyX's surface that the tests' mods use, with its signatures and its messages.
namespace HarmonyLib
{
    public enum HarmonyPatchType { All, Prefix, Postfix, Transpiler, Finalizer }

    public class Harmony
    {
        internal static readonly ManualLogSource Log = Logger.CreateLogSource("HarmonyX");

        public string Id { get; }

        public Harmony(string id) { Id = id; }

        public void PatchAll(Assembly assembly)
        {
            foreach (var type in AccessTools.GetTypesFromAssembly(assembly))
                if (type.IsDefined(typeof(HarmonyPatch))) PatchAll(type);
        }

        public void PatchAll(Type type)
        {
            foreach (var method in type.GetMethods(AccessTools.all))
            {
                var kind = method.GetCustomAttribute<PatchKind>()?.GetType().Name.Replace("Harmony", "") ?? method.Name;
                if (!Enum.TryParse(kind, out HarmonyPatchType patchType)) continue;
                var target = method.GetCustomAttribute<HarmonyPatch>() ?? type.GetCustomAttribute<HarmonyPatch>();
                var original = AccessTools.Method(target.type, target.name, target.arguments);
                if (original == null)
                    throw new HarmonyException("Patching exception in method null", new ArgumentException($"Undefined target method for patch method {Describe(method)}"));
                Detour.Of(original).Add(new Patch(Id, patchType, method));
            }
        }

        public MethodInfo Patch(MethodBase original, HarmonyMethod prefix = null, HarmonyMethod postfix = null,
            HarmonyMethod transpiler = null, HarmonyMethod finalizer = null, HarmonyMethod ilmanipulator = null)
        {
            if (transpiler != null || ilmanipulator != null) throw new NotSupportedException("the stub Harmony cannot change IL");
            if (prefix != null) Detour.Of(original).Add(new Patch(Id, HarmonyPatchType.Prefix, prefix.method, prefix.priority));
            if (postfix != null) Detour.Of(original).Add(new Patch(Id, HarmonyPatchType.Postfix, postfix.method, postfix.priority));
            if (finalizer != null) Detour.Of(original).Add(new Patch(Id, HarmonyPatchType.Finalizer, finalizer.method, finalizer.priority));
            return original as MethodInfo;
        }

        public void Unpatch(MethodBase original, MethodInfo patch) => Detour.Of(original).Remove(p => p.PatchMethod == patch);

        public void Unpatch(MethodBase original, HarmonyPatchType type, string harmonyID = "*") =>
            Detour.Of(original).Remove(p => (type == HarmonyPatchType.All || p.kind == type) && (harmonyID == "*" || p.owner == harmonyID));

        public void UnpatchSelf()
        {
            foreach (var method in GetAllPatchedMethods()) Unpatch(method, HarmonyPatchType.All, Id);
        }

        public static void UnpatchAll()
        {
            Log.LogWarning("UnpatchAll has been called - This will remove ALL HARMONY PATCHES.");
            foreach (var detour in Detour.All.Values) detour.Remove(_ => true);
        }

        public static IEnumerable<MethodBase> GetAllPatchedMethods() => Detour.All.Keys.ToList();
        public static Patches GetPatchInfo(MethodBase method) => Detour.All.TryGetValue(method, out var detour) ? new Patches(detour.Patches) : null;

        internal static string Describe(MethodBase m) =>
            $"{(m.IsStatic ? "static " : "")}{((m as MethodInfo)?.ReturnType.Name ?? "Void").Replace("Void", "void")} {m.DeclaringType.FullName}::{m.Name}" +
            $"({string.Join(", ", m.GetParameters().Select(p => $"{p.ParameterType.Name} {p.Name}"))})";
    }

    public static class Priority
    {
        public const int Last = 0, Normal = 400, First = 800;
    }

    public class HarmonyMethod
    {
        public MethodInfo method;
        public int priority = -1;

        public HarmonyMethod(MethodInfo method) { this.method = method; }
        public HarmonyMethod(Type methodType, string methodName, Type[] argumentTypes = null) : this(AccessTools.Method(methodType, methodName, argumentTypes)) { }
    }

    public class Patch
    {
        public readonly string owner;
        public readonly int priority;
        internal readonly HarmonyPatchType kind;

        public MethodInfo PatchMethod { get; }

        internal Patch(string owner, HarmonyPatchType kind, MethodInfo method, int priority = -1)
        {
            this.owner = owner;
            this.kind = kind;
            this.priority = priority == -1 ? Priority.Normal : priority;
            PatchMethod = method;
        }
    }

    public class Patches
    {
        public readonly ReadOnlyCollection<Patch> Prefixes, Postfixes, Transpilers, Finalizers;

        internal Patches(Patch[] all)
        {
            Func<HarmonyPatchType, ReadOnlyCollection<Patch>> only = kind => all.Where(p => p.kind == kind).ToList().AsReadOnly();
            Prefixes = only(HarmonyPatchType.Prefix);
            Postfixes = only(HarmonyPatchType.Postfix);
            Transpilers = only(HarmonyPatchType.Transpiler);
            Finalizers = only(HarmonyPatchType.Finalizer);
        }
    }

    public class HarmonyException : Exception
    {
        internal HarmonyException(string message, Exception inner) : base(message, inner) { }
    }

    [AttributeUsage(AttributeTargets.Class | AttributeTargets.Method)]
    public class HarmonyPatch : Attribute
    {
        internal readonly Type type;
        internal readonly string name;
        internal readonly Type[] arguments;

        public HarmonyPatch() { }
        public HarmonyPatch(Type declaringType, string methodName) { type = declaringType; name = methodName; }
        public HarmonyPatch(Type declaringType, string methodName, params Type[] argumentTypes) : this(declaringType, methodName) { arguments = argumentTypes; }
    }

    public abstract class PatchKind : Attribute { }
    public class HarmonyPrefix : PatchKind { }
    public class HarmonyPostfix : PatchKind { }
    public class HarmonyFinalizer : PatchKind { }

    public static class AccessTools
    {
        public static readonly BindingFlags all = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

        public static FieldInfo Field(Type type, string name) => type == null ? null : type.GetField(name, all) ?? Field(type.BaseType, name);

        public static MethodInfo Method(Type type, string name, Type[] parameters = null, Type[] generics = null)
        {
            var method = parameters == null ? type.GetMethod(name, all) : type.GetMethod(name, all, null, parameters, null);
            if (method == null) Harmony.Log.LogWarning($"AccessTools.Method: Could not find method for type {type} and name {name} and parameters ");
            return method;
        }

        public static Type[] GetTypesFromAssembly(Assembly assembly)
        {
            try { return assembly.GetTypes(); }
            catch (ReflectionTypeLoadException e)
            {
                Harmony.Log.LogWarning($"AccessTools.GetTypesFromAssembly: assembly {assembly} => {e}");
                return e.Types.Where(type => type != null).ToArray();
            }
        }
    }
}
