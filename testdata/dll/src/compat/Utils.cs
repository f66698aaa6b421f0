// Where the update in Game.cs has moved two types.
namespace Utils
{
    public class Forwarded { public class Inner { public static void Call() { } } }
    public class Moved { }
}
