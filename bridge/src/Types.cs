using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using BepInEx;

namespace VtluaBridge
{
    // Finds the loaded types by name, and lists them.
    static class Types
    {
        // As if every name stood in a file with these usings.
        static readonly string[] Usings = { "", "UnityEngine.", "System.", "System.Collections.Generic." };

        static readonly Dictionary<string, Type> found = new Dictionary<string, Type>();
        static readonly Dictionary<Assembly, Type[]> listed = new Dictionary<Assembly, Type[]>();
        static Assembly[] assemblies;
        static string[] pluginFiles;
        static int loads = 1, refreshedAt;

        static Types() => AppDomain.CurrentDomain.AssemblyLoad += (sender, e) => Interlocked.Increment(ref loads);

        // Changes whenever an assembly loads.
        public static int Generation => loads;

        public static string[] PluginFiles
        {
            get
            {
                Refresh();
                return pluginFiles;
            }
        }

        static void Refresh()
        {
            if (refreshedAt == loads)
                return;
            refreshedAt = loads;
            found.Clear();
            assemblies = AppDomain.CurrentDomain.GetAssemblies().Where(a => !a.IsDynamic).ToArray();
            pluginFiles = assemblies.Where(IsPlugin).Select(a => a.Location).ToArray();
        }

        static bool IsPlugin(Assembly assembly) => assembly.Location.StartsWith(Paths.PluginPath, StringComparison.OrdinalIgnoreCase);

        // Loads every class, which takes a moment the first time.
        public static IEnumerable<Type> All()
        {
            Refresh();
            return assemblies.SelectMany(In);
        }

        static Type[] In(Assembly assembly)
        {
            if (listed.TryGetValue(assembly, out Type[] types))
                return types;
            try
            {
                return listed[assembly] = assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException e) // a mod's class that needs another, optional mod
            {
                return listed[assembly] = e.Types.Where(type => type != null).ToArray();
            }
        }

        public static Type Get(string name) =>
            Find(name) ?? throw new Failure("no_type", "the game has no type " + name, Within(""), name.Substring(name.LastIndexOf('.') + 1));

        // The name is as C# writes it, such as Dictionary<string, ItemDrop.ItemData[]>.
        public static Type Find(string name)
        {
            Refresh();
            if (found.TryGetValue(name, out Type type))
                return type;
            return found[name] = TypeNames.Parse(name.Replace(" ", ""), Named);
        }

        // Find for a name that may be a namespace's, which types of the same name must not hide.
        public static Type AtPath(string path)
        {
            try
            {
                return path == "" ? null : Find(path);
            }
            catch (Failure) when (Within(path).Any())
            {
                return null;
            }
        }

        // "Assembly:Name" looks in one assembly alone.
        static Type Named(string name)
        {
            int colon = name.IndexOf(':');
            Assembly[] where = colon < 0 ? assemblies : assemblies.Where(a => a.GetName().Name.Replace(" ", "") == name.Substring(0, colon)).ToArray();
            name = name.Substring(colon + 1);
            if (!name.Split('.').All(part => part != "" && part.All(c => char.IsLetterOrDigit(c) || c == '_' || c == '`')))
                return null;
            foreach (string prefix in Usings)
            {
                Type type = Choose(name, where.Select(a => Declared(a, prefix + name)).Where(t => t != null && (prefix == "" || t.IsPublic)), false);
                if (type != null)
                    return type;
            }
            int dot = name.LastIndexOf('.');
            if (dot < 0)
                return Choose(name, where.SelectMany(In).Where(type => type.Name == name && !type.IsNested), true);
            Type outer = Choose(name, where.SelectMany(In).Where(type => type.Name == name.Split('.')[0] && !type.IsNested), true);
            return outer == null ? null : Declared(outer.Assembly, outer.FullName + name.Substring(name.IndexOf('.')));
        }

        // A dot may end a namespace or an outer class.
        static Type Declared(Assembly assembly, string name)
        {
            try
            {
                Type type = assembly.GetType(name);
                int dot = name.LastIndexOf('.');
                return type != null || dot < 0 ? type : Declared(assembly, name.Substring(0, dot) + "+" + name.Substring(dot + 1));
            }
            catch (Exception e) when (e is TypeLoadException || e is System.IO.IOException)
            {
                return null;
            }
        }

        // A full name means the game's type before a mod's copy of it. A short one means a mod's before a library's.
        static Type Choose(string name, IEnumerable<Type> candidates, bool pluginsFirst)
        {
            Type[] best = candidates.Distinct().GroupBy(type => (IsPlugin(type.Assembly) == pluginsFirst ? 0 : 2) + (type.IsVisible || pluginsFirst ? 0 : 1))
                .OrderBy(group => group.Key).FirstOrDefault()?.ToArray();
            if (best?.Length > 1)
                throw new Failure("ambiguous_type", "several types are called " + name, best.Select(t => t.Assembly.GetName().Name + ":" + t.FullName.Replace('+', '.')));
            return best?[0];
        }

        // The types and namespaces directly inside a namespace. The top also has those that need no namespace.
        public static IEnumerable<string> Within(string space) =>
            from type in All()
            where !type.IsNested && !type.IsGenericTypeDefinition && type.Name[0] != '<'
            from name in NamesWithin(space, type)
            select name;

        static IEnumerable<string> NamesWithin(string space, Type type)
        {
            string prefix = space == "" ? "" : space + ".";
            if (type.FullName.StartsWith(prefix, StringComparison.Ordinal))
                yield return type.FullName.Substring(prefix.Length).Split('.')[0];
            if (space == "" && (type.Namespace == "UnityEngine" && type.IsPublic || IsPlugin(type.Assembly)))
                yield return type.Name;
        }
    }
}
