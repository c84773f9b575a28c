using UnityEngine;

namespace Marquetry
{
    /// <summary>A sprite however it was packed, for a MarquetryRenderer or a MarquetryGraphic.</summary>
    public sealed class MarquetrySprite : ScriptableObject
    {
        [SerializeField, HideInInspector] internal MarquetryAtlas atlas;
        [SerializeField, HideInInspector] internal int index;
        /// <summary>Null if the sprite is blank.</summary>
        [SerializeField, HideInInspector] internal Mesh mesh;
        /// <summary>The page of each submesh.</summary>
        [SerializeField, HideInInspector] internal int[] pages;

        /// <summary>The size before trimming, in the source's pixels at any scale of the atlas.</summary>
        public Vector2Int Size => new Vector2Int(Data.SourceWidth, Data.SourceHeight);

        internal SpriteData Data => atlas.Manifest.Sprites[index];
    }
}
