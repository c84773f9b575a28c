using System;

namespace Marquetry
{
    /// <summary>Where one character is in its clips, by the rules of docs/runtime.md. It never allocates.</summary>
    /// <remarks>Time is in whole nanoseconds and speed in thousandths, so that all ports agree.</remarks>
    sealed class Player
    {
        const ulong NormalSpeed = 1000;
        const float TopSpeed = 1000;
        const ulong LongestStep = 100UL * 24 * 60 * 60 * 1000000000;

        ulong speed = NormalSpeed, remainder, nextEvent;
        Clip waiting;
        ClipSwitch waitingFor;
        bool waitingInPhase;

        /// <summary>The first step fires the first frame's events.</summary>
        public Player(Clip clip) => Enter(clip, 0);

        public Clip Clip { get; private set; }
        public ulong Time { get; private set; }
        public int FrameIndex { get; private set; }
        public bool Paused { get; set; }
        public bool IsFinished => Time >= Clip.Length;

        /// <summary>What to show, or null if the clip has no frames.</summary>
        public Frame Frame => Clip.Frames.Length > 0 ? Clip.Frames[FrameIndex] : null;

        /// <summary>Seconds as nanoseconds. What is negative or NaN counts as 0.</summary>
        public static ulong Nanoseconds(double seconds) => seconds > 0 ? (ulong)Math.Min(seconds * 1e9 + 0.5, 1e19) : 0;

        /// <summary>Rounds to the nearest thousandth from 0 to 1000. NaN counts as 0.</summary>
        public void SetSpeed(float value) =>
            speed = value > 0 ? (ulong)((double)Math.Min(value, TopSpeed) * NormalSpeed + 0.5) : 0;

        /// <summary>Plays on by this time at the speed, and gives the events of each frame that began.</summary>
        public FiredEvents Advance(ulong elapsed)
        {
            if (Paused) return default(FiredEvents);
            ulong scaled = Wide.MultiplyUpTo(elapsed, speed, LongestStep * NormalSpeed) + remainder;
            remainder = scaled % NormalSpeed;
            ulong target = Time + scaled / NormalSpeed;

            FiredEvents.Range outgoing = waiting != null ? SwitchIfDue(ref target) : default(FiredEvents.Range);
            FiredEvents.Range incoming = EventsUpTo(Clip.At(target).Events);
            Time = Clip.Confine(target);
            Showing showing = Clip.At(Time);
            FrameIndex = showing.Frame;
            nextEvent = showing.Events;
            return new FiredEvents(outgoing, incoming);
        }

        /// <summary>Changes clip, in place of any switch that is waiting. A loop that is playing plays on.</summary>
        public void Play(Clip clip, ClipSwitch when, bool inPhase)
        {
            waiting = null;
            if (clip == Clip && clip.Loops) return;
            if (when == ClipSwitch.Now)
            {
                Enter(clip, inPhase ? clip.InPhaseWith(Clip, Time) : 0);
                return;
            }
            waiting = clip;
            waitingFor = when;
            waitingInPhase = inPhase;
        }

        /// <summary>Skips the events between. A frame that begins just then fires in the next step.</summary>
        public void Seek(ulong time) => Enter(Clip, time);

        /// <summary>Switches if the step reaches the moment, and moves the step's end into the new clip.</summary>
        FiredEvents.Range SwitchIfDue(ref ulong target)
        {
            ulong moment = waitingFor == ClipSwitch.ClipEnd ? Clip.Length : Math.Min(Clip.At(Time).Ends, Clip.Length);
            if (target < moment) return default(FiredEvents.Range);

            FiredEvents.Range fired = EventsUpTo(moment == Clip.Length ? Clip.EventCount : Clip.EventsBefore(moment));
            // Landing just inside a frame would cut it short and lose its events.
            Enter(waiting, waitingInPhase ? waiting.NearestBoundary(waiting.InPhaseWith(Clip, moment)) : 0);
            waiting = null;
            target = Time + (target - moment);
            return fired;
        }

        void Enter(Clip clip, ulong time)
        {
            Clip = clip;
            Time = clip.Confine(time);
            FrameIndex = clip.At(Time).Frame;
            nextEvent = clip.EventsBefore(Time);
        }

        FiredEvents.Range EventsUpTo(ulong end) => new FiredEvents.Range { Clip = Clip, Next = nextEvent, End = end };
    }
}
