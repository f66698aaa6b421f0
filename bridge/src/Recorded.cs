using System;
using System.Collections;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace VtluaBridge
{
    // An object's fields or items as they were at a spied call. The game goes on changing its
    // arguments: it takes a creature's resistances off the very HitData that it was given.
    sealed class Recorded
    {
        const int MaxDepth = 3, MaxItems = 1000, MaxBytes = 1 << 20;

        public object Original;
        bool live;
        Map fields;
        Contents contents;
        byte[] bytes;

        // budget is the number of values that may still be copied. What lies beyond it, or
        // deeper than MaxDepth, is marked as not recorded, so that nobody reads it as it is later.
        public static object Of(object value, ref int budget)
        {
            var recorder = new Recorder { Budget = budget };
            object copy = recorder.Copy(value, 0);
            budget = recorder.Budget;
            return copy;
        }

        public static Recorded Live(object value) => new Recorded { Original = value, live = true };

        public Map Describe(Map reference, Func<object, object> encode)
        {
            reference["recorded"] = !live;
            if (fields != null)
            {
                var encoded = new Map();
                foreach (var pair in fields)
                    encoded[pair.Key] = encode(pair.Value);
                reference["fields"] = encoded;
            }
            if (bytes != null)
                reference["bytes"] = Convert.ToBase64String(bytes);
            return contents?.Describe(reference, encode) ?? reference;
        }

        sealed class Recorder
        {
            public int Budget;

            public object Copy(object value, int depth)
            {
                Budget--;
                if (value == null || References.IsScalar(value.GetType()))
                    return value;
                // A Unity object is a thing in the world rather than data, and leads to all the others.
                if (value is UnityEngine.Object || value is MemberInfo || value is Delegate)
                    return Live(value);
                var copy = new Recorded { Original = RuntimeHelpers.GetObjectValue(value) };
                if (!(value is ValueType) && (++depth > MaxDepth || Budget <= 0))
                    return copy;
                if (value is byte[] bytes)
                {
                    copy.bytes = bytes.Length <= MaxBytes ? (byte[])bytes.Clone() : null;
                    Budget -= (copy.bytes?.Length ?? 0) / 256;
                }
                // Only .NET's own collections: to enumerate anything else would run the game's code.
                else if (value is IEnumerable items && (value is Array || value.GetType().Namespace == "System.Collections.Generic" && !(value is IEnumerator)))
                    copy.contents = Items(items)?.Select(item => Copy(item, depth));
                else
                {
                    copy.fields = new Map();
                    foreach (FieldInfo field in Member.InstanceFields(value.GetType()))
                        copy.fields[Member.NameOf(field)] = Copy(field.GetValue(value), depth);
                }
                return copy;
            }

            Contents Items(IEnumerable items)
            {
                try
                {
                    return Contents.Of(items, Math.Min(MaxItems, Budget));
                }
                catch (InvalidOperationException)
                {
                    return null; // another thread is changing it
                }
            }
        }
    }
}
