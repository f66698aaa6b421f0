using System;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // A prefix for each number of parameters, which leaves the arguments for the next prefix.
    // Harmony's __args would do, but in the HarmonyX 2.9 of BepInEx 5.4 it makes invalid IL
    // for a method with an out number.
    static class SpyArguments
    {
        [ThreadStatic] public static object[] Taken;

        public static MethodInfo PrefixFor(MethodBase method) =>
            typeof(SpyArguments).GetMethods(BindingFlags.Static | BindingFlags.NonPublic)
                .FirstOrDefault(prefix => prefix.Name == nameof(Take) && prefix.GetParameters().Length == method.GetParameters().Length) ??
            throw new Failure("cannot_spy", TypeNames.Of(method) + " has more than 16 parameters");

        static void Take() => Taken = new object[0];
        static void Take(object __0) => Taken = new object[] { __0 };
        static void Take(object __0, object __1) => Taken = new object[] { __0, __1 };
        static void Take(object __0, object __1, object __2) => Taken = new object[] { __0, __1, __2 };
        static void Take(object __0, object __1, object __2, object __3) => Taken = new object[] { __0, __1, __2, __3 };
        static void Take(object __0, object __1, object __2, object __3, object __4) => Taken = new object[] { __0, __1, __2, __3, __4 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8, object __9) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8, __9 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8, object __9,
            object __10) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8, __9, __10 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8, object __9,
            object __10, object __11) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8, __9, __10, __11 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8, object __9,
            object __10, object __11, object __12) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8, __9, __10, __11, __12 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8, object __9,
            object __10, object __11, object __12, object __13) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8, __9, __10, __11, __12, __13 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8, object __9,
            object __10, object __11, object __12, object __13, object __14) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8, __9, __10, __11, __12, __13, __14 };
        static void Take(object __0, object __1, object __2, object __3, object __4, object __5, object __6, object __7, object __8, object __9,
            object __10, object __11, object __12, object __13, object __14, object __15) =>
            Taken = new object[] { __0, __1, __2, __3, __4, __5, __6, __7, __8, __9, __10, __11, __12, __13, __14, __15 };
    }
}
