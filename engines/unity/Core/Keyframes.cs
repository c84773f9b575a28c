using System.Collections.Generic;
using System.Linq;

namespace Marquetry
{
    /// <summary>A clip in the terms of UnityEngine.AnimationClip, which has no directions or repeat counts.</summary>
    sealed class Keyframes
    {
        /// <summary>Keys a second. Frames last whole milliseconds.</summary>
        public const float Rate = 1000;
        const ulong MostShowings = 10000, Tick = 1000000;

        public readonly List<KeyValuePair<float, SpriteData>> Sprites = new List<KeyValuePair<float, SpriteData>>();
        public readonly List<KeyValuePair<float, Named<string>>> Events =
            new List<KeyValuePair<float, Named<string>>>();

        Keyframes(Clip clip)
        {
            ulong lastKey = 0;
            for (ulong number = 0; number < clip.ShowingCount; number++)
            {
                Showing showing = clip.Numbered(number);
                Frame frame = clip.Frames[showing.Frame];
                Events.AddRange(frame.Events.Select(fired => Key(showing.Begins, fired)));
                if (frame.Nanoseconds > 0) Sprites.Add(Key(lastKey = showing.Begins, frame.Sprite));
            }
            // Unity ends a clip one tick after its last key.
            if (clip.Length - Tick > lastKey) Sprites.Add(Key(clip.Length - Tick, Sprites.Last().Value));
        }

        /// <summary>Null if the clip takes no time, or repeats too often to write out.</summary>
        public static Keyframes Of(Clip clip) =>
            clip.Length > 0 && clip.ShowingCount <= MostShowings ? new Keyframes(clip) : null;

        static KeyValuePair<float, T> Key<T>(ulong time, T value) =>
            new KeyValuePair<float, T>((float)(time / 1e9), value);
    }
}
