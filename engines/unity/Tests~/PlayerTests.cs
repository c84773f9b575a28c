using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static Marquetry.Tests.Suite;

namespace Marquetry.Tests
{
    static class PlayerTests
    {
        static readonly string[] StepFields =
        {
            "advance", "times", "seek", "speed", "paused", "switch", "when", "in_phase",
            "events", "clip", "frame", "sprite", "time", "finished", "mirrored", "boxes", "points",
        };
        static readonly Dictionary<string, ClipSwitch> Switches = new Dictionary<string, ClipSwitch>
        {
            ["next_frame"] = ClipSwitch.NextFrame, ["now"] = ClipSwitch.Now, ["clip_end"] = ClipSwitch.ClipEnd,
        };
        static Dictionary<string, Clip> clips;

        public static void Run()
        {
            Json vectors = Json.Parse(File.ReadAllText($"{Repository}/docs/player-vectors.json"));
            clips = new Manifest(vectors["atlas"]).Clips.ToDictionary(clip => clip.Name);
            foreach (Json vector in vectors["cases"].Each(item => item))
                Test($"vector: {vector["name"].Text}", () => Follow(vector));

            Test("playing allocates nothing", () =>
            {
                Clip[] all = clips.Values.ToArray();
                var player = new Player(all[0]);
                Check(Allocated(() => GC.KeepAlive(new object())) > 0, "allocations go unseen");
                Equal(Allocated(() => Exercise(player, all)), 0);
            });
            Test("a phase is exact where its product exceeds 64 bits", () =>
                Equal(Wide.MultiplyDivide((1UL << 62) - 1, 3UL << 60, 1UL << 62), (3UL << 60) - 1));
            Test("the longest clip is cut off, and a step is at most 100 days", () =>
            {
                var player = new Player(ManifestOf(@"'sprites':[{'name':'s','size':[1,1]}],
                    'animations':[{'name':'a','repeat':4294967295,
                        'frames':[{'sprite':'s','ms':4294967295}]}]").Clips[0]);
                player.SetSpeed(float.PositiveInfinity);
                player.Advance(ulong.MaxValue);
                Equal(player.Time, 8640000000000000UL);
                player.Seek(ulong.MaxValue);
                Equal(player.Time, 1UL << 62);
            });
            Test("seconds become nanoseconds", () => Same(
                new[] { 0.083, -1, double.NaN, double.PositiveInfinity }.Select(Player.Nanoseconds),
                83000000UL, 0UL, 0UL, 10000000000000000000UL));
            Test("keyframes write out the passes, and hold the last frame to its end", () =>
            {
                Keyframes keys = Keyframes.Of(Manifest.Parse(Fixture("v1.json")).Clips[0]);
                Same(keys.Sprites.Select(key => key.Key), 0, 0.1f, 0.183f, 0.282f);
                Same(keys.Sprites.Select(key => key.Value.Name), "fox/1", "fox/0", "fox/1", "fox/1");
                Same(keys.Events.Select(key => key.Key), 0.1f);
            });
            Test("a clip that is empty or all but endless has no keyframes", () => Same(
                ManifestOf(@"'sprites':[{'name':'s','size':[1,1]}],'animations':[{'name':'a'},
                    {'name':'b','repeat':4000000000,'frames':[{'sprite':'s','ms':1}]}]").Clips.Select(Keyframes.Of),
                null, null));
        }

        static void Follow(Json vector)
        {
            var player = new Player(clips[vector["play"].Text]);
            foreach (Json step in vector["steps"].Each(item => item))
            {
                Same(step.Names.Except(StepFields));
                Same(Act(player, step), step["events"].Each(item => item.Text));
                if (step["clip"].Exists) Equal(player.Clip.Name, step["clip"].Text);
                if (step["frame"].Exists) Equal(player.FrameIndex, step["frame"].Number);
                if (step["sprite"].Exists) Equal(player.Frame?.Sprite.Name ?? "", step["sprite"].Text);
                if (step["time"].Exists) Equal(player.Time, Nanoseconds(step["time"]));
                if (step["finished"].Exists) Equal(player.IsFinished, step["finished"].Flag);
                if (step["boxes"].Exists || step["points"].Exists) CheckMarkup(player.Frame, step);
            }
        }

        static List<string> Act(Player player, Json step)
        {
            var events = new List<string>();
            for (int i = 0; step["advance"].Exists && i < (step["times"].Exists ? step["times"].Number : 1); i++)
            {
                foreach (Named<string> fired in player.Advance(Nanoseconds(step["advance"])))
                    events.Add(fired.Value == null ? fired.Name : $"{fired.Name}:{fired.Value}");
            }
            if (step["seek"].Exists) player.Seek(Nanoseconds(step["seek"]));
            if (step["speed"].Exists) player.SetSpeed(step["speed"].Float);
            if (step["paused"].Exists) player.Paused = step["paused"].Flag;
            ClipSwitch when = step["when"].Exists ? Switches[step["when"].Text] : default(ClipSwitch);
            if (step["switch"].Exists) player.Play(clips[step["switch"].Text], when, step["in_phase"].Flag);
            return events;
        }

        // In Unity a character is mirrored by a scale of -1, so that is what mirrors it here.
        static void CheckMarkup(Frame frame, Json step)
        {
            Placement placement = Placement.AtPivot(frame.Sprite, 1);
            bool mirrored = step["mirrored"].Flag;
            Func<Area, Area> flipBox = box =>
            {
                Area local = placement.ToLocal(box);
                Point corner = placement.ToCanvas(new Point(mirrored ? -local.MaxX : local.X, local.MaxY));
                return new Area(corner.X, corner.Y, local.Width, local.Height);
            };
            Func<Point, Point> flipPoint = point =>
            {
                Point local = placement.ToLocal(point);
                return placement.ToCanvas(new Point(mirrored ? -local.X : local.X, local.Y));
            };
            if (step["boxes"].Exists) CheckNamed(frame.Boxes, flipBox, step["boxes"], Area.Read);
            if (step["points"].Exists) CheckNamed(frame.Points, flipPoint, step["points"], Point.Read);
        }

        static void CheckNamed<T>(Named<T>[] actual, Func<T, T> flip, Json expected, Func<Json, T> read) => Same(
            actual.Select(item => new Named<T>(item.Name, flip(item.Value))),
            expected.Each(pair => pair.Each(part => part))
                .Select(pair => new Named<T>(pair[0].Text, read(pair[1]))).ToArray());

        static void Exercise(Player player, Clip[] all)
        {
            for (int step = 0; step < 10000; step++)
            {
                if (step % 7 == 0) player.Play(all[step / 7 % all.Length], (ClipSwitch)(step % 3), step % 2 == 0);
                if (step % 50 == 0) player.Seek((ulong)step * 100000);
                foreach (Named<string> fired in player.Advance(61000000)) GC.KeepAlive(fired.Name);
                GC.KeepAlive(player.Frame);
            }
        }

        static long Allocated(Action action)
        {
            action(); // Compiling it may allocate.
            long before = GC.GetAllocatedBytesForCurrentThread();
            action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        static ulong Nanoseconds(Json milliseconds) => (ulong)Math.Round(milliseconds.Number * 1e6);
    }
}
