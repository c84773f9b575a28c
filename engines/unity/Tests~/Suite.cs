using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Marquetry.Tests
{
    /// <summary>Runs every test. Its arguments are the repository and the folder that prepare.py filled.</summary>
    static class Suite
    {
        public static string Repository, Prepared;
        static int passed, failed;

        static int Main(string[] arguments)
        {
            Repository = arguments[0];
            Prepared = arguments[1];
            // Turkish writes 0,5 and has an i whose capital is not I.
            CultureInfo.CurrentCulture = new CultureInfo("tr-TR");
            Test("the culture is awkward", () => Equal($"{0.5} {"i".ToUpper()}", "0,5 \u0130"));

            Action[] groups =
            {
                ManifestTests.Run, BundleTests.Run, GeometryTests.Run, TextureTests.Run,
                ExampleTests.Run, PlayerTests.Run, PackageTests.Run,
            };
            foreach (Action group in groups) Attempt($"setting up {group.Method.DeclaringType.Name}", group);
            Console.WriteLine($"{passed} passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }

        public static void Test(string name, Action body)
        {
            if (Attempt(name, body)) passed++;
        }

        static bool Attempt(string name, Action body)
        {
            try
            {
                body();
                return true;
            }
            catch (Exception error)
            {
                Console.WriteLine($"FAILED {name}: {error}");
                failed++;
                return false;
            }
        }

        public static void Check(bool condition, string fault)
        {
            if (!condition) throw new Exception(fault);
        }

        public static void Equal<T>(T actual, T expected) =>
            Check(EqualityComparer<T>.Default.Equals(actual, expected), $"got {actual}, expected {expected}");

        public static void Same<T>(IEnumerable<T> actual, params T[] expected) =>
            Check(actual.SequenceEqual(expected),
                $"got [{string.Join(" ", actual)}], expected [{string.Join(" ", expected)}]");

        /// <summary>The message with which the input is refused, or null if it is taken.</summary>
        public static string Refusal(Action read)
        {
            try
            {
                read();
                return null;
            }
            catch (InvalidDataException error)
            {
                return error.Message;
            }
        }

        public static string Fixture(string name) =>
            File.ReadAllText($"{Repository}/crates/atlas/tests/fixtures/{name}");

        /// <summary>A manifest with these fields, written with single quotes.</summary>
        public static Manifest ManifestOf(string fields, bool topDown = false) =>
            Manifest.Parse(("{'format':'marquetry','version':1," + fields + "}").Replace('\'', '"'), topDown);
    }
}
