// Only the version matters: BepInEx runs natively on Apple Silicon from 25 on.
[assembly: System.Reflection.AssemblyVersion("25.0.0.0")]
