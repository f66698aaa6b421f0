using System;
using System.IO;
using System.Threading;
using UnityEngine;

namespace BepInEx.Logging
{
    [Flags]
    public enum LogLevel { None = 0, Fatal = 1, Error = 2, Warning = 4, Message = 8, Info = 16, Debug = 32, All = 63 }

    public class ManualLogSource
    {
        public string SourceName { get; }

        public ManualLogSource(string sourceName) { SourceName = sourceName; }

        public void Log(LogLevel level, object data) => Logger.Write(level, SourceName, data);
        public void LogFatal(object data) => Log(LogLevel.Fatal, data);
        public void LogError(object data) => Log(LogLevel.Error, data);
        public void LogWarning(object data) => Log(LogLevel.Warning, data);
        public void LogMessage(object data) => Log(LogLevel.Message, data);
        public void LogInfo(object data) => Log(LogLevel.Info, data);
        public void LogDebug(object data) => Log(LogLevel.Debug, data);
    }

    // LogOutput.log, with BepInEx's defaults. It is flushed on a timer, and not at quit.
    public static class Logger
    {
        // BepInEx takes 2000, which every boot and every stop of a test would wait for.
        const int FlushMilliseconds = 100;

        static TextWriter file = TextWriter.Null;
        static LogLevel levels;
        static Timer flusher;

        public static ManualLogSource CreateLogSource(string sourceName) => new ManualLogSource(sourceName);

        internal static void Open(Configuration.ConfigFile settings)
        {
            const string disk = "Logging.Disk";
            if (!settings.Bind(disk, "Enabled", true, "").Value) return;
            levels = settings.Bind(disk, "LogLevels", LogLevel.All & ~LogLevel.Debug, "").Value;
            file = TextWriter.Synchronized(new StreamWriter(Path.Combine(Paths.BepInExRootPath, "LogOutput.log"), settings.Bind(disk, "AppendLog", false, "").Value));
            flusher = new Timer(_ => file.Flush());
            flusher.Change(FlushMilliseconds, FlushMilliseconds);
            if (settings.Bind("Logging", "UnityLogListening", true, "").Value && settings.Bind(disk, "WriteUnityLog", false, "").Value)
                Application.logMessageReceived += FromUnity;
        }

        static void FromUnity(string text, string frames, LogType type) => Write(
            type == LogType.Log ? LogLevel.Info : type == LogType.Warning ? LogLevel.Warning : LogLevel.Error,
            "Unity Log", type == LogType.Exception ? $"{text}\nStack trace:\n{frames}" : text);

        internal static void Write(LogLevel level, string source, object data)
        {
            if ((level & levels) != 0) file.WriteLine($"[{level,-7}:{source,10}] {data}");
        }
    }
}
