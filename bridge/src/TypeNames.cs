using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // Reads and writes the names of types as C# spells them.
    static class TypeNames
    {
        static readonly Dictionary<string, Type> Keywords = new Dictionary<string, Type>
        {
            ["bool"] = typeof(bool), ["byte"] = typeof(byte), ["sbyte"] = typeof(sbyte), ["char"] = typeof(char),
            ["short"] = typeof(short), ["ushort"] = typeof(ushort), ["int"] = typeof(int), ["uint"] = typeof(uint),
            ["long"] = typeof(long), ["ulong"] = typeof(ulong), ["float"] = typeof(float), ["double"] = typeof(double),
            ["decimal"] = typeof(decimal), ["string"] = typeof(string), ["object"] = typeof(object),
        };

        // named finds a type whose name has no brackets. The result is null if any part is unknown.
        public static Type Parse(string name, Func<string, Type> named)
        {
            if (name.EndsWith("[]", StringComparison.Ordinal))
                return Parse(name.Substring(0, name.Length - 2), named)?.MakeArrayType();
            int open = name.IndexOf('<');
            if (open < 0 || name[name.Length - 1] != '>')
                return Keywords.TryGetValue(name, out Type keyword) ? keyword : named(name);
            Type[] arguments = Split(name.Substring(open + 1, name.Length - open - 2)).Select(part => Parse(part, named)).ToArray();
            return arguments.Contains(null) ? null : named(name.Substring(0, open) + "`" + arguments.Length)?.MakeGenericType(arguments);
        }

        // Cuts at the commas outside angle brackets.
        public static IEnumerable<string> Split(string list)
        {
            for (int i = 0, start = 0, depth = 0; i <= list.Length && list != ""; i++)
            {
                if (i == list.Length || list[i] == ',' && depth == 0)
                {
                    yield return list.Substring(start, i - start).Trim();
                    start = i + 1;
                }
                else
                    depth += list[i] == '<' ? 1 : list[i] == '>' ? -1 : 0;
            }
        }

        public static string Of(Type type)
        {
            if (type.HasElementType)
                return Of(type.GetElementType()) + (type.IsArray ? "[]" : "");
            string name = Keywords.FirstOrDefault(pair => pair.Value == type).Key ?? Bare(type);
            if (type.IsNested && !type.IsGenericParameter)
                name = Bare(type.DeclaringType) + "." + name;
            return type.IsGenericType ? name + "<" + string.Join(", ", type.GetGenericArguments().Select(Of)) + ">" : name;
        }

        static string Bare(Type type) => type.Name.Split('`')[0];

        // With its namespace and outer classes, and without type arguments.
        public static string Full(Type type) =>
            (type.IsNested ? Full(type.DeclaringType) + "." : type.Namespace == null ? "" : type.Namespace + ".") + Bare(type);

        public static string Of(MethodBase method) =>
            Of(method.DeclaringType) + (method.IsConstructor ? "" : "." + method.Name) +
            (method.IsGenericMethod ? "<" + string.Join(", ", method.GetGenericArguments().Select(Of)) + ">" : "") +
            "(" + string.Join(", ", method.GetParameters().Select(Of)) + ")";

        static string Of(ParameterInfo p) =>
            (!p.ParameterType.IsByRef ? "" : p.IsOut ? "out " : "ref ") + Of(p.ParameterType) + " " + p.Name + (p.IsOptional ? " = ..." : "");
    }
}
