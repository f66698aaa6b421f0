// The mod that bridge.go measures with.
using System;
using System.Collections;
using System.Diagnostics;
using System.Reflection;
using BepInEx;
using BepInEx.Bootstrap;
using UnityEngine;

[BepInPlugin("bench.timed", "Timed", "1.0.0")]
public class Timed : BaseUnityPlugin
{
    public class Link
    {
        public Link next;
    }

    static Timed instance;

    void Awake() => instance = this;

    static Link Chain(int length) => length == 0 ? null : new Link { next = Chain(length - 1) };
    static string Ring(double value) => string.Concat("rung ", value.ToString(), " in frame ", Time.frameCount.ToString());
    static void RingLater() => instance.StartCoroutine(Later(() => Time.frameCount));

    // Rings with the seconds that the bridge's Update takes while it has a connection and no request.
    static void RingIdleCost() => instance.StartCoroutine(Later(() =>
    {
        const int frames = 100000;
        object bridge = Chainloader.PluginInfos["vtlua.bridge"].Instance;
        var update = (Action)bridge.GetType().GetMethod("Update", BindingFlags.Instance | BindingFlags.NonPublic).CreateDelegate(typeof(Action), bridge);
        var watch = Stopwatch.StartNew();
        for (int i = 0; i < frames; i++) update();
        return watch.Elapsed.TotalSeconds / frames;
    }));

    static IEnumerator Later(Func<double> value)
    {
        for (int i = 0; i < 3; i++) yield return null;
        Ring(value());
    }
}
