using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace VtluaBridge
{
    // A JSON object, in which a missing key reads as null.
    sealed class Map : Dictionary<string, object>
    {
        public new object this[string key]
        {
            get => TryGetValue(key, out object value) ? value : null;
            set => base[key] = value;
        }

        public int Number(string key) => (int)(this[key] as double? ?? 0);
        public List<object> List(string key) => (List<object>)this[key] ?? new List<object>();
    }

    // Unity's Mono has no JSON library that every game ships. Values are null, bool,
    // double, string, List<object> and Map; any number or sequence can be written.
    sealed class Json
    {
        const int MaxDepth = 512, MaxText = 64 << 20;
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        string text;
        int at;

        public static object Read(string text)
        {
            var json = new Json { text = text };
            object value = json.Value(0);
            return json.at == text.Length ? value : throw new FormatException();
        }

        bool Take(string word)
        {
            bool found = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
            at += found ? word.Length : 0;
            return found;
        }

        string Expect(string word) => Take(word) ? word : throw new FormatException();

        object Value(int depth)
        {
            if (depth > MaxDepth)
                throw new FormatException();
            if (text[at] == '"')
                return String();
            if (Take("["))
            {
                var list = new List<object>();
                while (!Take("]"))
                {
                    Expect(list.Count > 0 ? "," : "");
                    list.Add(Value(depth + 1));
                }
                return list;
            }
            if (Take("{"))
            {
                var map = new Map();
                while (!Take("}"))
                {
                    Expect(map.Count > 0 ? "," : "");
                    string key = String();
                    Expect(":");
                    map[key] = Value(depth + 1);
                }
                return map;
            }
            return Take("null") ? null : Take("true") ? true : Take("false") ? false : Number();
        }

        object Number()
        {
            int start = at;
            while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0)
                at++;
            return double.Parse(text.Substring(start, at - start), NumberStyles.Float, Invariant);
        }

        string String()
        {
            Expect("\"");
            var result = new StringBuilder();
            for (char c; (c = text[at++]) != '"'; result.Append(c))
            {
                if (c != '\\')
                    continue;
                if (Take("u"))
                    c = (char)int.Parse(text.Substring((at += 4) - 4, 4), NumberStyles.AllowHexSpecifier, Invariant);
                else
                    c = "\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(text[at++])];
            }
            return result.ToString();
        }

        public static string Write(object value) => Write(new StringBuilder(), value).ToString();

        static StringBuilder Write(StringBuilder json, object value)
        {
            if (json.Length + ((value as string)?.Length ?? 0) > MaxText)
                throw new Failure("too_large", "the reply would be longer than " + (MaxText >> 20) + " MiB");
            if (value == null || value is bool)
                return json.Append(value == null ? "null" : (bool)value ? "true" : "false");
            if (value is string text)
                return Quote(json, text);
            if (value is IFormattable number)
                return json.Append(number.ToString(value is float || value is double ? "R" : null, Invariant));
            string separator = "";
            if (value is Map map)
            {
                json.Append('{');
                foreach (var pair in map)
                {
                    Write(Quote(json.Append(separator), pair.Key).Append(':'), pair.Value);
                    separator = ",";
                }
                return json.Append('}');
            }
            json.Append('[');
            foreach (object item in (IEnumerable)value)
            {
                Write(json.Append(separator), item);
                separator = ",";
            }
            return json.Append(']');
        }

        static StringBuilder Quote(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (char c in text)
            {
                if (c < ' ' || c == '"' || c == '\\')
                    json.Append("\\u").Append(((int)c).ToString("x4", Invariant));
                else
                    json.Append(c);
            }
            return json.Append('"');
        }
    }
}
