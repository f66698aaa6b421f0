// A mod with one of each kind of member that vt.clr must reach.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using BepInEx;
using HarmonyLib;
using UnityEngine;

namespace Specimens
{
    [BepInPlugin("test.specimens", "Specimens", "1.0.0")]
    public class Specimens : BaseUnityPlugin
    {
        static Specimens instance;
        internal static int rungAt;

        void Awake() => instance = this;

        static void SpeakGerman() => Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        static string Local(float number) => number.ToString();
        static void RingAfter(int frames) => instance.StartCoroutine(After(frames, () => { rungAt = Time.frameCount; Bell.Ring("late"); }));
        static string Password() => Environment.GetCommandLineArgs().SkipWhile(word => word != "-password").ElementAt(1);

        static IEnumerator After(int frames, Action act)
        {
            while (frames-- > 0) yield return null;
            act();
        }
    }

    [Flags]
    enum Marks { None = 0, Red = 1, Blue = 2 }

    static class Values
    {
        const int Fixed = 7;
        static readonly int Settled = 8;
        internal static long big = long.MinValue;
        internal static float fraction = 0.1f;
        internal static string text = "ü\"\n";
        internal static Marks marks = Marks.Red | Marks.Blue;
        internal static int? maybe = null;
        internal static byte[] bytes = { 0, 255, 10 };
        internal static int[] numbers = { 10, 20, 30 };
        internal static List<string> names = new List<string> { "a", null, "c" };
        internal static Dictionary<string, int> counts = new Dictionary<string, int> { ["wood"] = 3 };
        internal static HashSet<int> set = null;
        internal static UnityEngine.Object kept = null;

        static int Sum => Fixed + Settled;
        static int[] Many(int count) => new int[count];
        static IEnumerable<int> Endless() { while (true) yield return 1; }
    }

    static class Calls
    {
        static string Pick(int a) => "int";
        static string Pick(long a) => "long";
        static string Pick(float a) => "float";
        static string Pick(string a) => "string";
        static string Pick(Vector3 a) => "Vector3";
        static string Pick(Character a) => "Character";
        static string Pick(Humanoid a) => "Humanoid";
        static string Tie(int a, float b) => "first";
        static string Tie(float a, int b) => "second";
        static string Optional(int a, string b = "b", Marks c = Marks.Blue, Vector3 d = default(Vector3)) => $"{a} {b} {c} {d.x}";
        static string Boxed(params object[] values) => string.Join(" ", values.Select(value => value?.GetType().Name ?? "null"));
        static string NameOf<T>() => typeof(T).Name;
        static string Inferred<T>(List<T> list) => typeof(T).Name;
        static void Fail() => throw new InvalidOperationException("no fuel");

        static bool Divide(int a, out int half, ref string note)
        {
            half = a / 2;
            note += "!";
            return a % 2 == 0;
        }
    }

    // Each method that is to be spied on has at least 20 bytes of IL.
    class Bell
    {
        internal static int rung;

        public static string Ring(string how) => string.Concat(how, ":", (++rung).ToString());
        public static string Ring(int times) => string.Concat("x", times.ToString(), (++rung).ToString());
        public static void Crack(int depth) { if (depth > 0) throw new InvalidOperationException("cracked at " + depth); }
        public static int Load(List<string> items, byte[] bytes) { items.Clear(); Array.Clear(bytes, 0, bytes.Length); return items.Count + bytes.Length; }
        public static void RingOften(int times) { while (times-- > 0) Ring(times); }
        public static void RingElsewhere() { var thread = new Thread(() => Ring("thread")); thread.Start(); thread.Join(); }
        public virtual string Sound() => string.Concat("ding", " ", (++rung).ToString());

        public static bool Split(ref Marks marks, ref bool flag, out float a, out double b, out long c, out Vector3 d, out string e, out int f)
        {
            marks |= Marks.Blue;
            flag = !flag;
            a = 1.5f; b = 2.5; c = 3; d = new Vector3(4, 0, 0); e = "five"; f = 6;
            return true;
        }
    }

    class Gong : Bell
    {
        public override string Sound() => string.Concat("gong", " ", (++rung).ToString());
    }

    class Chime : Bell
    {
        public override string Sound() => string.Concat("chime", " ", base.Sound(), " ", rung.ToString());
    }

    // Mono's limit lies between these two. Caller is compiled before either is patched.
    static class Sizes
    {
        internal static int seen;

        public static int Bytes19(int a) => -(a + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8);
        public static int Bytes20(int a) => a + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 1;
        [MethodImpl(MethodImplOptions.AggressiveInlining)] public static int Eager(int a) => a + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 1 + 2;
        [MethodImpl(MethodImplOptions.NoInlining)] public static int Kept(int a) => a;
        [MethodImpl(MethodImplOptions.NoInlining)] public static int Caller(int a) => Bytes19(a) + Bytes20(a) + Eager(a) + Kept(a);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int Throw() => throw new InvalidOperationException("always");

        static int SizeOf(string name) => AccessTools.Method(typeof(Sizes), name).GetMethodBody().GetILAsByteArray().Length;
        static void Count() => seen++;
        static void PatchAsAModWould(string name) => new Harmony("test.specimens").Patch(AccessTools.Method(typeof(Sizes), name), new HarmonyMethod(typeof(Sizes), nameof(Count)));
    }

    // Another mod's patches of Bell.Ring(string).
    static class Rival
    {
        static bool Prefix(ref string how) { how = how.ToUpperInvariant(); return how != "MUTE"; }
        static void Postfix(ref string __result) => __result = "[" + __result + "]";

        static void Patch() => new Harmony("test.rival").Patch(AccessTools.Method(typeof(Bell), "Ring", new[] { typeof(string) }),
            new HarmonyMethod(typeof(Rival), nameof(Prefix)) { priority = Priority.First }, new HarmonyMethod(typeof(Rival), nameof(Postfix)) { priority = Priority.Last });

        static void RemoveEveryPatch(string name) => new Harmony("test.rival").Unpatch(AccessTools.Method(typeof(Bell), name), HarmonyPatchType.All);
    }
}
