using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace VtluaBridge
{
    // A number that changes with whatever the pins cover: the loaded assemblies, the
    // plugins' files, and the static members in which vtlua says that the game keeps its world.
    // A request runs only under the number at which vtlua last proved the pins.
    sealed class Stamp
    {
        readonly List<Member> watched = new List<Member>();
        object[] values = new object[0];
        long written;
        int generation, number;

        // False if the game lacks a member. vtlua then proves the pins before each request.
        public readonly bool Watching = true;

        public Stamp(IEnumerable<string> paths)
        {
            foreach (string path in paths)
            {
                int dot = path.LastIndexOf('.');
                Type type = Types.Find(path.Substring(0, dot));
                Member member = type == null ? null : Member.Find(type, path.Substring(dot + 1));
                if (member != null && member.IsStaticData)
                    watched.Add(member);
                else
                    Watching = false;
            }
        }

        // The files are slow to ask, so that is done once a frame.
        public int Read(bool withFiles)
        {
            object[] now = watched.Select(member => member.Get(null)).ToArray();
            long files = withFiles ? Types.PluginFiles.Aggregate(0L, (sum, file) => unchecked(sum + File.GetLastWriteTimeUtc(file).Ticks)) : written;
            if (generation != Types.Generation || files != written || !now.SequenceEqual(values, Identity.Comparer))
                number++;
            generation = Types.Generation;
            written = files;
            values = now;
            return number;
        }
    }
}
