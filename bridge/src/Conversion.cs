using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace VtluaBridge
{
    // A value from Lua whose .NET type is settled: a reference, a type, or the result of a cast.
    sealed class Typed
    {
        public object Value;
        public Type Type;
    }

    // How a value from Lua becomes a parameter's type. Of several overloads the cheapest is called,
    // and nothing is constructed until one has been chosen.
    sealed class Conversion
    {
        // From the best fit for a whole number to the worst.
        static readonly Type[] Numbers =
        {
            typeof(int), typeof(long), typeof(float), typeof(double), typeof(uint), typeof(ulong),
            typeof(short), typeof(ushort), typeof(byte), typeof(sbyte), typeof(decimal),
        };

        const int ToInterface = 50, ToObject = 100;

        public readonly int Cost;
        public readonly Func<object> Make;

        Conversion(int cost, Func<object> make)
        {
            Cost = cost;
            Make = make;
        }

        public static object Apply(object value, Type type) =>
            (Find(value, type) ?? throw new Failure("bad_value", Describe(value) + " cannot become " + TypeNames.Of(type))).Make();

        // Null if there is none.
        public static Conversion Find(object value, Type type)
        {
            Type inner = Nullable.GetUnderlyingType(type);
            if (value == null)
                return type.IsValueType && inner == null ? null : new Conversion(type == typeof(object) ? 1 : 0, () => null);
            type = inner ?? type;
            if (value is Typed typed)
                return type.IsAssignableFrom(typed.Type) ? new Conversion(Distance(typed.Type, type), () => typed.Value) : null;
            if (value is double number && (type.IsEnum || Numbers.Contains(type)))
                return FromNumber(number, type);
            if (value is string text && !type.IsAssignableFrom(typeof(string)))
                return FromText(text, type);
            if (value is List<object> list)
                return list.Count == 0 && ItemType(type) == null ? FromFields(new Map(), type) : FromList(list, type);
            if (value is Map fields)
                return FromFields(fields, type);
            Type natural = NaturalType(value);
            return type.IsAssignableFrom(natural) ? new Conversion(Distance(natural, type), () => value is double ? Apply(value, natural) : value) : null;
        }

        // What a value is where any type would do. The game's numbers are ints and floats.
        public static Type NaturalType(object value) =>
            value is Typed typed ? typed.Type :
            value is double number ? Numbers.FirstOrDefault(type => FromNumber(number, type) != null) :
            value is List<object> || value is Map ? null : value?.GetType();

        public static string Describe(object value) =>
            value == null ? "nil" :
            value is Map map ? "a table of " + string.Join(", ", map.Keys) :
            value is List<object> ? "a list" :
            value is double number ? number.ToString("R", CultureInfo.InvariantCulture) : TypeNames.Of(NaturalType(value));

        static int Distance(Type from, Type to) =>
            to == typeof(object) ? ToObject : to.IsInterface && to != from ? ToInterface : Member.Lineage(from).TakeWhile(type => type != to).Count();

        static Conversion FromNumber(double number, Type type)
        {
            Type plain = type.IsEnum ? Enum.GetUnderlyingType(type) : type;
            bool fractional = plain == typeof(float) || plain == typeof(double) || plain == typeof(decimal);
            // Beyond 2^53 a Lua number has lost digits already.
            if (!fractional && (number != Math.Floor(number) || Math.Abs(number) > 1L << 53) || plain == typeof(float) && float.IsInfinity((float)number) && !double.IsInfinity(number))
                return null;
            return Attempt(type.IsEnum ? Numbers.Length : Array.IndexOf(Numbers, type), () =>
            {
                object converted = Convert.ChangeType(number, plain, CultureInfo.InvariantCulture);
                return type.IsEnum ? Enum.ToObject(type, converted) : converted;
            });
        }

        static Conversion FromText(string text, Type type)
        {
            if (type.IsEnum)
                return Attempt(1, () => Enum.Parse(type, text));
            if (type == typeof(long) && long.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out long signed))
                return new Conversion(2, () => signed);
            if (type == typeof(ulong) && ulong.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out ulong unsigned))
                return new Conversion(3, () => unsigned);
            if (type == typeof(char) && text.Length == 1)
                return new Conversion(4, () => text[0]);
            return type == typeof(byte[]) ? new Conversion(5, () => Encoding.UTF8.GetBytes(text)) : null;
        }

        static Conversion Attempt(int cost, Func<object> convert)
        {
            try
            {
                object value = convert();
                return new Conversion(cost, () => value);
            }
            catch (Exception e) when (e is OverflowException || e is ArgumentException)
            {
                return null;
            }
        }

        static Type ItemType(Type type) =>
            type.IsArray ? (type.GetArrayRank() == 1 ? type.GetElementType() : null) :
            type.IsGenericType && type.GetGenericArguments().Length == 1 && typeof(IEnumerable).IsAssignableFrom(type) ? type.GetGenericArguments()[0] : null;

        // An array, or a List, HashSet or whatever else can be constructed from one.
        public static Conversion FromList(List<object> list, Type type)
        {
            Type item = ItemType(type);
            Conversion[] items = item == null ? null : list.Select(value => Find(value, item)).ToArray();
            if (items == null || items.Contains(null))
                return null;
            var constructor = (type.IsInterface ? typeof(List<>).MakeGenericType(item) : type).GetConstructor(new[] { typeof(IEnumerable<>).MakeGenericType(item) });
            if (!type.IsArray && constructor == null)
                return null;
            return new Conversion(items.Select(one => one.Cost).DefaultIfEmpty().Max() + (type.IsArray ? 0 : type.IsInterface ? 2 : 1), () =>
            {
                Array array = Array.CreateInstance(item, items.Length);
                for (int i = 0; i < items.Length; i++)
                    array.SetValue(items[i].Make(), i);
                return type.IsArray ? array : constructor.Invoke(new object[] { array });
            });
        }

        // A dictionary, or a new struct or object with these fields set, as C#'s initializers do.
        static Conversion FromFields(Map fields, Type type)
        {
            if (type.IsPrimitive || type.IsEnum || type.IsAbstract || type == typeof(object) || typeof(UnityEngine.Object).IsAssignableFrom(type) ||
                !type.IsValueType && type.GetConstructor(Member.Declared & ~System.Reflection.BindingFlags.Static, null, Type.EmptyTypes, null) == null)
                return null;
            Type[] entry = typeof(IDictionary).IsAssignableFrom(type) && type.GetGenericArguments().Length == 2 ? type.GetGenericArguments() : null;
            var steps = new List<Action<object>>();
            foreach (var pair in fields)
            {
                Member member = entry == null ? Member.Find(type, pair.Key) : null;
                Conversion key = entry == null ? null : Find(pair.Key, entry[0]);
                Conversion value = key != null ? Find(pair.Value, entry[1]) : member != null && member.IsData && !member.IsStaticData ? Find(pair.Value, member.DataType) : null;
                if (value == null)
                    return null;
                steps.Add(target => { if (key != null) ((IDictionary)target)[key.Make()] = value.Make(); else member.Set(target, value.Make()); });
            }
            // {x, y, z} is a Vector3 before it is a Vector4.
            return new Conversion(1 + Math.Abs(Member.InstanceFields(type).Count() - fields.Count), () =>
            {
                object target = Activator.CreateInstance(type, true);
                steps.ForEach(step => step(target));
                return target;
            });
        }
    }
}
