using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using System.Threading;

namespace UnityEngine
{
    public enum LogType { Error, Assert, Warning, Log, Exception }

    // Unity's own log has no levels: only listeners are told of them.
    public class Debug
    {
        public static void Log(object message) => Write(LogType.Log, $"{message}");
        public static void LogWarning(object message) => Write(LogType.Warning, $"{message}");
        public static void LogError(object message) => Write(LogType.Error, $"{message}");

        // Unity shows the innermost exception first, and listeners get frames of another form than its log.
        public static void LogException(Exception exception)
        {
            string frames = Frames(exception);
            for (; exception.InnerException != null; exception = exception.InnerException)
                frames = $"{Frames(exception.InnerException)}Rethrow as {Title(exception)}\n{frames}";
            Write(LogType.Exception, Title(exception), frames);
        }

        static string Title(Exception e) => $"{e.GetType().Name}: {e.Message}";

        static string Frames(Exception e) => string.Concat((e.StackTrace ?? "").Split('\n')
            .Where(line => line.StartsWith("  at ") && !line.Contains("UnityEngine.MonoBehaviour."))
            .Select(line => line + "\n"));

        static void Write(LogType type, string text, string frames = "")
        {
            UnityLogWriter.WriteStringToUnityLogImpl($"{text}\n{frames}\n");
            if (Thread.CurrentThread != Engine.MainThread) return;
            if (frames != "") frames = Regex.Replace(frames.Replace("  at ", ""), @" \[0x\w+\] in (\S+) ", " (at $1)");
            Application.Logged(text, frames, type);
        }
    }

    static class UnityLogWriter
    {
        [MethodImpl(MethodImplOptions.InternalCall)]
        internal static extern void WriteStringToUnityLogImpl(string s);
    }
}
