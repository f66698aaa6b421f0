[assembly: System.Reflection.AssemblyVersion("0.0.0.0")]

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Object => null;
        public static T Instantiate<T>(T original, Transform parent) where T : Object => null;
        public static bool operator ==(Object x, Object y) => false;
        public static bool operator !=(Object x, Object y) => false;
        public override bool Equals(object other) => false;
        public override int GetHashCode() => 0;
        public static void Destroy(Object obj) { }
        public static void DontDestroyOnLoad(Object target) { }
    }

    public sealed class GameObject : Object
    {
        public GameObject(string name) { }
        public Transform transform => null;
        public T GetComponent<T>() => default(T);
        public void SetActive(bool value) { }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => null;
    }

    public class Application
    {
        public static bool isBatchMode => false;
    }

    public class Component : Object
    {
        public Transform transform => null;
        public T GetComponent<T>() => default(T);
        public T GetComponentInParent<T>() => default(T);
    }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
    }

    public class Behaviour : Component { }
    public class MonoBehaviour : Behaviour { }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static float Distance(Vector3 a, Vector3 b) => 0;
        public float sqrMagnitude => 0;
        public static Vector3 operator -(Vector3 a, Vector3 b) => a;
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public static Quaternion identity => default(Quaternion);
    }
}
