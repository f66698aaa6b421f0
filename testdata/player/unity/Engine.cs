using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace UnityEngine
{
    // The frame loop, which in Unity is native code.
    public static class Engine
    {
        // For the stub loader, which cannot patch itself into a static constructor as BepInEx does.
        public static Action BeforeFirstScene;

        internal static readonly List<MonoBehaviour> Behaviours = new List<MonoBehaviour>();
        internal static readonly List<Object> ToDestroy = new List<Object>();
        internal static readonly Stopwatch Clock = Stopwatch.StartNew();
        internal static readonly Thread MainThread = Thread.CurrentThread;
        internal static bool Quitting;

        [MethodImpl(MethodImplOptions.InternalCall)]
        static extern bool QuitRequested();

        static void Run()
        {
            UnityLogWriter.WriteStringToUnityLogImpl($"Initialize engine version: {Application.unityVersion}\n");
            if (int.TryParse(Environment.GetEnvironmentVariable("PLAYER_FPS"), out int rate)) Application.targetFrameRate = rate;
            BeforeFirstScene?.Invoke();
            var scene = new GameObject("_GameMain");
            scene.AddComponent(Assembly.Load("assembly_valheim").GetType("FejdStartup"));
            while (!Quitting && !QuitRequested())
            {
                double began = Clock.Elapsed.TotalSeconds;
                Frame((float)began);
                double left = began + 1.0 / Application.targetFrameRate - Clock.Elapsed.TotalSeconds;
                if (left > 0) Thread.Sleep((int)Math.Round(left * 1000));
            }
            foreach (var behaviour in Behaviours.ToArray()) behaviour.Send("OnApplicationQuit");
            foreach (var behaviour in Behaviours.ToArray()) Object.DestroyImmediate(behaviour);
        }

        static void Frame(float now)
        {
            Time.deltaTime = now - Time.time;
            Time.time = now;
            Time.frameCount++;
            var all = Behaviours.ToArray();
            foreach (var behaviour in all) behaviour.StartOnce();
            foreach (var behaviour in all) behaviour.SendIfEnabled("FixedUpdate");
            foreach (var behaviour in all) behaviour.SendIfEnabled("Update");
            foreach (var behaviour in all) behaviour.StepCoroutines();
            foreach (var behaviour in all) behaviour.SendIfEnabled("LateUpdate");
            for (int i = 0; i < ToDestroy.Count; i++) Object.DestroyImmediate(ToDestroy[i]);
            ToDestroy.Clear();
        }
    }

    public static class Time
    {
        public static float time { get; internal set; }
        public static float deltaTime { get; internal set; }
        public static float unscaledDeltaTime => deltaTime;
        public static int frameCount { get; internal set; }
        public static float realtimeSinceStartup => (float)Engine.Clock.Elapsed.TotalSeconds;
    }

    public class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);

        public static event LogCallback logMessageReceived;
        public static int targetFrameRate { get; set; } = 60;
        public static string unityVersion => "6000.0.75f1";
        public static bool isBatchMode => true;
        public static bool isEditor => false;
        public static void Quit() => Engine.Quitting = true;

        internal static void Logged(string text, string trace, LogType type) => logMessageReceived?.Invoke(text, trace, type);
    }

    public sealed class SystemInfo
    {
        public static int graphicsDeviceID => 0;
    }
}
