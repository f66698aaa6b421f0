[assembly: System.Reflection.AssemblyVersion("0.0.0.0")]

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Object => null;
        public static void Destroy(Object obj) { }
    }

    public sealed class GameObject : Object
    {
        public T GetComponent<T>() => default(T);
    }

    public class Component : Object { }
    public class Behaviour : Component { }
    public class MonoBehaviour : Behaviour { }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public static Quaternion identity => default(Quaternion);
    }
}
