namespace Marquetry
{
    /// <summary>The events of one step, for foreach. It holds no player, so a handler may switch clips.</summary>
    struct FiredEvents
    {
        Range outgoing, incoming;

        /// <param name="outgoing">Those of the clip that the step switched away from, if any.</param>
        /// <param name="incoming">Those of the clip that is playing.</param>
        public FiredEvents(Range outgoing, Range incoming) : this()
        {
            this.outgoing = outgoing;
            this.incoming = incoming;
        }

        public Named<string> Current { get; private set; }

        public FiredEvents GetEnumerator() => this;

        public bool MoveNext() => Take(ref outgoing) || Take(ref incoming);

        bool Take(ref Range range)
        {
            if (range.Next >= range.End) return false;
            Current = range.Clip.Event(range.Next++);
            return true;
        }

        public struct Range
        {
            public Clip Clip;
            public ulong Next, End;
        }
    }
}
