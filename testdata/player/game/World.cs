using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

// A chunked world. Its metadata has the game's format; its database is a list of global keys.
public class World
{
    const int FormatVersion = 41;

    public string m_name, m_seedName = "Meadows1";
    public int m_seed, m_worldGenVersion = 2;
    public long m_uid = new Random().Next();
    public string m_directory;
    public uint m_saveNumber;

    public static World GetCreateWorld(string saves, string name)
    {
        ZLog.Log("Get create world " + name);
        var world = new World { m_name = name, m_directory = Path.Combine(saves, "worlds_local", name) };
        var metadata = Directory.CreateDirectory(world.m_directory).GetFiles("_main.*.fwl2");
        if (metadata.Length == 0) return world;
        world.m_saveNumber = metadata.Max(file => uint.Parse(file.Name.Split('.')[1]));
        using (var reader = new BinaryReader(File.OpenRead(world.Main("fwl2"))))
        {
            reader.ReadInt64(); // the length and the version
            world.m_name = reader.ReadString();
            world.m_seedName = reader.ReadString();
            world.m_seed = reader.ReadInt32();
            world.m_uid = reader.ReadInt64();
        }
        return world;
    }

    string Main(string extension) => Path.Combine(m_directory, $"_main.{m_saveNumber}.{extension}");

    internal string[] Load() => File.Exists(Main("db2")) ? File.ReadAllLines(Main("db2")) : new string[0];

    internal void Save(List<string> keys)
    {
        var earlier = Directory.GetFiles(m_directory, "_main.*");
        m_saveNumber++;
        using (var writer = new BinaryWriter(File.Create(Main("fwl2"))))
        {
            writer.Write(0);
            writer.Write(FormatVersion);
            writer.Write(m_name);
            writer.Write(m_seedName);
            writer.Write(m_seed);
            writer.Write(m_uid);
            writer.Write(m_worldGenVersion);
            writer.Write(true); // it has a database
            writer.Write(0L); // no starting keys and no players
            writer.Seek(0, SeekOrigin.Begin);
            writer.Write((int)writer.BaseStream.Length - 4);
        }
        File.WriteAllLines(Main("db2"), keys);
        File.WriteAllBytes(Main("chunks"), new byte[] { FormatVersion, 0, 0, 0, 0, 0, 0, 0, 0, 0 });
        File.WriteAllBytes(Main("ok"), BitConverter.GetBytes(FormatVersion));
        foreach (string path in earlier) File.Delete(path);
    }
}
