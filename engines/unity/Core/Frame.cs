using System.Collections.Generic;

namespace Marquetry
{
    /// <summary>One step of a clip. Its boxes and points are on its sprite's canvas.</summary>
    sealed class Frame
    {
        public readonly SpriteData Sprite;
        public readonly ulong Nanoseconds;
        public readonly Named<string>[] Events;
        public readonly Named<Area>[] Boxes;
        public readonly Named<Point>[] Points;

        public Frame(Json json, Dictionary<string, SpriteData> sprites)
        {
            json["sprite"].Require(sprites.TryGetValue(json["sprite"].Text, out Sprite), "is no sprite");
            Nanoseconds = (ulong)json["ms"].Whole(0, uint.MaxValue) * 1000000;
            Events = json["events"].Each(item => Name(item, item["argument"].Exists ? item["argument"].Text : null));
            Boxes = json["boxes"].Each(item => Name(item, Area.Read(item["rect"])));
            Points = json["points"].Each(item => Name(item, Point.Read(item["at"])));
        }

        static Named<T> Name<T>(Json item, T value) => new Named<T>(item["name"].Text, value);
    }

    /// <summary>An event with its argument, a box or a point. Several may share a name.</summary>
    struct Named<T>
    {
        public readonly string Name;
        public readonly T Value;

        public Named(string name, T value)
        {
            Name = name;
            Value = value;
        }
    }
}
