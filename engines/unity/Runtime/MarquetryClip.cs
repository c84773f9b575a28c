using UnityEngine;

namespace Marquetry
{
    /// <summary>An animation with its events, boxes and points, for a MarquetryPlayer.</summary>
    public sealed class MarquetryClip : ScriptableObject
    {
        [SerializeField, HideInInspector] internal MarquetryAtlas atlas;
        [SerializeField, HideInInspector] internal int index;

        /// <summary>The seconds that all its passes take, or one lap if it loops.</summary>
        public double Duration => Data.Length / 1e9;

        internal Clip Data => atlas.Manifest.Clips[index];
    }
}
