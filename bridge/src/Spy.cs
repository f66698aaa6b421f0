using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // The calls of one method: of all its overloads unless one is named, and of all its overrides.
    sealed class Spy
    {
        const int MaxCalls = 10000, MaxValues = 2000000, CallsInReply = 500;

        public readonly List<MethodBase> Methods;
        readonly Type type;
        readonly List<SpiedCall> calls = new List<SpiedCall>(); // locked: any thread may call
        int values;
        string lost; // why calls are no longer recorded

        // The name is Type.Method or Type.Method(int, string).
        public Spy(string name)
        {
            string[] parts = name.TrimEnd(')', ' ').Split('(');
            int dot = parts[0].LastIndexOf('.');
            type = Types.Get(parts[0].Substring(0, dot));
            string method = parts[0].Substring(dot + 1).Trim();
            List<MethodBase> overloads = Member.Find(type, method)?.Methods.Where(Overload.Loadable).ToList();
            if (overloads == null || overloads.Count == 0)
                throw new Failure("no_member", TypeNames.Of(type) + " has no method " + method, Member.All(type).Where(pair => !pair.Value.IsData).Select(pair => pair.Key), method);
            Methods = parts.Length == 1 ? overloads : overloads.Where(m => ParameterTypes(m).SequenceEqual(TypeNames.Split(parts[1]).Select(Types.Get))).ToList();
            if (Methods.Count == 0)
                throw new Failure("no_overload", "there is no " + name, overloads.Select(TypeNames.Of));
            if (type.IsInterface || type.IsGenericType)
                throw new Failure("cannot_spy", TypeNames.Of(type) + " is an interface or a generic type");
            Methods = WithOverrides().Where(m => !m.IsAbstract).Select(AsDeclared).Distinct().ToList();
            Methods.ForEach(Inlining.RequireEveryCallSeen);
            SpyPatches.Add(this);
        }

        public List<string> ParameterNames() => Methods.SelectMany(method => method.GetParameters()).Select(p => p.Name).Distinct().ToList();

        static IEnumerable<Type> ParameterTypes(MethodBase method) =>
            method.GetParameters().Select(p => p.ParameterType.IsByRef ? p.ParameterType.GetElementType() : p.ParameterType);

        // Harmony tells apart two descriptions of one method.
        static MethodBase AsDeclared(MethodBase method) => MethodBase.GetMethodFromHandle(method.MethodHandle, method.DeclaringType.TypeHandle);

        public static IntPtr Slot(MethodBase method) => ((MethodInfo)method).GetBaseDefinition().MethodHandle.Value;

        // An override need not call its base, so each is patched too. What the type itself overrides is not.
        IEnumerable<MethodBase> WithOverrides()
        {
            List<MethodBase> own = Methods.GroupBy(Slot).Select(overridden => overridden.First()).ToList();
            var slots = new HashSet<IntPtr>(own.Where(method => method.IsVirtual && !method.IsFinal).Select(Slot));
            return slots.Count == 0 ? own : own.Concat(
                from derived in Types.All()
                where derived.IsSubclassOf(type)
                from method in MethodsOf(derived)
                where method.Name == own[0].Name && slots.Contains(Slot(method))
                select (MethodBase)method);
        }

        // A class that needs a mod which is not installed cannot load, and so has no objects to call.
        MethodInfo[] MethodsOf(Type derived)
        {
            try
            {
                // Unlike IsSubclassOf, IsAssignableFrom makes Mono load the class.
                return type.IsAssignableFrom(derived) ? derived.GetMethods(Member.Declared) : new MethodInfo[0];
            }
            catch (Exception e) when (e is TypeLoadException || e is System.IO.IOException)
            {
                return new MethodInfo[0];
            }
        }

        public void Record(SpiedCall call)
        {
            // A method that the type inherits also runs for the base class's other objects.
            if (call.Instance != null && !type.IsInstanceOfType(call.Instance))
                return;
            lock (calls)
            {
                if (call.Problem != null)
                    lost = lost ?? "a call could not be recorded: " + call.Problem;
                else if (calls.Count == MaxCalls || values > MaxValues)
                    lost = lost ?? "the spy is full after " + calls.Count + " calls";
                if (lost != null)
                    return;
                calls.Add(call);
                values += call.Size;
            }
        }

        public bool Recording => lost == null;

        public bool HasNews(int from)
        {
            lock (calls)
                return calls.Count > from || lost != null;
        }

        public Map Describe(int from, Func<object, object> encode)
        {
            SpyPatches.RequireInPlace(this);
            List<SpiedCall> page;
            bool more;
            lock (calls)
            {
                page = calls.Skip(from).Take(CallsInReply).ToList();
                more = calls.Count > from + page.Count;
            }
            return new Map { ["calls"] = page.Select(call => call.Describe(encode)).ToList(), ["more"] = more, ["lost"] = more ? null : lost };
        }
    }
}
