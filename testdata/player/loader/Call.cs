using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.ExceptionServices;

namespace HarmonyLib
{
    // One call of a patched method, and the values that its patches ask for by name.
    class Call
    {
        internal struct Slot
        {
            public Func<object> Get;
            public Action<object> Set;
        }

        readonly MethodBase original;
        readonly object instance;
        readonly object[] arguments;
        readonly Dictionary<Type, object> states = new Dictionary<Type, object>();
        object result;
        Exception thrown;
        bool runOriginal = true;

        internal Call(MethodBase original, object instance, object[] arguments)
        {
            this.original = original;
            this.instance = instance;
            this.arguments = arguments;
            var type = (original as MethodInfo)?.ReturnType ?? typeof(void);
            if (type.IsValueType && type != typeof(void)) result = Activator.CreateInstance(type);
        }

        internal object Run(Patch[] patches, Func<object> body)
        {
            try
            {
                // HarmonyX runs every prefix, even after one has skipped the original.
                foreach (var patch in patches.Where(p => p.kind == HarmonyPatchType.Prefix)) runOriginal &= !false.Equals(Apply(patch));
                if (runOriginal) result = body();
                foreach (var patch in patches.Where(p => p.kind == HarmonyPatchType.Postfix)) Apply(patch);
            }
            catch (Exception e) { thrown = e; }
            foreach (var patch in patches.Where(p => p.kind == HarmonyPatchType.Finalizer))
            {
                object replaced = Apply(patch);
                if (patch.PatchMethod.ReturnType != typeof(void)) thrown = (Exception)replaced;
            }
            if (thrown != null) ExceptionDispatchInfo.Capture(thrown).Throw();
            return result;
        }

        object Apply(Patch patch)
        {
            var slots = Bind(patch);
            var values = slots.Select(slot => slot.Get()).ToArray();
            object returned = Invoke(patch.PatchMethod, null, values);
            foreach (var parameter in patch.PatchMethod.GetParameters().Where(p => p.ParameterType.IsByRef))
                slots[parameter.Position].Set?.Invoke(values[parameter.Position]);
            return returned;
        }

        internal Slot[] Bind(Patch patch) => patch.PatchMethod.GetParameters().Select(p => Find(p.Name, patch.PatchMethod.DeclaringType)).ToArray();

        Slot Find(string name, Type patchClass)
        {
            switch (name)
            {
                case "__instance": return new Slot { Get = () => instance };
                case "__originalMethod": return new Slot { Get = () => original };
                case "__args": return new Slot { Get = () => arguments };
                case "__exception": return new Slot { Get = () => thrown };
                case "__runOriginal": return new Slot { Get = () => runOriginal };
                case "__result": return new Slot { Get = () => result, Set = value => result = value };
                case "__state": return new Slot { Get = () => states.TryGetValue(patchClass, out var state) ? state : null, Set = value => states[patchClass] = value };
            }
            if (name.StartsWith("___"))
            {
                var field = AccessTools.Field(original.DeclaringType, name.Substring(3));
                if (field == null) throw new ArgumentException($"No such field defined in class {original.DeclaringType.FullName}", name.Substring(3));
                return new Slot { Get = () => field.GetValue(instance), Set = value => field.SetValue(instance, value) };
            }
            int index = Array.FindIndex(original.GetParameters(), p => p.Name == name || "__" + p.Position == name);
            if (index < 0) throw new Exception($"Parameter \"{name}\" not found in method {Harmony.Describe(original)}");
            return new Slot { Get = () => arguments[index], Set = value => arguments[index] = value };
        }

        internal static object Invoke(MethodBase method, object instance, object[] arguments)
        {
            try { return method.Invoke(instance, arguments); }
            catch (TargetInvocationException e)
            {
                ExceptionDispatchInfo.Capture(e.InnerException).Throw();
                throw;
            }
        }
    }
}
