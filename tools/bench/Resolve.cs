// The baseline for `vtlua compat`: Mono.Cecil resolves the mods' references to
// types and members, and prints those that are missing. It reads no IL, and
// looks at no patch.
//
//     mono Resolve.exe MODS ASSEMBLIES...
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Mono.Cecil;

class Resolver : BaseAssemblyResolver
{
    readonly Dictionary<string, string> paths = new Dictionary<string, string>();
    readonly Dictionary<string, AssemblyDefinition> loaded = new Dictionary<string, AssemblyDefinition>();

    static IEnumerable<string> DLLs(string dir) => Directory.GetFiles(dir, "*.dll", SearchOption.AllDirectories).OrderBy(path => path);

    AssemblyDefinition Read(string path) => AssemblyDefinition.ReadAssembly(path, new ReaderParameters { AssemblyResolver = this });

    // Null, which Cecil passes on, is far cheaper than the usual exception.
    public override AssemblyDefinition Resolve(AssemblyNameReference name)
    {
        if (!loaded.TryGetValue(name.Name, out var assembly))
            loaded[name.Name] = assembly = paths.TryGetValue(name.Name, out var path) ? Read(path) : null;
        return assembly;
    }

    static object Find(MemberReference member) => member is FieldReference field ? (object)field.Resolve() : ((MethodReference)member).Resolve();

    static void Main(string[] dirs)
    {
        var resolver = new Resolver();
        foreach (var path in dirs.Reverse().SelectMany(DLLs))
            resolver.paths[Path.GetFileNameWithoutExtension(path).Replace("_publicized", "")] = path;
        foreach (var path in DLLs(dirs[0]).Where(path => !Path.GetFileName(path).StartsWith("MMHOOK_")))
        {
            ModuleDefinition mod;
            try { mod = resolver.Read(path).MainModule; }
            catch (BadImageFormatException) { continue; }
            foreach (var type in mod.GetTypeReferences())
                if (resolver.paths.ContainsKey(type.Scope.Name) && type.Resolve() == null)
                    Console.WriteLine($"{path}\t{type.FullName}");
            foreach (var member in mod.GetMemberReferences())
                if (!member.DeclaringType.IsArray && member.DeclaringType.Resolve() != null && Find(member) == null)
                    Console.WriteLine($"{path}\t{member.DeclaringType.GetElementType().FullName}::{member.Name}");
        }
    }
}
