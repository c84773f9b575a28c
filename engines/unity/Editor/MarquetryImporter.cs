using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEditor.Build;
using UnityEngine;

namespace Marquetry
{
    /// <summary>Turns a .marq file into an atlas with its textures, sprites and clips.</summary>
    /// <remarks>Sub-assets are identified by kind and name, never by order, so references outlive a repack.</remarks>
    [ScriptedImporter(3, "marq")]
    sealed class MarquetryImporter : ScriptedImporter
    {
        [SerializeField, Min(0.001f)] float pixelsPerUnit = 100;
        [SerializeField] FilterMode filterMode = FilterMode.Bilinear;
        [SerializeField, Tooltip("As Packed takes the atlas's own blocks where the platform samples them.")]
        PageFormat format = PageFormat.AsPacked;
        [SerializeField, Tooltip("How long Unity searches, where it does the compressing.")]
        TextureCompressionQuality compressorQuality = TextureCompressionQuality.Normal;
        [SerializeField] PlatformOverride[] platformOverrides = { };
        [SerializeField, Tooltip("As Packed gives the levels that --mips made room for.")]
        MipLevels mipLevels = MipLevels.AsPacked;
        [SerializeField, Tooltip("Also make Unity's own Sprites and AnimationClips, where those can show the art.")]
        bool nativeAssets = true;

        public override void OnImportAsset(AssetImportContext context)
        {
            try
            {
                using (var bundle = new Bundle(File.ReadAllBytes(FileUtil.GetPhysicalPath(context.assetPath))))
                    Import(context, bundle);
            }
            catch (InvalidDataException error)
            {
                context.LogImportError($"{context.assetPath}: {error.Message}");
            }
        }

        void Import(AssetImportContext context, Bundle bundle)
        {
            string text = bundle.ReadManifest();
            TextureImport textures = PlanTextures(context, bundle, Manifest.Parse(text).Pages);
            Manifest manifest = Manifest.Parse(text, textures.Plan.TopDown);
            PageTextures[] pages = manifest.Pages.Select(textures.Add).ToArray();

            var atlas = ScriptableObject.CreateInstance<MarquetryAtlas>();
            context.AddObjectToAsset("atlas", atlas);
            context.SetMainObject(atlas);
            atlas.manifestText = text;
            atlas.pixelsPerUnit = pixelsPerUnit;
            atlas.topDown = textures.Plan.TopDown;
            atlas.defaultMaterial = AssetDatabase.GetBuiltinExtraResource<Material>("Sprites-Default.mat");
            atlas.pages = pages;
            atlas.sprites = manifest.Sprites
                .Select(sprite => AddSprite(context, atlas, sprite, manifest.Pages))
                .ToArray();
            atlas.clips = manifest.Clips.Select((clip, index) => AddClip(context, atlas, clip, index)).ToArray();

            if (nativeAssets) NativeImport.Add(context, manifest, atlas);
            if (manifest.Premultiplied)
            {
                context.LogImportWarning(
                    $"{context.assetPath} is premultiplied, and Unity's default materials will darken its edges. " +
                    "Use a material made for that, or pack without --premultiply and bc1.");
            }
        }

        TextureImport PlanTextures(AssetImportContext context, Bundle bundle, Page[] pages)
        {
            // Reading selectedBuildTarget makes Unity import the file again for each platform.
            BuildTargetGroup group = BuildPipeline.GetBuildTargetGroup(context.selectedBuildTarget);
            bool xInAlpha = group != BuildTargetGroup.Standalone
                && PlayerSettings.GetNormalMapEncoding(NamedBuildTarget.FromBuildTargetGroup(group))
                == NormalMapEncoding.DXT5nm;
            var target = new Target(group.ToString(), xInAlpha);
            PlatformOverride chosen = platformOverrides
                .Where(settings => settings.platform == group)
                .DefaultIfEmpty(new PlatformOverride { format = format, compressorQuality = compressorQuality })
                .First();

            var plan = new TexturePlan(
                pages, target, chosen.format, mipLevels, file => BlockFile.IsSupercompressed(bundle.Read(file)));
            foreach (string warning in plan.Warnings) context.LogImportWarning($"{context.assetPath}: {warning}");
            return new TextureImport
            {
                Context = context, Bundle = bundle, Target = target, Plan = plan,
                Filter = filterMode, Quality = chosen.compressorQuality,
            };
        }

        static MarquetrySprite AddSprite(
            AssetImportContext context, MarquetryAtlas atlas, SpriteData data, Page[] pages)
        {
            Batch[] batches = Batch.Of(data, pages);
            var sprite = ScriptableObject.CreateInstance<MarquetrySprite>();
            sprite.name = data.Name;
            sprite.atlas = atlas;
            sprite.index = data.Index;
            sprite.pages = batches.Select(batch => batch.Page).ToArray();
            if (batches.Length > 0)
                sprite.mesh = MeshImport.Add(context, data.Name, batches, Placement.AtPivot(data, atlas.pixelsPerUnit));
            context.AddObjectToAsset($"sprite:{data.Name}", sprite);
            return sprite;
        }

        static MarquetryClip AddClip(AssetImportContext context, MarquetryAtlas atlas, Clip data, int index)
        {
            var clip = ScriptableObject.CreateInstance<MarquetryClip>();
            clip.name = data.Name;
            clip.atlas = atlas;
            clip.index = index;
            context.AddObjectToAsset($"clip:{data.Name}", clip);
            return clip;
        }
    }
}
