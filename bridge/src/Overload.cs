using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // A method together with the arguments that fit it.
    sealed class Overload
    {
        MethodBase method;
        ParameterInfo[] parameters;
        Conversion[] conversions; // null for a parameter that is out or left to its default
        int cost, leftOut, rank;

        // As in C#: the best fit, then a plain method before a generic or params one, then the fewest defaults.
        public static Overload Choose(IList<MethodBase> methods, List<object> arguments, string name)
        {
            Overload[] fits = methods.Where(Loadable).SelectMany(method => Fits(method, arguments)).Where(fit => fit != null)
                .OrderBy(fit => fit.cost).ThenBy(fit => fit.rank).ThenBy(fit => fit.leftOut).ToArray();
            string call = name + "(" + string.Join(", ", arguments.Select(Conversion.Describe)) + ")";
            if (fits.Length == 0)
                throw new Failure("no_overload", "nothing fits " + call, methods.Where(Loadable).Select(TypeNames.Of));
            // Of a method and those that it overrides or hides, the most derived comes first.
            Overload best = fits[0];
            Overload[] rivals = fits.Where(fit => fit.cost == best.cost && fit.rank == best.rank && fit.leftOut == best.leftOut &&
                !SameParameters(fit.method, best.method)).ToArray();
            if (rivals.Length > 0)
                throw new Failure("ambiguous_overload", "several methods fit " + call, new[] { best }.Concat(rivals).Select(fit => TypeNames.Of(fit.method)));
            return best;
        }

        // A signature may name a type of a mod that is not installed.
        public static bool Loadable(MethodBase method)
        {
            try
            {
                return method.GetParameters() != null;
            }
            catch (Exception e) when (e is TypeLoadException || e is IOException)
            {
                return false;
            }
        }

        static bool SameParameters(MethodBase a, MethodBase b) =>
            a.GetParameters().Select(p => p.ParameterType).SequenceEqual(b.GetParameters().Select(p => p.ParameterType));

        public static bool IsOut(ParameterInfo p) => p.IsOut && p.ParameterType.IsByRef;

        static Type ValueType(ParameterInfo p) => p.ParameterType.IsByRef ? p.ParameterType.GetElementType() : p.ParameterType;

        // A generic method's types are the first arguments, or else those of the values.
        static IEnumerable<Overload> Fits(MethodBase method, List<object> arguments)
        {
            if (!method.IsGenericMethodDefinition)
                return new[] { Fit(method, arguments, 0) };
            Type[] open = method.GetGenericArguments();
            Type[] given = arguments.Take(open.Length).Select(argument => (argument as Typed)?.Value as Type).ToArray();
            ParameterInfo[] inputs = method.GetParameters().Where(p => !IsOut(p)).ToArray();
            Type[] inferred = open.Select(wanted => inputs.Zip(arguments, (p, argument) => Infer(wanted, ValueType(p), Conversion.NaturalType(argument)))
                .FirstOrDefault(type => type != null)).ToArray();
            return new[] { Fit(Close(method, given), arguments.Skip(open.Length).ToList(), 1), Fit(Close(method, inferred), arguments, 2) };
        }

        static Type Infer(Type wanted, Type parameter, Type argument)
        {
            if (parameter == wanted || argument == null)
                return argument;
            if (parameter.IsArray)
                return Infer(wanted, parameter.GetElementType(), argument.GetElementType());
            Type match = !parameter.IsGenericType ? null : Member.Lineage(argument).Concat(argument.GetInterfaces())
                .FirstOrDefault(type => type.IsGenericType && type.GetGenericTypeDefinition() == parameter.GetGenericTypeDefinition());
            return match?.GetGenericArguments().Zip(parameter.GetGenericArguments(), (a, p) => Infer(wanted, p, a)).FirstOrDefault(type => type != null);
        }

        static MethodBase Close(MethodBase method, Type[] types)
        {
            try
            {
                return types.Contains(null) ? null : ((MethodInfo)method).MakeGenericMethod(types);
            }
            catch (ArgumentException)
            {
                return null; // too few types, or one that breaks a constraint
            }
        }

        static Overload Fit(MethodBase method, List<object> arguments, int rank)
        {
            if (method == null)
                return null;
            var fit = new Overload { method = method, parameters = method.GetParameters(), rank = rank };
            fit.conversions = new Conversion[fit.parameters.Length];
            int next = 0;
            foreach (ParameterInfo p in fit.parameters)
            {
                bool spreads = p.ParameterType.IsArray && p.IsDefined(typeof(ParamArrayAttribute), false);
                if (IsOut(p) || next == arguments.Count && p.IsOptional)
                {
                    fit.leftOut += IsOut(p) ? 100 : 1; // zdo.GetInt("key") is the overload with a default, and not the one with an out
                    continue;
                }
                Conversion conversion = next < arguments.Count && (!spreads || next == arguments.Count - 1) ? Conversion.Find(arguments[next], ValueType(p)) : null;
                if (conversion != null)
                    next++;
                else if (spreads)
                {
                    conversion = Conversion.FromList(arguments.Skip(next).ToList(), p.ParameterType);
                    next = arguments.Count;
                    fit.rank += 3;
                }
                if (conversion == null)
                    return null;
                fit.conversions[p.Position] = conversion;
                fit.cost += conversion.Cost;
            }
            return next == arguments.Count ? fit : null;
        }

        // The result, unless it is void, and then each out and ref parameter.
        public List<object> Invoke(object target)
        {
            object[] values = parameters.Select(p => conversions[p.Position] != null ? conversions[p.Position].Make() : Default(p)).ToArray();
            var results = new List<object>();
            if (method is ConstructorInfo constructor)
                results.Add(constructor.Invoke(values));
            else if (((MethodInfo)method).ReturnType == typeof(void))
                method.Invoke(target, values);
            else
                results.Add(method.Invoke(target, values));
            results.AddRange(parameters.Where(p => p.ParameterType.IsByRef && !p.IsIn).Select(p => values[p.Position]));
            return results;
        }

        // Reflection turns null into a struct's zero value.
        static object Default(ParameterInfo p)
        {
            object value = p.IsOptional && p.HasDefaultValue ? p.DefaultValue : null;
            Type type = Nullable.GetUnderlyingType(ValueType(p)) ?? ValueType(p);
            return value != null && type.IsEnum ? Enum.ToObject(type, value) : value;
        }
    }
}
