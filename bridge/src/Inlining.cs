using System;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // Refuses a spy that could miss calls. Harmony redirects a method's own code, and does not reach
    // the copies that Mono has compiled into its callers.
    //
    // The rule is mono_method_check_inlining, in Mono's mono/mini/method-to-ir.c: a method may be inlined
    // if it has fewer than 20 bytes of IL or asks for AggressiveInlining, unless it is NoInlining,
    // is synchronized or has a try block. Mono's further conditions only make it inline less.
    static class Inlining
    {
        static int Limit => int.TryParse(Environment.GetEnvironmentVariable("MONO_INLINELIMIT"), out int limit) ? limit : 20;

        public static void RequireEveryCallSeen(MethodBase method)
        {
            string name = TypeNames.Of(method);
            MethodBody body = method.GetMethodBody();
            Type returned = ((MethodInfo)method).ReturnType;
            if (body == null)
                throw new Failure("cannot_spy", name + " is native code");
            // Mono shares one compiled body among some instantiations of a generic method, and not among others.
            if (method.IsGenericMethod || method.DeclaringType.IsGenericType)
                throw new Failure("cannot_spy", name + " is generic");
            if (returned.IsByRef || CannotBeBoxed(returned) || method.GetParameters().Any(p => CannotBeBoxed(p.ParameterType)))
                throw new Failure("cannot_spy", name + " has a pointer, a span or a ref result");
            // Mono replaces many of its own library's methods with machine instructions, and comes with others compiled.
            if (method.DeclaringType.Assembly == typeof(object).Assembly)
                throw new Failure("cannot_spy", name + " is part of Mono");

            MethodImplAttributes flags = method.GetMethodImplementationFlags();
            int size = body.GetILAsByteArray().Length;
            bool aggressive = (flags & MethodImplAttributes.AggressiveInlining) != 0;
            if (size >= Limit && !aggressive || body.ExceptionHandlingClauses.Count > 0 || (flags & MethodImplAttributes.Synchronized) != 0 ||
                (flags & MethodImplAttributes.NoInlining) != 0 && CompiledAsNoInlining(method))
                return;
            throw new Failure("inlined", "Mono may have inlined " + name + (aggressive ? ", which asks for that" : ", which has only " + size + " bytes of IL") +
                ", so a spy could miss calls");
        }

        static bool CannotBeBoxed(Type type) =>
            type.IsByRef ? CannotBeBoxed(type.GetElementType()) :
            type.IsPointer || type.IsValueType && type.GetCustomAttributesData().Any(a => a.AttributeType.Name == "IsByRefLikeAttribute");

        // Patching a method sets its NoInlining flag in memory, too late for the callers that were
        // compiled before. So the flag is read from the file, with the Mono.Cecil that BepInEx brings.
        static bool CompiledAsNoInlining(MethodBase method)
        {
            Type cecil = Types.Find("Mono.Cecil:Mono.Cecil.ModuleDefinition");
            string file = method.DeclaringType.Assembly.Location;
            if (cecil == null || file == "")
                return false;
            using (var module = (IDisposable)cecil.GetMethod("ReadModule", new[] { typeof(string) }).Invoke(null, new object[] { file }))
            {
                object compiled = cecil.GetMethod("LookupToken", new[] { typeof(int) }).Invoke(module, new object[] { method.MetadataToken });
                Func<string, object> read = property => compiled == null ? null : Member.Find(compiled.GetType(), property)?.Get(compiled);
                // A preloader patch renumbers the methods in memory.
                return method.Name.Equals(read("Name")) && true.Equals(read("NoInlining"));
            }
        }
    }
}
