using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.CompilerServices;

namespace VtluaBridge
{
    // Compares objects whatever their Equals says: Unity's makes all destroyed objects equal.
    sealed class Identity : IEqualityComparer<object>
    {
        public static readonly Identity Comparer = new Identity();

        public new bool Equals(object a, object b) => ReferenceEquals(a, b);
        public int GetHashCode(object value) => RuntimeHelpers.GetHashCode(value);
    }

    // The objects that one connection holds, and the form of values on the wire.
    sealed class References
    {
        const int MaxHeld = 500000;

        readonly Dictionary<int, Target> held = new Dictionary<int, Target>();
        readonly Dictionary<object, int> ids = new Dictionary<object, int>(Identity.Comparer);
        readonly Dictionary<Type, string> classNames = new Dictionary<Type, string>();
        int lastId; // never used again, so that a stale id cannot mean another object

        public int Count => held.Count;

        public void Clear()
        {
            held.Clear();
            ids.Clear();
        }

        public static bool IsDestroyed(object value) => value is UnityEngine.Object unity && unity == null;

        public static bool IsScalar(Type type) => type.IsPrimitive || type.IsEnum || type == typeof(string) || type == typeof(decimal);

        public Target Held(Map reference) =>
            held.TryGetValue(reference.Number("ref"), out Target target) ? target : throw new Failure("bad_request", "there is no such reference");

        public Target Alive(Map reference)
        {
            Target target = Held(reference);
            return IsDestroyed(target.Value) ? throw new Failure("destroyed", "the " + TypeNames.Of(target.Type) + " has been destroyed") : target;
        }

        // Gives null, bool, double, string, byte[], Typed, or a list or Map of them.
        public object Decode(object value)
        {
            if (value is List<object> list)
                return list.Select(Decode).ToList();
            var map = value as Map;
            if (map == null)
                return value;
            if (map["ref"] != null)
                return Known(Alive(map).Value);
            if (map["type"] is string name)
                return Known(Types.Get(name));
            if (map["number"] is string number)
                return double.Parse(number, CultureInfo.InvariantCulture);
            if (map["bytes"] is string bytes)
                return Convert.FromBase64String(bytes);
            if (map["cast"] is string cast)
                return new Typed { Type = Types.Get(cast), Value = Conversion.Apply(Decode(map["value"]), Types.Get(cast)) };
            var fields = new Map();
            foreach (var pair in (Map)map["fields"])
                fields[pair.Key] = Decode(pair.Value);
            return fields;
        }

        static Typed Known(object value) => new Typed { Value = value, Type = value.GetType() };

        public object Encode(object value) => Encode(value, new Target());

        // origin says where a struct came from; it becomes the struct's entry.
        public object Encode(object value, Target origin)
        {
            if (value is Recorded recorded)
                return recorded.Describe(Refer(recorded.Original, origin), Encode);
            if (value == null || IsDestroyed(value))
                return null;
            if (IsScalar(value.GetType()))
                return Scalar(value);
            Map reference = Refer(value, origin);
            if (value is ValueType)
                reference["fields"] = StructFields(origin);
            return reference;
        }

        // A struct's own fields come with it. Any other struct inside it is one more reference.
        public Map StructFields(Target target)
        {
            var fields = new Map();
            foreach (var field in Member.InstanceFields(target.Type))
                fields[Member.NameOf(field)] = Encode(field.GetValue(target.Value), target.Part(field));
            return fields;
        }

        static object Scalar(object value)
        {
            if (value is float || value is double)
            {
                double number = Convert.ToDouble(value);
                if (double.IsNaN(number) || double.IsInfinity(number))
                    return new Map { ["number"] = number.ToString(CultureInfo.InvariantCulture) };
            }
            bool isText = value is Enum || value is char || value is long || value is ulong || value is IntPtr || value is UIntPtr;
            return isText ? Convert.ToString(value, CultureInfo.InvariantCulture) : value;
        }

        Map Refer(object value, Target entry)
        {
            Type type = value.GetType();
            if (type.IsValueType || !ids.TryGetValue(value, out int id))
            {
                if (held.Count >= MaxHeld)
                    throw new Failure("too_large", "this test holds " + MaxHeld + " references already");
                // A struct is copied, since a box can be the game's own.
                entry.Value = RuntimeHelpers.GetObjectValue(value);
                entry.Type = type;
                held[id = ++lastId] = entry;
                if (!type.IsValueType)
                    ids[value] = id;
            }
            if (!classNames.TryGetValue(type, out string name))
                classNames[type] = name = TypeNames.Of(type);
            return new Map { ["ref"] = id, ["class"] = name, ["struct"] = type.IsValueType };
        }
    }
}
