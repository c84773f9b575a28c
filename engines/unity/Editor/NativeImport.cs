using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Marquetry
{
    /// <summary>Makes Unity's own Sprites and AnimationClips where they show the art exactly.</summary>
    static class NativeImport
    {
        public static void Add(AssetImportContext context, Manifest manifest, MarquetryAtlas atlas)
        {
            var sprites = new Dictionary<SpriteData, Sprite>();
            var leftOut = new List<string>();
            foreach (SpriteData data in manifest.Sprites)
            {
                Cutout cutout = Cutout.Of(data, manifest.Pages);
                if (cutout != null) sprites[data] = AddSprite(context, atlas, data, cutout);
                else if (data.Pieces.Length == 0) sprites[data] = null; // A clip shows a blank frame as no Sprite.
                else leftOut.Add(data.Name);
            }
            foreach (Clip clip in manifest.Clips)
            {
                bool showable = clip.Frames.All(frame => sprites.ContainsKey(frame.Sprite));
                Keyframes keys = showable ? Keyframes.Of(clip) : null;
                if (keys != null) AddClip(context, clip, keys, sprites);
                else leftOut.Add(clip.Name);
            }
            if (leftOut.Count == 0) return;
            context.LogImportWarning(
                $"{context.assetPath}: {leftOut.Count} sprites and clips, such as \"{leftOut[0]}\", work only with " +
                "Marquetry's components. Unity's Sprite cannot be turned, mirrored, diced or nested: pack with " +
                "--mode rect --no-rotate, or turn off Native Assets.");
        }

        static Sprite AddSprite(AssetImportContext context, MarquetryAtlas atlas, SpriteData data, Cutout cutout)
        {
            PageTextures page = atlas.pages[cutout.Page];
            var rect = new Rect(cutout.Rect.X, cutout.Rect.Y, cutout.Rect.Width, cutout.Rect.Height);
            var pivot = new Vector2(cutout.Pivot.X, cutout.Pivot.Y);
            var border = new Vector4(data.Borders[0], data.Borders[1], data.Borders[2], data.Borders[3]);
            Sprite sprite = Sprite.Create(
                page.color, rect, pivot, atlas.pixelsPerUnit, 0, SpriteMeshType.FullRect, border, false, page.maps);
            sprite.name = data.Name;
            context.AddObjectToAsset($"native sprite:{data.Name}", sprite);
            return sprite;
        }

        static void AddClip(
            AssetImportContext context, Clip data, Keyframes keys, Dictionary<SpriteData, Sprite> sprites)
        {
            var clip = new AnimationClip { name = data.Name, frameRate = Keyframes.Rate };
            AnimationUtility.SetObjectReferenceCurve(
                clip,
                EditorCurveBinding.PPtrCurve("", typeof(SpriteRenderer), "m_Sprite"),
                keys.Sprites
                    .Select(key => new ObjectReferenceKeyframe { time = key.Key, value = sprites[key.Value] })
                    .ToArray());
            AnimationUtility.SetAnimationEvents(clip, keys.Events.Select(key => new AnimationEvent
            {
                time = key.Key,
                functionName = key.Value.Name,
                stringParameter = key.Value.Value ?? "",
                messageOptions = SendMessageOptions.DontRequireReceiver,
            }).ToArray());

            AnimationClipSettings settings = AnimationUtility.GetAnimationClipSettings(clip);
            settings.loopTime = data.Loops;
            AnimationUtility.SetAnimationClipSettings(clip, settings);
            context.AddObjectToAsset($"native clip:{data.Name}", clip);
        }
    }
}
