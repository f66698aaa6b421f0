using System;
using System.IO;
using System.Linq;
using System.Reflection;
using BepInEx;

namespace Doorstop
{
    // The stub's preloader runs no patchers.
    static class Entrypoint
    {
#if DOORSTOP_3
        static void Main()
#else
        static void Start()
#endif
        {
            string root = Path.GetDirectoryName(Path.GetDirectoryName(typeof(Entrypoint).Assembly.Location));
            AppDomain.CurrentDomain.AssemblyResolve += (sender, wanted) => Directory
                .GetFiles(root, new AssemblyName(wanted.Name).Name + ".dll", SearchOption.AllDirectories).Select(Assembly.LoadFile).FirstOrDefault();
            Run(root);
        }

        // Apart, because compiling it needs BepInEx.dll, which only the resolver above finds.
        static void Run(string root)
        {
            Paths.BepInExRootPath = root;
            UnityEngine.Engine.BeforeFirstScene = BepInEx.Bootstrap.Chainloader.Start;
        }
    }
}
