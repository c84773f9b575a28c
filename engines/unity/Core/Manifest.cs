using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Marquetry
{
    /// <summary>An atlas's pages, sprites and clips. Each part checks itself as it is read.</summary>
    sealed class Manifest
    {
        public readonly bool Premultiplied;
        public readonly Page[] Pages;
        public readonly SpriteData[] Sprites;
        public readonly Clip[] Clips;

        /// <exception cref="InvalidDataException">It is damaged, or of a later version.</exception>
        public static Manifest Parse(string text, bool topDown = false) => new Manifest(Json.Parse(text), topDown);

        public Manifest(Json json, bool topDown = false)
        {
            json["format"].Require(json["format"].Text == "marquetry", "is not \"marquetry\"");
            json["version"].Require(json["version"].Number == 1, "is not 1: update the Marquetry package");

            string alpha = json["alpha"].Exists ? json["alpha"].Text : "straight";
            Premultiplied = alpha == "premultiplied";
            json["alpha"].Require(Premultiplied || alpha == "straight", "is neither straight nor premultiplied");

            Pages = json["pages"].Each(page => new Page(page, topDown));
            bool alike = Pages.All(page => page.Sets.Length == Pages[0].Sets.Length);
            json["pages"].Require(alike, "differ in alternatives");
            float scale = json["scale"].Exists ? json["scale"].Float : 1;
            json["scale"].Require(scale > 0, "is not above 0");

            var sprites = new Dictionary<string, SpriteData>();
            Sprites = json["sprites"].Each(sprite =>
            {
                string name = sprite["name"].Text;
                sprite.Require(!sprites.ContainsKey(name), $"repeats the name \"{name}\"");
                return sprites[name] = new SpriteData(sprite, sprites.Count, Pages, scale);
            });

            var clipNames = new HashSet<string>();
            Clips = json["animations"].Each(animation =>
            {
                string name = animation["name"].Text;
                animation.Require(clipNames.Add(name), $"repeats the name \"{name}\"");
                return new Clip(animation, sprites);
            });
        }
    }
}
