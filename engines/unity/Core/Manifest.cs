using System.Collections.Generic;
using System.IO;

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
        public static Manifest Parse(string text) => new Manifest(Json.Parse(text));

        public Manifest(Json json)
        {
            json["format"].Require(json["format"].Text == "marquetry", "is not \"marquetry\"");
            json["version"].Require(json["version"].Number == 1, "is not 1: update the Marquetry package");

            string alpha = json["alpha"].Exists ? json["alpha"].Text : "straight";
            Premultiplied = alpha == "premultiplied";
            json["alpha"].Require(Premultiplied || alpha == "straight", "is neither straight nor premultiplied");

            Pages = json["pages"].Each(page => new Page(page));

            var sprites = new Dictionary<string, SpriteData>();
            Sprites = json["sprites"].Each(sprite =>
            {
                string name = sprite["name"].Text;
                sprite.Require(!sprites.ContainsKey(name), $"repeats the name \"{name}\"");
                return sprites[name] = new SpriteData(sprite, sprites.Count, Pages);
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
