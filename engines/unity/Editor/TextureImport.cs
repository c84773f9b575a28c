using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Marquetry
{
    static class TextureImport
    {
        public static PageTextures Add(
            AssetImportContext context, Bundle bundle, Page page, int index, FilterMode filter)
        {
            var textures = page.Images.Keys.ToDictionary(map => map, map =>
            {
                Texture2D texture = Decode(bundle, page, map);
                texture.name = $"{map} {index}";
                texture.filterMode = filter;
                texture.wrapMode = TextureWrapMode.Clamp;
                DropCpuCopy(texture);
                context.AddObjectToAsset($"texture:{index}:{map}", texture);
                return texture;
            });
            return new PageTextures
            {
                color = textures[Page.ColorMap],
                maps = textures
                    .Where(map => map.Key != Page.ColorMap)
                    .Select(map =>
                        new SecondarySpriteTexture { name = Page.ShaderProperty(map.Key), texture = map.Value })
                    .ToArray(),
            };
        }

        static Texture2D Decode(Bundle bundle, Page page, string map)
        {
            string file = page.Images[map];
            byte[] bytes = bundle.Read(file);
            var texture = new Texture2D(1, 1, TextureFormat.RGBA32, mipChain: false, linear: Page.IsLinear(map));
            if (!texture.LoadImage(bytes) || texture.width != page.Width || texture.height != page.Height)
            {
                Object.DestroyImmediate(texture);
                throw new InvalidDataException($"{file} is not a PNG of {page.Width}x{page.Height}");
            }
            if (map == Page.NormalMap) MakeOpaque(texture);
            return texture;
        }

        // Unity's shaders take a normal's x as red times alpha, so any other alpha would bend it.
        static void MakeOpaque(Texture2D texture)
        {
            Color32[] texels = texture.GetPixels32();
            for (int i = 0; i < texels.Length; i++) texels[i].a = 255;
            texture.SetPixels32(texels);
            texture.Apply();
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
