using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;

namespace UnityEngine
{
    public class Behaviour : Component
    {
        public bool enabled { get; set; } = true;
    }

    public class MonoBehaviour : Behaviour
    {
        readonly Dictionary<string, Action> handlers = new Dictionary<string, Action>();
        readonly List<Coroutine> coroutines = new List<Coroutine>();
        bool started;

        public Coroutine StartCoroutine(IEnumerator routine)
        {
            var coroutine = new Coroutine(routine);
            coroutines.Add(coroutine);
            coroutine.Step();
            return coroutine;
        }

        public void StopCoroutine(Coroutine routine) => routine.done = true;

        internal void Attach()
        {
            Engine.Behaviours.Add(this);
            Send("Awake");
            SendIfEnabled("OnEnable");
        }

        internal void StartOnce()
        {
            if (started || !enabled) return;
            started = true;
            Send("Start");
        }

        internal void StepCoroutines()
        {
            for (int i = 0; i < coroutines.Count && !destroyed; i++) coroutines[i].Step();
            coroutines.RemoveAll(c => c.done);
        }

        internal override void Remove()
        {
            if (!Engine.Behaviours.Remove(this)) return;
            SendIfEnabled("OnDisable");
            Send("OnDestroy");
            base.Remove();
        }

        internal void SendIfEnabled(string message)
        {
            if (enabled && (started || message.StartsWith("On", StringComparison.Ordinal))) Send(message);
        }

        internal void Send(string message)
        {
            if (destroyed) return;
            try
            {
                if (!handlers.TryGetValue(message, out var handler)) handlers[message] = handler = Find(message);
                handler?.Invoke();
            }
            catch (Exception e) { Debug.LogException(e); }
        }

        Action Find(string message)
        {
            const BindingFlags own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            for (var type = GetType(); type != typeof(MonoBehaviour); type = type.BaseType)
            {
                var method = type.GetMethod(message, own, null, Type.EmptyTypes, null);
                if (method == null) continue;
                if (method.ReturnType == typeof(IEnumerator)) return () => StartCoroutine((IEnumerator)method.Invoke(this, null));
                return (Action)Delegate.CreateDelegate(typeof(Action), this, method);
            }
            return null;
        }
    }

    public class YieldInstruction { }

    public sealed class WaitForSeconds : YieldInstruction
    {
        internal readonly float seconds;
        public WaitForSeconds(float seconds) { this.seconds = seconds; }
    }

    public sealed class Coroutine : YieldInstruction
    {
        readonly IEnumerator routine;
        Coroutine inner;
        int lastFrame = -1;
        float resumeAt;
        internal bool done;

        internal Coroutine(IEnumerator routine) { this.routine = routine; }

        internal void Step()
        {
            inner?.Step();
            if (done || lastFrame == Time.frameCount || Time.time < resumeAt || inner?.done == false) return;
            lastFrame = Time.frameCount;
            try { done = !routine.MoveNext(); }
            catch (Exception e)
            {
                done = true;
                Debug.LogException(e);
            }
            if (done) return;
            if (routine.Current is WaitForSeconds wait) resumeAt = Time.time + wait.seconds;
            inner = routine.Current is IEnumerator nested ? new Coroutine(nested) : routine.Current as Coroutine;
        }
    }
}
