using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Marquetry
{
    /// <summary>Makes the textures that a <see cref="TexturePlan"/> describes.</summary>
    sealed class TextureImport
    {
        static readonly Dictionary<string, TextureFormat> Formats = new Dictionary<string, TextureFormat>
        {
            [Encodings.Bc1] = TextureFormat.DXT1,
            [Encodings.Bc3] = TextureFormat.DXT5,
            [Encodings.Bc5] = TextureFormat.BC5,
            [Encodings.Bc7] = TextureFormat.BC7,
            [Encodings.Etc2] = TextureFormat.ETC2_RGBA8,
            [Encodings.EacRg] = TextureFormat.EAC_RG,
            [Encodings.Astc4] = TextureFormat.ASTC_4x4,
            [Encodings.Astc6] = TextureFormat.ASTC_6x6,
            [Encodings.Astc8] = TextureFormat.ASTC_8x8,
        };

        public AssetImportContext Context;
        public Bundle Bundle;
        public Target Target;
        public TexturePlan Plan;
        public FilterMode Filter;
        public TextureCompressionQuality Quality;

        public PageTextures Add(Page page, int index)
        {
            var textures = page.Images.Keys.ToDictionary(map => map, map =>
            {
                MapPlan plan = Plan.For(page, map);
                Texture2D texture = plan.AsItIs ? FromBlocks(page, map, plan, plan.Mips) : Convert(page, map, plan);
                texture.name = $"{map} {index}";
                texture.filterMode = Filter;
                texture.wrapMode = TextureWrapMode.Clamp;
                // Anisotropic filtering reads beyond a sprite's ring. Only 0 holds against the quality settings.
                texture.anisoLevel = 0;
                DropCpuCopy(texture);
                Context.AddObjectToAsset($"texture:{index}:{map}", texture);
                return texture;
            });
            return new PageTextures
            {
                color = textures[Page.ColorMap],
                maps = textures
                    .Where(map => map.Key != Page.ColorMap)
                    .SelectMany(map => Page.ShaderProperties(map.Key)
                        .Select(property => new SecondarySpriteTexture { name = property, texture = map.Value }))
                    .ToArray(),
            };
        }

        Texture2D FromBlocks(Page page, string map, MapPlan plan, int mips)
        {
            byte[] blocks = BlockFile.Levels(Bundle.Read(plan.File), plan.File, plan.Encoding, page, mips);
            var texture = new Texture2D(page.Width, page.Height, Formats[plan.Encoding], mips + 1, Page.IsLinear(map));
            texture.LoadRawTextureData(blocks);
            texture.Apply(updateMipmaps: false);
            return texture;
        }

        Texture2D FromPlain(Page page, string map, MapPlan plan)
        {
            byte[] bytes = Bundle.Read(plan.File);
            var texture = new Texture2D(1, 1, TextureFormat.RGBA32, 1, Page.IsLinear(map));
            if (texture.LoadImage(bytes) && texture.width == page.Width && texture.height == page.Height)
                return texture;
            Object.DestroyImmediate(texture);
            throw new InvalidDataException($"{plan.File} is not a PNG or JPEG of {page.Width}x{page.Height}");
        }

        Texture2D Convert(Page page, string map, MapPlan plan)
        {
            byte[] texels = Decode(page, map, plan);
            if (plan.FlipsRows) texels = Texels.FlipRows(texels, page.Width);
            if (map == Page.NormalMap)
                Texels.StoreNormals(texels, Encodings.HasTwoChannels(plan.Encoding), Target.XInAlpha);

            var texture = new Texture2D(
                page.Width, page.Height, TextureFormat.RGBA32, plan.Mips + 1, Page.IsLinear(map));
            texture.SetPixelData(texels, 0);
            texture.Apply(updateMipmaps: true);
            if (plan.CompressTo == null) return texture;
            EditorUtility.CompressTexture(texture, Formats[plan.CompressTo], Quality);
            if (texture.format != Formats[plan.CompressTo])
            {
                Context.LogImportWarning(
                    $"{Context.assetPath}: Unity did not compress {plan.File} to {plan.CompressTo}. " +
                    $"Pack with --pot, or add {plan.CompressTo} to --texture.");
            }
            return texture;
        }

        // LoadImage chooses its own format, and GetPixels32 decodes any.
        byte[] Decode(Page page, string map, MapPlan plan)
        {
            Texture2D source = Encodings.IsBlocks(plan.Encoding)
                ? FromBlocks(page, map, plan, 0)
                : FromPlain(page, map, plan);
            Color32[] colors = source.GetPixels32();
            Object.DestroyImmediate(source);
            var texels = new byte[4 * colors.Length];
            for (int i = 0; i < colors.Length; i++)
            {
                texels[4 * i] = colors[i].r;
                texels[4 * i + 1] = colors[i].g;
                texels[4 * i + 2] = colors[i].b;
                texels[4 * i + 3] = colors[i].a;
            }
            return texels;
        }

        // Halves the memory in a game. Apply's makeNoLongerReadable may free the texels before they are saved.
        static void DropCpuCopy(Texture2D texture)
        {
            using (var serialized = new SerializedObject(texture))
            {
                SerializedProperty readable = serialized.FindProperty("m_IsReadable");
                if (readable != null) readable.boolValue = false;
                serialized.ApplyModifiedPropertiesWithoutUndo();
            }
        }
    }
}
