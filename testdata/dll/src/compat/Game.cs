// A game before and, with NEW, after an update that changes one thing for each case in Cases.cs.
using System;
using System.Collections;
using System.Collections.Generic;
#pragma warning disable 169, 414, 649

#if NEW
[assembly: System.Runtime.CompilerServices.TypeForwardedTo(typeof(Utils.Forwarded))]
#endif

struct GameVersion { public GameVersion(int major, int minor, int patch) { } }

static class Version
{
    public const uint c_networkVersion = 40;
#if NEW
    public static GameVersion CurrentVersion { get; } = new GameVersion(0, 221, 10);
#else
    public static GameVersion CurrentVersion { get; } = new GameVersion(0, 217, 38);
#endif
}

public class Building
{
    private int m_age;
    private void Creak() { }
    public virtual void Stand() { }
#if NEW
    public Building() { }
    public Building(int floors) { }
    public int m_floors;
    public void Repair() { }
#endif
}

public class Oven : Building
{
    public Oven() { }
    public int[,] m_grid = new int[1, 1];
    public int Heat(int amount, ref string why) { return amount; }
    public void Bake(string food) { }
    public void Bake(List<string> foods, Door.Hinge[] hinges) { }
    public void Spare() { }
    public static void Count() { }
    public T Take<T>(List<T> from) { return default(T); }
    public int Size { get; set; }
#if NEW
    public const long Anyone = 0;
    public long m_fuel;
    public volatile int m_smoke;
    public int m_ash { get; set; }
    public static int m_shared;
    public int m_own;
    private int m_secret;
    private float m_warmth;
    public int Width { get { return 0; } }
    public void Fuel(int amount, bool quiet = false) { }
    public static void Clean() { }
    public long Weigh() { return 0; }
    public void Stack<T, U>() { }
    private void Whisper() { }
    protected void Guard() { }
    public void Light() { }
    public void Light(bool quiet) { }
    public void Turn(int steps) { }
    public void Turn(float angle) { }
    public void Cool(long degrees) { }
    public void Fill(object with) { }
    public void Sweep(bool twice = false) { }
    public void Open(int width) { }
    public void Shut() { }
    public string Label() { return ""; }
    public Oven Twin() { return this; }
    public void Paint(string colour) { }
    public void Swap(ref int slot) { }
    public void Tick() { m_fuel += 2; }
    public IEnumerator Glow() { yield return 1; }
    public IEnumerator Smoulder() { yield return "slowly"; }
    public static void Reset() { }
#else
    public Oven(int floors) { }
    static Oven() { }
    public static long Anyone;
    public int m_floors, m_fuel, m_smoke, m_ash, m_soot, m_shared, m_secret;
    public static int m_own;
    private Door m_warmth;
    public int Width { get; set; }
    public int Depth { get; set; }
    public void Repair() { }
    public void Fuel(int amount) { }
    public void Clean() { }
    public int Weigh() { return 0; }
    public void Stack<T>() { }
    public void Whisper() { }
    public void Guard() { }
    public void Stoke() { }
    public void Light() { }
    public void Turn(int steps) { }
    public void Cool(int degrees) { }
    public void Fill(string with) { }
    public void Sweep() { }
    public void Open(int gap) { }
    public bool Shut() { return true; }
    public int Label() { return 0; }
    public Building Twin() { return this; }
    public void Paint(Door colour) { }
    public void Swap(int slot) { }
    public void Tick() { m_fuel += 1; }
    public IEnumerator Smoulder() { yield return "quickly"; }
    public IEnumerator Glow() { yield return 1; }
    public void Reset() { }
    public override string ToString() { return "oven"; }
    public class Rack { }
#endif
}

public class Door
{
    public class Hinge { }
    public void Swing() { Console.Write(""); }
}

public interface IGrip<T> { void Hold(T thing); }

#if NEW
public class Shelf<T> { public T m_top; public void Put(T thing) { } }
public class BookShelf : Shelf<string> { }
public class Crate<T> { public void Put(T thing, int count) { } }
public interface IHover { string Text(); float Offset(); }
public interface IUse { }
public interface INamed { string Name(); }
public interface IPet : INamed { }
public interface IFeed : IEat { }
public interface IEat { void Eat(); }
public interface IPrint { string ToString(); }
public interface IKnock { void Knock(); }
public abstract class Effect { public abstract void Apply(); }
public abstract class Spell<T> { public abstract void Cast(T on); }
public sealed class Boat { }
public abstract class Cart { public Cart() { } public abstract void Roll(); }
public class Status { public virtual void Modify(float speed, bool running) { } }
class Hidden { public static int s_count; public static void Show() { } }
#else
public class BookShelf { public string m_top; public void Put(string thing) { } }
public class Crate<T> { public void Put(T thing) { } }
public interface IHover { string Text(); }
public interface IUse { void Use(); }
public interface IPet { }
public interface IFeed { void Eat(); }
public interface IPrint { }
public interface IKnock { }
public abstract class Effect { }
public abstract class Spell<T> { public abstract void Cast(T on); }
public class Boat { }
public class Cart { public virtual void Roll() { } }
public class Status { public virtual void Modify(float speed) { } }
public class Hidden { public static int s_count; public static void Show() { } }
public class Kiln { public void Fire() { } }
public class Burnt : Exception { }
namespace Utils
{
    public class Forwarded { public class Inner { public static void Call() { } } }
    public class Moved { }
}
#endif
