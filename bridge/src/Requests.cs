using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // Gives a request's reply, or null to be asked again in the next frame, then with the last frame's length.
    delegate Map Wait(double? frameSeconds);

    // What each request does. bridge/README.md lists their fields.
    sealed class Requests
    {
        const int MaxItems = 100000;

        readonly References references = new References();
        readonly List<Spy> spies = new List<Spy>();

        public Wait Begin(Map request)
        {
            switch ((string)request["op"])
            {
                case "frames": return Frames(request.Number("count"));
                case "calls": return Calls(spies[request.Number("spy")], request.Number("from"), request.Number("wait"));
                default: return seconds => Run(request);
            }
        }

        Map Run(Map request)
        {
            string op = (string)request["op"], name = (string)request["name"];
            var on = (Map)request["on"];
            var arguments = (List<object>)references.Decode(request.List("args"));
            switch (op)
            {
                case "get": return on["type"] is string path ? GetStatic(path, name) : Get(Resolve(on), name);
                case "set": return Set(Resolve(on), name, arguments[0]);
                case "call": return Call(Resolve(on), name, arguments);
                case "new": return Values(new[] { Construct(Resolve(on).Type, arguments) });
                case "index": return Index(Resolve(on), arguments[0]);
                case "setindex": return SetIndex(Resolve(on), arguments);
                case "list": return Copy(Resolve(on));
                case "fields": return Fields(Resolve(on));
                case "bytes": return new Map { ["bytes"] = Convert.ToBase64String(As<byte[]>(Resolve(on), "byte[]")) };
                case "alive": return Values(new object[] { !References.IsDestroyed(references.Held(on).Value) });
                case "is": return Values(new object[] { Types.Get(name).IsInstanceOfType(references.Held(on).Value) });
                case "members": return Members(on);
                case "spy":
                    spies.Add(new Spy(name));
                    return new Map { ["spy"] = spies.Count - 1, ["names"] = spies[spies.Count - 1].ParameterNames() };
                case "release":
                    Release();
                    return new Map();
                default: throw new Failure("bad_request", "there is no request " + op);
            }
        }

        public void Release()
        {
            references.Clear();
            Spy[] all = spies.ToArray();
            spies.Clear();
            SpyPatches.Remove(all);
        }

        Target Resolve(Map on) => on["type"] is string name ? new Target { Type = Types.Get(name) } : references.Alive(on);

        Map Values(IEnumerable<object> values) => new Map { ["values"] = values.Select(references.Encode).ToList() };

        Map Value(object value, Target origin) => new Map { ["values"] = new[] { references.Encode(value, origin) } };

        // A reply that also brings vtlua's copy of a struct up to date.
        Map WithFields(Target target, Map reply)
        {
            if (target.IsStruct)
                reply["fields"] = references.StructFields(target);
            return reply;
        }

        static Failure NoMember(Target target, string name) =>
            Member.Find(target.Type, name) != null
                ? new Failure("not_static", TypeNames.Of(target.Type) + "." + name + " is not static")
                : new Failure("no_member", TypeNames.Of(target.Type) + " has no member " + name, Member.Names(target.Type, member => true), name);

        static Member Find(Target target, string name)
        {
            Member member = Member.Find(target.Type, name);
            return member != null && (target.Value != null || member.IsStatic) ? member : null;
        }

        // The path is a type, a namespace, or both: a mod's class is often called as its namespace is.
        Map GetStatic(string path, string name)
        {
            var target = new Target { Type = Types.AtPath(path) };
            if (target.Type != null && Find(target, name) != null)
                return Get(target, name);
            string inner = path == "" ? name : path + "." + name;
            if (Types.AtPath(inner) != null || Types.Within(inner).Any())
                return new Map { ["type"] = inner };
            if (target.Type == null && (path == "" || Types.Within(path).Any()))
                throw new Failure("no_type", "the game has no type " + inner, Types.Within(path), name);
            throw NoMember(new Target { Type = Types.Get(path) }, name);
        }

        Map Get(Target target, string name)
        {
            Member member = Find(target, name);
            if (member == null)
                return HasKeys(target) ? Index(target, name) : throw NoMember(target, name);
            if (member.IsData)
                return Value(member.Get(target.Value), target.Part(member.Field));
            return new Map { ["owners"] = Member.Lineage(target.Type).Concat(target.Type.GetInterfaces()).Select(TypeNames.Full).Distinct().ToList() };
        }

        static bool HasKeys(Target target) => target.Value is IDictionary;

        Map Set(Target target, string name, object value)
        {
            Member member = Find(target, name);
            if (member == null)
                return HasKeys(target) ? SetIndex(target, new List<object> { name, value }) : throw NoMember(target, name);
            if (!member.IsData)
                throw new Failure("bad_value", name + " is a method, and cannot be set");
            target.RequireAssignable();
            target.Change(self => member.Set(self, Conversion.Apply(value, member.DataType)), member.Field);
            return WithFields(target, new Map());
        }

        static List<object> Invoke(Target target, string name, List<object> arguments)
        {
            Member member = Find(target, name) ?? throw NoMember(target, name);
            var overload = Overload.Choose(member.Methods.Where(method => target.Value != null || method.IsStatic).ToList(), arguments, name);
            List<object> results = null;
            target.Change(self => results = overload.Invoke(self));
            return results;
        }

        Map Call(Target target, string name, List<object> arguments) => WithFields(target, Values(Invoke(target, name, arguments)));

        static object Construct(Type type, List<object> arguments)
        {
            if (type.IsValueType && arguments.Count == 0)
                return Activator.CreateInstance(type);
            if (type.IsArray && arguments.Count == 1)
                return arguments[0] is double ? Array.CreateInstance(type.GetElementType(), (int)Conversion.Apply(arguments[0], typeof(int))) : Conversion.Apply(arguments[0], type);
            return Overload.Choose(type.GetConstructors(Member.Declared & ~BindingFlags.Static), arguments, TypeNames.Of(type)).Invoke(null)[0];
        }

        // An array's element is a variable in C#, but its struct is treated as any indexer's copy.
        Map Index(Target target, object key) =>
            Value(target.Value is Array array ? array.GetValue((int)Conversion.Apply(key, typeof(int))) : Invoke(target, "get_Item", new List<object> { key })[0], target.Part(null));

        Map SetIndex(Target target, List<object> keyAndValue)
        {
            target.RequireAssignable();
            if (target.Value is Array array)
                array.SetValue(Conversion.Apply(keyAndValue[1], target.Type.GetElementType()), (int)Conversion.Apply(keyAndValue[0], typeof(int)));
            else
                Invoke(target, "set_Item", keyAndValue);
            return WithFields(target, new Map());
        }

        static T As<T>(Target target, string wanted) where T : class =>
            target.Value as T ?? throw new Failure("bad_value", TypeNames.Of(target.Type) + " is no " + wanted);

        Map Copy(Target target)
        {
            var contents = Contents.Of(As<IEnumerable>(target, "collection"), MaxItems) ??
                throw new Failure("too_large", "the " + TypeNames.Of(target.Type) + " has more than " + MaxItems + " items");
            return contents.Describe(new Map(), item => references.Encode(item, target.Part(null)));
        }

        Map Fields(Target target)
        {
            var fields = new Map();
            foreach (FieldInfo field in Member.All(target.Type).Values.Select(member => member.Field))
                if (field != null && field.IsStatic == (target.Value == null) && !field.FieldType.IsPointer && Member.NameOf(field)[0] != '<')
                    fields[Member.NameOf(field)] = references.Encode(field.GetValue(target.Value), target.Part(field));
            return new Map { ["fields"] = fields };
        }

        Map Members(Map on)
        {
            var path = on["type"] as string;
            Type type = path == null ? references.Held(on).Type : Types.AtPath(path);
            IEnumerable<string> data = path == null ? new string[0] : Types.Within(path), methods = new string[0];
            if (type != null)
            {
                data = data.Concat(Member.Names(type, member => member.IsData && member.IsStatic == (path != null)));
                methods = Member.Names(type, member => !member.IsData && member.IsStatic == (path != null));
                if (path != null)
                    data = data.Concat(type.GetNestedTypes(BindingFlags.Public | BindingFlags.NonPublic).Select(nested => nested.Name).Where(name => name[0] != '<'));
            }
            return new Map { ["names"] = data.Distinct().ToList(), ["methods"] = methods.ToList() };
        }

        // The frame in which the request came is left out: it holds the bridge's own work.
        static Wait Frames(int count)
        {
            var times = new List<double>();
            return seconds =>
            {
                if (seconds != null)
                    times.Add(seconds.Value);
                return times.Count > count ? new Map { ["values"] = times.Skip(1) } : null;
            };
        }

        Wait Calls(Spy spy, int from, int milliseconds)
        {
            Stopwatch waited = Stopwatch.StartNew();
            return seconds => spy.HasNews(from) || waited.ElapsedMilliseconds >= milliseconds ? spy.Describe(from, references.Encode) : null;
        }
    }
}
