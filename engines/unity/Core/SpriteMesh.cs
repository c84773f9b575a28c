using System.Linq;

namespace Marquetry
{
    /// <summary>A sprite on one page, in the terms of a UnityEngine.Sprite that has a mesh of its own.</summary>
    sealed class SpriteMesh
    {
        public readonly int Page;
        /// <summary>In units from the pivot, with y up.</summary>
        public readonly Point[] Positions;
        public readonly Point[] Uvs;
        public readonly ushort[] Indices;
        /// <summary>Unity takes the bounds from it, so only its size counts. The mesh says which texels show.</summary>
        public readonly Area Rect;
        /// <summary>In fractions of the bounds from their bottom left.</summary>
        public readonly Point Pivot;
        public readonly float PixelsPerUnit;

        SpriteMesh(SpriteData sprite, Batch batch, Page page, float pixelsPerUnit)
        {
            Page = batch.Page;
            Positions = batch.Positions.Select(Placement.AtPivot(sprite, pixelsPerUnit).ToLocal).ToArray();
            Uvs = batch.Uvs.ToArray();
            Indices = batch.Indices.Select(index => (ushort)index).ToArray();

            float left = batch.Positions.Min(at => at.X), width = batch.Positions.Max(at => at.X) - left;
            float bottom = batch.Positions.Max(at => at.Y), height = bottom - batch.Positions.Min(at => at.Y);
            Pivot = new Point((sprite.Pivot.X - left) / width, (bottom - sprite.Pivot.Y) / height);

            // Sprite.Create refuses a rectangle that is larger than the texture, as a turned or diced sprite may be.
            // Halving both the rectangle and the pixels per unit keeps the size in the world and in a Canvas.
            float scale = 1;
            while (width * scale > page.Width || height * scale > page.Height) scale /= 2;
            Rect = new Area(0, 0, width * scale, height * scale);
            PixelsPerUnit = pixelsPerUnit * sprite.Scale * scale;
        }

        /// <summary>Null unless the sprite lies on one page, and 16-bit indices reach all of its vertices.</summary>
        public static SpriteMesh Of(SpriteData sprite, Page[] pages, float pixelsPerUnit)
        {
            Batch[] batches = Batch.Of(sprite, pages);
            if (batches.Length != 1 || batches[0].Positions.Count > ushort.MaxValue) return null;
            return new SpriteMesh(sprite, batches[0], pages[batches[0].Page], pixelsPerUnit);
        }
    }
}
