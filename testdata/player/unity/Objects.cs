using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    [Flags]
    public enum HideFlags { None = 0, HideAndDontSave = 61 }

    // A destroyed object equals null, and its engine properties throw, while its C# fields live on.
    public class Object
    {
        static int count;
        readonly int id = --count;
        string ownName = "";
        internal bool destroyed;

        public virtual string name { get => Alive(ownName); set => ownName = Alive(value); }
        public HideFlags hideFlags { get; set; }
        public int GetInstanceID() => id;

        internal T Alive<T>(T value) => destroyed ? throw new NullReferenceException() : value;
        internal virtual void Remove() => destroyed = true;

        public static void DontDestroyOnLoad(Object target) { }
        public static void Destroy(Object obj) => Engine.ToDestroy.Add(obj);

        public static void DestroyImmediate(Object obj)
        {
            if (obj) obj.Remove();
        }

        static object OrNull(Object o) => (object)o == null || o.destroyed ? null : o;
        public static implicit operator bool(Object exists) => OrNull(exists) != null;
        public static bool operator ==(Object x, Object y) => (object)x == null || (object)y == null ? OrNull(x) == OrNull(y) : ReferenceEquals(x, y);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => (other == null || other is Object) && this == (Object)other;
        public override int GetHashCode() => id;
        public override string ToString() => destroyed ? "null" : $"{name} ({GetType().FullName})";
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();

        public GameObject() : this("New Game Object") { }

        public GameObject(string name)
        {
            this.name = name;
            AddComponent<Transform>();
        }

        public Transform transform => GetComponent<Transform>();
        public T GetComponent<T>() => (T)(object)GetComponent(typeof(T));
        public Component GetComponent(Type type) => Alive(components).FirstOrDefault(type.IsInstanceOfType);
        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        // What a constructor or Awake throws is logged, and never reaches the caller.
        public Component AddComponent(Type componentType)
        {
            if (componentType == null) return null;
            Component component;
            try { component = (Component)Activator.CreateInstance(componentType, true); }
            catch (System.Reflection.TargetInvocationException e)
            {
                Debug.LogException(e.InnerException);
                return null;
            }
            component.owner = this;
            Alive(components).Add(component);
            (component as MonoBehaviour)?.Attach();
            return component;
        }

        internal override void Remove()
        {
            foreach (var component in Enumerable.Reverse(components.ToArray())) component.Remove();
            base.Remove();
        }
    }

    public class Component : Object
    {
        internal GameObject owner;

        public override string name { get => gameObject.name; set => gameObject.name = value; }
        public GameObject gameObject => Alive(owner);
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public Component GetComponent(Type type) => gameObject.GetComponent(type);

        internal override void Remove()
        {
            owner.components.Remove(this);
            base.Remove();
        }
    }

    public class Transform : Component
    {
        Vector3 place;
        public Vector3 position { get => Alive(place); set => place = Alive(value); }
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }

        public static Vector3 zero => default(Vector3);
        public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);
        public static float Distance(Vector3 a, Vector3 b) => (a - b).magnitude;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);
        public override string ToString() => FormattableString.Invariant($"({x:F2}, {y:F2}, {z:F2})");
    }
}
