using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using static Marquetry.Tests.Suite;

namespace Marquetry.Tests
{
    static class PackageTests
    {
        // Unity cannot write into a package from a git URL, and ignores whatever in it has no .meta file.
        public static void Run() => Test("every asset has a .meta file with its own GUID, and no other is left", () =>
        {
            ILookup<bool, string> isMeta = Assets($"{Repository}/engines/unity")
                .ToLookup(path => Path.GetExtension(path) == ".meta");
            var wanted = new HashSet<string>(isMeta[false].Select(path => path + ".meta"));
            wanted.SymmetricExceptWith(isMeta[true]);
            Same(wanted);
            var guids = isMeta[true].Select(path => Regex.Match(File.ReadAllText(path), @"guid: [0-9a-f]{32}\b").Value);
            Equal(guids.Where(guid => guid != "").Distinct().Count(), isMeta[false].Count());
        });

        static IEnumerable<string> Assets(string folder) => Directory.GetFileSystemEntries(folder)
            .Where(path => path.Last() != '~' && Path.GetFileName(path)[0] != '.')
            .SelectMany(path => Directory.Exists(path) ? Assets(path).Append(path) : new[] { path });
    }
}
