using System;
using System.Collections.Generic;
using System.Linq;

namespace Marquetry
{
    /// <summary>A page in one encoding, with a file for each of its maps.</summary>
    sealed class ImageSet
    {
        public readonly SortedDictionary<string, string> Files =
            new SortedDictionary<string, string>(StringComparer.Ordinal);
        public readonly Dictionary<string, string> Encodings = new Dictionary<string, string>();

        public ImageSet(Json json)
        {
            Json images = json["images"], encodings = json["encodings"];
            images.Require(images[Page.ColorMap].Exists, "has no color image");
            foreach (string map in images.Names)
            {
                string file = Files[map] = images[map].Text;
                images[map].Require(StaysInside(file), "is outside the atlas's folder");
                string lossless = file.EndsWith(".webp", StringComparison.Ordinal) ? "webp" : "png";
                Encodings[map] = encodings.Exists && encodings[map].Exists ? encodings[map].Text : lossless;
            }
        }

        /// <summary>The colour map's encoding, which the set goes by.</summary>
        public string Kind => Encodings[Page.ColorMap];

        static bool StaysInside(string file) =>
            file.IndexOf(':') < 0 && file.Split('/', '\\').All(part => part != "" && part != "..");
    }
}
