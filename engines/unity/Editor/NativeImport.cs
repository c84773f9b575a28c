using System.Collections.Generic;
using System.Linq;
using Unity.Collections;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.U2D;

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
                Sprite sprite = FromCutout(atlas, data, manifest.Pages) ?? FromMesh(atlas, data, manifest.Pages);
                if (sprite != null)
                {
                    sprite.name = data.Name;
                    context.AddObjectToAsset($"native sprite:{data.Name}", sprite);
                }
                // A clip shows a blank frame as no Sprite.
                if (sprite != null || data.Pieces.Length == 0) sprites[data] = sprite;
                else leftOut.Add(data.Name);
            }
            foreach (Clip clip in manifest.Clips)
            {
                bool showable = clip.Frames.All(frame => sprites.ContainsKey(frame.Sprite));
                Keyframes keys = showable ? Keyframes.Of(clip) : null;
                if (keys != null) AddClip(context, clip, keys, sprites);
                else leftOut.Add(clip.Name);
            }
            if (atlas.topDown && manifest.Sprites.Any(sprite => sprite.Borders.Any(inset => inset > 0)))
            {
                context.LogImportWarning(
                    $"{context.assetPath}: Unity cannot nine-slice a page that was packed in blocks. " +
                    "Set Format to Uncompressed, or pack these sprites apart, as PNG.");
            }
            if (leftOut.Count == 0) return;
            context.LogImportWarning(
                $"{context.assetPath}: {leftOut.Count} sprites and clips, such as \"{leftOut[0]}\", work only with " +
                "Marquetry's components. Unity's Sprite lies on one page, and has at most 65,535 vertices: pack " +
                "with a larger --max-size or with --mode rect, or turn off Native Assets.");
        }

        static Sprite FromCutout(MarquetryAtlas atlas, SpriteData data, Page[] pages)
        {
            Cutout cutout = Cutout.Of(data, pages);
            if (cutout == null) return null;
            PageTextures page = atlas.pages[cutout.Page];
            var rect = new Rect(cutout.Rect.X, cutout.Rect.Y, cutout.Rect.Width, cutout.Rect.Height);
            var pivot = new Vector2(cutout.Pivot.X, cutout.Pivot.Y);
            var border = new Vector4(data.Borders[0], data.Borders[1], data.Borders[2], data.Borders[3]);
            return Sprite.Create(
                page.color, rect, pivot, cutout.TexelsPerUnit(atlas.pixelsPerUnit), 0, SpriteMeshType.FullRect, border,
                false, page.maps);
        }

        static Sprite FromMesh(MarquetryAtlas atlas, SpriteData data, Page[] pages)
        {
            SpriteMesh mesh = SpriteMesh.Of(data, pages, atlas.pixelsPerUnit);
            if (mesh == null) return null;
            PageTextures page = atlas.pages[mesh.Page];
            var rect = new Rect(mesh.Rect.X, mesh.Rect.Y, mesh.Rect.Width, mesh.Rect.Height);
            var pivot = new Vector2(mesh.Pivot.X, mesh.Pivot.Y);
            Sprite sprite = Sprite.Create(
                page.color, rect, pivot, mesh.PixelsPerUnit, 0, SpriteMeshType.FullRect, Vector4.zero, false,
                page.maps);

            // OverrideGeometry would derive the UVs from the positions, which holds only for an upright sprite.
            sprite.SetVertexCount(mesh.Positions.Length);
            using (var positions = Native(mesh.Positions.Select(at => new Vector3(at.X, at.Y))))
                sprite.SetVertexAttribute(VertexAttribute.Position, positions);
            using (var uvs = Native(mesh.Uvs.Select(uv => new Vector2(uv.X, uv.Y))))
                sprite.SetVertexAttribute(VertexAttribute.TexCoord0, uvs);
            using (var indices = Native(mesh.Indices))
                sprite.SetIndices(indices);
            return sprite;
        }

        static NativeArray<T> Native<T>(IEnumerable<T> items) where T : struct =>
            new NativeArray<T>(items.ToArray(), Allocator.Temp);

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
