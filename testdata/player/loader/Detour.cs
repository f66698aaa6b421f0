using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;

namespace HarmonyLib
{
    // Sends a method's calls to its patches, by writing an x64 jump over the start of its machine code.
    // The jump is taken out while the original runs, so a recursive call, or another thread's, misses the patches.
    class Detour
    {
        internal static readonly Dictionary<MethodBase, Detour> All = new Dictionary<MethodBase, Detour>();
        static readonly List<Detour> Numbered = new List<Detour>();

        internal Patch[] Patches = new Patch[0];
        Patch[] applied = new Patch[0];
        readonly MethodBase original;
        readonly DynamicMethod replacement;
        readonly IntPtr code;
        readonly byte[] jump, overwritten;

        internal static Detour Of(MethodBase method) => All.TryGetValue(method, out var detour) ? detour : All[method] = new Detour(method);

        Detour(MethodBase method)
        {
            original = method;
            replacement = Replacement(Numbered.Count);
            Numbered.Add(this);
            typeof(DynamicMethod).GetMethod("CreateDynMethod", AccessTools.all).Invoke(replacement, null);
            var handle = (RuntimeMethodHandle)AccessTools.Field(typeof(DynamicMethod), "mhandle").GetValue(replacement);
            // mov r11, address; jmp r11
            jump = new byte[] { 0x49, 0xBB }.Concat(BitConverter.GetBytes((long)handle.GetFunctionPointer())).Concat(new byte[] { 0x41, 0xFF, 0xE3 }).ToArray();
            code = method.MethodHandle.GetFunctionPointer();
            overwritten = new byte[jump.Length];
            Marshal.Copy(code, overwritten, 0, overwritten.Length);
            Write(jump);
        }

        void Write(byte[] bytes) => Marshal.Copy(bytes, 0, code, bytes.Length);

        // As in HarmonyX, a patch that does not fit stays listed, and so fails each later patch of the method too.
        internal void Add(Patch patch)
        {
            Patches = Patches.Concat(new[] { patch }).OrderByDescending(p => p.priority).ToArray();
            try
            {
                foreach (var each in Patches) new Call(original, null, new object[original.GetParameters().Length]).Bind(each);
                applied = Patches;
            }
            catch (Exception e)
            {
                Harmony.Log.LogError($"Failed to patch {Harmony.Describe(original)}: {e}");
                throw new HarmonyException("IL Compile Error (unknown location)", e);
            }
        }

        internal void Remove(Func<Patch, bool> unwanted)
        {
            Patches = Patches.Where(p => !unwanted(p)).ToArray();
            applied = applied.Intersect(Patches).ToArray();
        }

        static object Dispatch(int number, object instance, object[] arguments)
        {
            var detour = Numbered[number];
            return new Call(detour.original, instance, arguments).Run(detour.applied, () =>
            {
                detour.Write(detour.overwritten);
                try { return Call.Invoke(detour.original, instance, arguments); }
                finally { detour.Write(detour.jump); }
            });
        }

        // A method of the original's signature that boxes its arguments for Dispatch, and copies ref arguments back.
        DynamicMethod Replacement(int number)
        {
            if (!original.IsStatic && original.DeclaringType.IsValueType) throw new NotSupportedException("the stub Harmony cannot patch a struct's method");
            var types = original.GetParameters().Select(p => p.ParameterType).ToArray();
            var self = original.IsStatic ? Type.EmptyTypes : new[] { original.DeclaringType };
            var result = (original as MethodInfo)?.ReturnType ?? typeof(void);
            var method = new DynamicMethod($"DMD<{original.DeclaringType}::{original.Name}>", result, self.Concat(types).ToArray(), original.DeclaringType, true);
            var il = method.GetILGenerator();
            var boxed = il.DeclareLocal(typeof(object[]));
            il.Emit(OpCodes.Ldc_I4, types.Length);
            il.Emit(OpCodes.Newarr, typeof(object));
            il.Emit(OpCodes.Stloc, boxed);
            for (int i = 0; i < types.Length; i++)
            {
                var type = types[i].IsByRef ? types[i].GetElementType() : types[i];
                il.Emit(OpCodes.Ldloc, boxed);
                il.Emit(OpCodes.Ldc_I4, i);
                il.Emit(OpCodes.Ldarg, (short)(self.Length + i));
                if (types[i].IsByRef) il.Emit(OpCodes.Ldobj, type);
                il.Emit(OpCodes.Box, type);
                il.Emit(OpCodes.Stelem_Ref);
            }
            il.Emit(OpCodes.Ldc_I4, number);
            il.Emit(original.IsStatic ? OpCodes.Ldnull : OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldloc, boxed);
            il.Emit(OpCodes.Call, typeof(Detour).GetMethod(nameof(Dispatch), AccessTools.all));
            for (int i = 0; i < types.Length; i++)
            {
                if (!types[i].IsByRef) continue;
                il.Emit(OpCodes.Ldarg, (short)(self.Length + i));
                il.Emit(OpCodes.Ldloc, boxed);
                il.Emit(OpCodes.Ldc_I4, i);
                il.Emit(OpCodes.Ldelem_Ref);
                il.Emit(OpCodes.Unbox_Any, types[i].GetElementType());
                il.Emit(OpCodes.Stobj, types[i].GetElementType());
            }
            if (result == typeof(void)) il.Emit(OpCodes.Pop);
            else il.Emit(OpCodes.Unbox_Any, result);
            il.Emit(OpCodes.Ret);
            return method;
        }
    }
}
