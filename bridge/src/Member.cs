using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // What a name means in a type: a field, a property or some methods, private and inherited ones too.
    sealed class Member
    {
        public const BindingFlags Declared =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        // Spies ask from any thread.
        static readonly ConcurrentDictionary<Type, Dictionary<string, Member>> known = new ConcurrentDictionary<Type, Dictionary<string, Member>>();

        public FieldInfo Field;
        public readonly List<MethodBase> Methods = new List<MethodBase>();
        PropertyInfo property;

        public bool IsData => Field != null || property != null;
        public bool IsStaticData => Field?.IsStatic ?? property?.GetAccessors(true)[0].IsStatic ?? false;
        public bool IsStatic => IsStaticData || Methods.Any(method => method.IsStatic);
        public Type DataType => Field?.FieldType ?? property.PropertyType;

        public static IEnumerable<Type> Lineage(Type type)
        {
            for (; type != null; type = type.BaseType)
                yield return type;
        }

        // Base.Name is the member of a base class, which the type may hide with one of its own.
        public static Member Find(Type type, string name)
        {
            if (All(type).TryGetValue(name, out Member member))
                return member;
            int dot = name.IndexOf('.');
            Type named = dot < 0 ? null : Lineage(type).FirstOrDefault(owner => owner.Name == name.Substring(0, dot));
            return named != null && All(named).TryGetValue(name.Substring(dot + 1), out member) ? member : null;
        }

        public static Dictionary<string, Member> All(Type type)
        {
            if (known.TryGetValue(type, out var members))
                return members;
            members = new Dictionary<string, Member>();
            // The interfaces come last, for what a class implements under a longer name.
            foreach (Type owner in Lineage(type).Concat(type.GetInterfaces()))
                foreach (MemberInfo info in owner.GetMembers(Declared))
                    if (!owner.IsInterface || !members.TryGetValue(info.Name, out Member taken) || taken.Methods.Any(m => m.DeclaringType.IsInterface))
                        Add(members, info);
            return known[type] = members;
        }

        static void Add(Dictionary<string, Member> members, MemberInfo info)
        {
            if (info is MethodInfo method)
            {
                if (!members.TryGetValue(info.Name, out Member member))
                    members[info.Name] = member = new Member();
                if (!member.IsData)
                    member.Methods.Add(method);
            }
            // The private fields of System.Enum would pass for names of every enum.
            else if (!members.ContainsKey(info.Name) && (info is FieldInfo && info.DeclaringType != typeof(Enum) || info is PropertyInfo p && !IsIndexer(p)))
                members[info.Name] = new Member { Field = info as FieldInfo, property = info as PropertyInfo };
        }

        static bool IsIndexer(PropertyInfo property)
        {
            try
            {
                return property.GetIndexParameters().Length > 0;
            }
            catch (Exception e) when (e is TypeLoadException || e is System.IO.IOException)
            {
                return false; // its type is of a mod that is not installed, and only its own use should fail
            }
        }

        public object Get(object target) => Field != null ? Field.GetValue(target) : Accessor(p => p.GetGetMethod(true), "read").Invoke(target, null);

        public void Set(object target, object value)
        {
            if (Field == null)
                Accessor(p => p.GetSetMethod(true), "set").Invoke(target, new[] { value });
            else if (Field.IsLiteral || Field.IsStatic && Field.IsInitOnly)
                throw new Failure("bad_value", Field.Name + " is const or static readonly, so compiled code may hold a copy of it");
            else
                Field.SetValue(target, value);
        }

        // An override may replace one accessor, and inherit the other.
        MethodInfo Accessor(Func<PropertyInfo, MethodInfo> choose, string verb) =>
            choose(property) ??
            Lineage(property.DeclaringType).SelectMany(type => type.GetProperties(Declared)).Where(p => p.Name == property.Name).Select(choose).FirstOrDefault(m => m != null) ??
            throw new Failure("bad_value", "the property " + property.Name + " cannot be " + verb);

        public static IEnumerable<FieldInfo> InstanceFields(Type type) =>
            All(type).Values.Select(member => member.Field).Where(field => field != null && !field.IsStatic && !field.FieldType.IsPointer);

        // The field behind an automatic property goes by the property's name.
        public static string NameOf(FieldInfo field) => field.Name[0] == '<' && field.Name.IndexOf('>') > 1 ? field.Name.Substring(1, field.Name.IndexOf('>') - 1) : field.Name;

        // The names that a person would type: no accessors, and nothing that the compiler made.
        public static IEnumerable<string> Names(Type type, Func<Member, bool> wanted) =>
            from pair in All(type)
            where wanted(pair.Value) && pair.Key.IndexOfAny(new[] { '<', '.' }) < 0 && !pair.Value.Methods.Any(method => method.IsSpecialName)
            select pair.Key;
    }
}
