using System.Collections.Generic;
using System.Linq;

namespace Marquetry
{
    /// <summary>One texture of an atlas, with a file for each of its maps.</summary>
    sealed class Page
    {
        public const string ColorMap = "color", NormalMap = "normal", EmissionMap = "emission", MaskMap = "mask";

        const int MostMips = 14;

        public readonly int Width, Height;
        /// <summary>How many levels below the page keep its sprites apart.</summary>
        public readonly int Mips;
        /// <summary>The main set of images, and then the alternatives.</summary>
        public readonly ImageSet[] Sets;
        /// <summary>Whether its texture starts at the top row, where Unity's own start at the bottom.</summary>
        public readonly bool TopDown;

        public Page(Json json, bool topDown)
        {
            int[] size = json["size"].Exactly(2, side => (int)side.Whole(1, int.MaxValue));
            Width = size[0];
            Height = size[1];
            Mips = json["mips"].Exists ? (int)json["mips"].Whole(0, MostMips) : 0;
            json.Require(size.Min() >> Mips > 0, "is too small for its mip levels");
            TopDown = topDown;
            Sets = json["alternatives"].Each(set => new ImageSet(set)).Prepend(new ImageSet(json)).ToArray();
            bool alike = Sets.All(set => set.Files.Keys.SequenceEqual(Images.Keys));
            json.Require(alike, "has an alternative with other maps");
        }

        /// <summary>The main set's file for each map.</summary>
        public SortedDictionary<string, string> Images => Sets[0].Files;

        public Point UvOf(Point texel) => new Point(texel.X / Width, (TopDown ? texel.Y : Height - texel.Y) / Height);

        /// <summary>The shader property that a map is bound to: "normal" is "_NormalMap".</summary>
        public static string ShaderProperty(string map)
        {
            if (map == ColorMap) return "_MainTex";
            string word = map + "Map";
            return "_" + char.ToUpperInvariant(word[0]) + word.Substring(1);
        }

        /// <summary>All the properties that a map is bound to. URP's 2D lights look for a mask in _MaskTex.</summary>
        public static string[] ShaderProperties(string map) =>
            map == MaskMap ? new[] { ShaderProperty(map), "_MaskTex" } : new[] { ShaderProperty(map) };

        /// <summary>Whether a map holds numbers, which must not be decoded as sRGB.</summary>
        public static bool IsLinear(string map) => map != ColorMap && map != EmissionMap;
    }
}
