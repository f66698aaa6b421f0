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

        static void Run(string root)
        {
            Paths.BepInExRootPath = root;
            string[] early = { "BepInEx 5.4.22.0 - valheim_server", "Preloader started" };
            string type = BepInEx.Bootstrap.Chainloader.Settings.Bind("Preloader.Entrypoint", "Type", "Application", "").Value;
            if (typeof(UnityEngine.Engine).Assembly.GetType("UnityEngine." + type) != null)
            {
                UnityEngine.Engine.BeforeFirstScene = () => BepInEx.Bootstrap.Chainloader.Start(early);
                return;
            }
            // The lines so far come first, and the game goes on without BepInEx.
            const string crash = "System.Exception: The entrypoint type is invalid! Please check your config/BepInEx.cfg file\n" +
                "  at BepInEx.Preloader.Preloader.PatchEntrypoint (Mono.Cecil.AssemblyDefinition& assembly) [0x00000] in <0>:0 ";
            File.WriteAllText(Path.Combine(Path.GetDirectoryName(root), $"preloader_{DateTime.Now:yyyyMMdd_HHmmss_fff}.log"),
                string.Concat(early.Select(line => $"[Message:   BepInEx] {line}\r\n")) +
                $"[Fatal  :   BepInEx] Could not run preloader!\r\n[Fatal  :   BepInEx] {crash}\r\n{crash}");
        }
    }
}
