using System;
using System.Linq;

namespace Marquetry
{
    /// <summary>A sprite of the manifest. Its canvas is in pixels from the top left, y down.</summary>
    sealed class SpriteData
    {
        static readonly string[] Sides = { "left", "bottom", "right", "top" };

        public readonly string Name;
        public readonly int Index, Width, Height;
        /// <summary>The canvas's pixels for each pixel of the source.</summary>
        public readonly float Scale;
        /// <summary>The chosen pivot, or else the canvas's middle, as is usual in Unity.</summary>
        public readonly Point Pivot;
        /// <summary>The nine-slice insets in Unity's order: left, bottom, right, top.</summary>
        public readonly long[] Borders;
        public readonly Piece[] Pieces;
        readonly HitMask mask;

        public SpriteData(Json json, int index, Page[] pages, float scale)
        {
            Name = json["name"].Text;
            Index = index;
            Scale = scale;
            int[] size = json["size"].Exactly(2, side => (int)side.Whole(1, int.MaxValue));
            Width = size[0];
            Height = size[1];
            Pivot = json["pivot"].Exists ? Point.Read(json["pivot"]) : new Point(Width / 2f, Height / 2f);

            Json borders = json["borders"];
            Borders = Sides.Select(side => borders.Exists ? borders[side].Whole(0, int.MaxValue) : 0).ToArray();
            borders.Require(Borders[0] + Borders[2] <= Width && Borders[1] + Borders[3] <= Height, "overlap");

            Pieces = json["pieces"].Each(piece => new Piece(piece, Width, Height, pages));
            if (json["hit_mask"].Exists) mask = new HitMask(json["hit_mask"], (long)Width * Height);
        }

        public int SourceWidth => (int)Math.Round(Width / Scale);
        public int SourceHeight => (int)Math.Round(Height / Scale);

        /// <summary>Exact to the pixel with a hit mask. Without one, any point that a piece covers counts.</summary>
        public bool HitTest(Point point)
        {
            if (!new Area(0, 0, Width, Height).Contains(point)) return false;
            if (mask != null) return mask.IsSolid((long)point.Y * Width + (long)point.X);
            foreach (Piece piece in Pieces)
            {
                if (piece.Covers(point)) return true;
            }
            return false;
        }
    }
}
