using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Marquetry
{
    /// <summary>An imported .marq file.</summary>
    public sealed class MarquetryAtlas : ScriptableObject, ISerializationCallbackReceiver
    {
        [SerializeField, HideInInspector] internal string manifestText;
        [SerializeField, HideInInspector] internal float pixelsPerUnit;
        [SerializeField, HideInInspector] internal bool topDown;
        [SerializeField, HideInInspector] internal Material defaultMaterial;
        [SerializeField, HideInInspector] internal PageTextures[] pages;
        [SerializeField, HideInInspector] internal MarquetrySprite[] sprites;
        [SerializeField, HideInInspector] internal MarquetryClip[] clips;

        [NonSerialized] Manifest manifest;
        [NonSerialized] Batch[][] batches;
        [NonSerialized] Dictionary<string, MarquetrySprite> spritesByName;
        [NonSerialized] Dictionary<string, MarquetryClip> clipsByName;

        internal Manifest Manifest => manifest ?? (manifest = Manifest.Parse(manifestText, topDown));

        /// <summary>The sprite of this name, or null.</summary>
        public MarquetrySprite FindSprite(string spriteName) => Find(sprites, ref spritesByName, spriteName);

        /// <summary>The clip of this name, or null.</summary>
        public MarquetryClip FindClip(string clipName) => Find(clips, ref clipsByName, clipName);

        internal Batch[] BatchesOf(int sprite)
        {
            if (batches == null) batches = new Batch[sprites.Length][];
            return batches[sprite] ?? (batches[sprite] = Batch.Of(Manifest.Sprites[sprite], Manifest.Pages));
        }

        static T Find<T>(T[] assets, ref Dictionary<string, T> byName, string key) where T : ScriptableObject
        {
            if (byName == null) byName = assets.ToDictionary(asset => asset.name);
            return byName.TryGetValue(key, out T found) ? found : null;
        }

        void ISerializationCallbackReceiver.OnBeforeSerialize() { }

        // A reimport may load new contents into the same object.
        void ISerializationCallbackReceiver.OnAfterDeserialize()
        {
            manifest = null;
            batches = null;
            spritesByName = null;
            clipsByName = null;
        }
    }
}
