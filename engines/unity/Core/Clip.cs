using System;
using System.Collections.Generic;

namespace Marquetry
{
    /// <summary>An animation with its direction and repeat count worked out. Times are nanoseconds.</summary>
    /// <remarks>
    /// Events are numbered in the order in which they fire, through all laps. Whatever fires between two times is
    /// then a range of numbers, found without visiting the frames between.
    /// </remarks>
    sealed class Clip
    {
        // Cutting clips off after 146 years leaves room to add times without overflow.
        const ulong Longest = 1UL << 62, Never = 2 * Longest;

        public readonly string Name;
        public readonly Frame[] Frames;
        public readonly bool Loops;
        /// <summary>That of all passes, or of a lap if it loops.</summary>
        public readonly ulong Length;
        /// <summary>How many turns frames take on screen in that time.</summary>
        public readonly ulong ShowingCount;

        // What repeats: one pass, or there and back in ping-pong.
        readonly List<Showing> lap = new List<Showing>();
        readonly List<Named<string>> lapEvents = new List<Named<string>>();
        readonly ulong lapLength;
        readonly Showing last;

        public Clip(Json json, Dictionary<string, SpriteData> sprites)
        {
            Name = json["name"].Text;
            Frames = json["frames"].Each(frame => new Frame(frame, sprites));
            string direction = json["direction"].Exists ? json["direction"].Text : "forward";
            bool reversed = direction == "reverse" || direction == "pingpong_reverse";
            bool bounces = direction == "pingpong" || direction == "pingpong_reverse";
            json["direction"].Require(reversed || bounces || direction == "forward", "is unknown");

            int count = Frames.Length;
            bounces &= count > 1;
            for (int slot = 0; slot < (bounces ? 2 * count - 2 : count); slot++)
            {
                int outward = slot < count ? slot : 2 * count - 2 - slot;
                int frame = reversed ? count - 1 - outward : outward;
                ulong begins = lapLength;
                lapLength = Math.Min(Longest, begins + Frames[frame].Nanoseconds);
                lapEvents.AddRange(Frames[frame].Events);
                var events = (ulong)lapEvents.Count;
                lap.Add(new Showing { Frame = frame, Begins = begins, Ends = lapLength, Events = events });
            }

            ulong passes = json["repeat"].Exists ? (ulong)json["repeat"].Whole(0, uint.MaxValue) : 0;
            // Repeating what takes no time would fire events without end.
            if (lapLength == 0) passes = 1;
            Loops = passes == 0;
            ShowingCount = Loops ? (ulong)lap.Count : bounces ? 1 + passes * (ulong)(count - 1) : passes * (ulong)count;
            if (ShowingCount > 0) last = Numbered(ShowingCount - 1);
            Length = Math.Min(last.Ends, Longest);
        }

        /// <summary>How many events fire in all passes, or in a lap if it loops.</summary>
        public ulong EventCount => last.Events;

        public Named<string> Event(ulong number) => lapEvents[(int)(number % (ulong)lapEvents.Count)];

        public ulong EventsBefore(ulong time) => time == 0 ? 0 : At(time - 1).Events;

        public Showing Numbered(ulong number) =>
            AfterLaps(number / (ulong)lap.Count, lap[(int)(number % (ulong)lap.Count)]);

        /// <summary>Wraps a time round a loop, or stops it at the end.</summary>
        public ulong Confine(ulong time) => Loops ? time % Length : Math.Min(time, Length);

        /// <summary>What shows at this time, which may lie beyond the length.</summary>
        public Showing At(ulong time)
        {
            if (!Loops && time >= Length)
                return new Showing { Frame = last.Frame, Begins = Length, Ends = Never, Events = last.Events };

            ulong inLap = time % lapLength;
            int low = 0, high = lap.Count - 1;
            while (low < high)
            {
                int middle = (low + high) / 2;
                if (lap[middle].Ends <= inLap) low = middle + 1;
                else high = middle;
            }
            return AfterLaps(time / lapLength, lap[low]);
        }

        /// <summary>The time that is as far through this clip as the given one is through another.</summary>
        public ulong InPhaseWith(Clip other, ulong time) =>
            time >= other.Length ? 0 : Wide.MultiplyDivide(time, Length, other.Length);

        /// <summary>The frame boundary nearest to this time, or the later of two.</summary>
        public ulong NearestBoundary(ulong time)
        {
            Showing showing = At(time);
            return time - showing.Begins < showing.Ends - time ? showing.Begins : showing.Ends;
        }

        Showing AfterLaps(ulong laps, Showing showing)
        {
            ulong delay = Wide.MultiplyUpTo(laps, lapLength, Never);
            showing.Begins += delay;
            showing.Ends += delay;
            showing.Events += Wide.MultiplyUpTo(laps, (ulong)lapEvents.Count, Never);
            return showing;
        }
    }

    /// <summary>A frame's turn on screen.</summary>
    struct Showing
    {
        public int Frame;
        public ulong Begins, Ends;
        /// <summary>How many events have fired once it has begun.</summary>
        public ulong Events;
    }
}
