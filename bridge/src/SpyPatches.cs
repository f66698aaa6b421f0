using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using HarmonyLib;

namespace VtluaBridge
{
    // The Harmony patches behind the spies: the same few on a method, however many
    // spies it has. The prefixes run before every mod's and the finalizer after, so a spy sees the
    // arguments that the caller gave and the result that it got. None changes anything.
    static class SpyPatches
    {
        // Replaced and never changed, since any thread reads it.
        static volatile Dictionary<IntPtr, Spy[]> spies = new Dictionary<IntPtr, Spy[]>();

        [ThreadStatic] static SpiedCall running;
        [ThreadStatic] static bool recording;

        static Harmony harmony;

        static MethodInfo Own(string name) => typeof(SpyPatches).GetMethod(name, BindingFlags.Static | BindingFlags.NonPublic);

        // Harmony does not box a struct for __instance, and refuses __result of a void method.
        static MethodInfo Prefix(MethodBase method) => Own(method.DeclaringType.IsValueType ? nameof(BeforeStruct) : nameof(Before));
        static MethodInfo Finalizer(MethodBase method) => Own(((MethodInfo)method).ReturnType == typeof(void) ? nameof(AfterVoid) : nameof(After));

        static Spy[] On(MethodBase method) => spies.TryGetValue(method.MethodHandle.Value, out Spy[] found) ? found : new Spy[0];

        static void Set(MethodBase method, IEnumerable<Spy> now) =>
            spies = new Dictionary<IntPtr, Spy[]>(spies) { [method.MethodHandle.Value] = now.ToArray() };

        public static void Add(Spy spy)
        {
            harmony = harmony ?? new Harmony(Plugin.Guid);
            try
            {
                foreach (MethodBase method in spy.Methods)
                {
                    Set(method, On(method).Concat(new[] { spy }));
                    if (On(method).Length > 1)
                        continue;
                    harmony.Patch(method, new HarmonyMethod(SpyArguments.PrefixFor(method)) { priority = int.MaxValue });
                    harmony.Patch(method, new HarmonyMethod(Prefix(method)) { priority = int.MaxValue - 1 },
                        finalizer: new HarmonyMethod(Finalizer(method)) { priority = int.MinValue });
                }
            }
            catch (Exception)
            {
                Remove(new[] { spy });
                throw;
            }
        }

        public static void Remove(Spy[] gone)
        {
            MethodBase[] methods = gone.SelectMany(spy => spy.Methods).Distinct().Where(method => On(method).Any()).ToArray();
            foreach (MethodBase method in methods)
                Set(method, On(method).Except(gone));
            foreach (MethodBase method in methods.Where(method => !On(method).Any()))
                harmony.Unpatch(method, HarmonyPatchType.All, Plugin.Guid);
        }

        public static void RequireInPlace(Spy spy)
        {
            foreach (MethodBase method in spy.Methods)
            {
                Patches patches = Harmony.GetPatchInfo(method);
                if (patches == null || !patches.Prefixes.Any(p => p.owner == Plugin.Guid) || !patches.Finalizers.Any(p => p.owner == Plugin.Guid))
                    throw new Failure("spy_removed", "a mod has removed the spy's patch from " + TypeNames.Of(method));
            }
        }

        static void BeforeStruct(MethodBase __originalMethod, out SpiedCall __state) => Before(__originalMethod, null, out __state);

        static void Before(MethodBase __originalMethod, object __instance, out SpiedCall __state)
        {
            object[] arguments = SpyArguments.Taken;
            SpyArguments.Taken = null;
            __state = null;
            if (recording) // the spied method is one that recording uses
                return;
            recording = true;
            try
            {
                Spy[] listening = On(__originalMethod).Where(spy => spy.Recording && !IsBaseCall(spy, __originalMethod, __instance)).ToArray();
                running = __state = new SpiedCall(__originalMethod, __instance, listening.Length > 0 ? arguments : new object[0], listening) { Outer = running };
            }
            finally
            {
                recording = false;
            }
        }

        // An override that calls its base has been called once, not twice.
        static bool IsBaseCall(Spy spy, MethodBase method, object instance)
        {
            for (SpiedCall outer = running; outer != null && method.IsVirtual; outer = outer.Outer)
                if (ReferenceEquals(outer.Instance, instance) && Spy.Slot(outer.Method) == Spy.Slot(method))
                    return outer.Method.DeclaringType.IsSubclassOf(method.DeclaringType) && spy.Methods.Any(m => m.MethodHandle == outer.Method.MethodHandle);
            return false;
        }

        static void AfterVoid(SpiedCall __state, Exception __exception) => After(__state, null, __exception);

        static void After(SpiedCall __state, object __result, Exception __exception)
        {
            // Harmony runs the finalizers again when another mod's has thrown.
            if (__state == null || running != __state)
                return;
            running = __state.Outer;
            recording = true;
            try
            {
                __state.End(__result, __exception);
            }
            finally
            {
                recording = false;
            }
        }
    }
}
