namespace Marquetry
{
    /// <summary>A sprite in the terms of UnityEngine.Sprite, one upright rectangle of one texture.</summary>
    sealed class Cutout
    {
        public readonly int Page;
        /// <summary>In texels from the page's bottom left.</summary>
        public readonly Area Rect;
        /// <summary>In fractions of the rectangle from its bottom left. It makes up for trimming.</summary>
        public readonly Point Pivot;
        readonly float scale;

        Cutout(SpriteData sprite, Piece piece, Page page)
        {
            Point pivot = sprite.Pivot;
            scale = sprite.Scale;
            Area canvas = piece.Canvas, texels = piece.Texels;
            Page = piece.Page;
            Rect = new Area(texels.X, page.Height - texels.MaxY, texels.Width, texels.Height);
            Pivot = new Point((pivot.X - canvas.X) / canvas.Width, (canvas.MaxY - pivot.Y) / canvas.Height);
        }

        /// <summary>The Sprite's pixels per unit, given that of the sources. It sizes the borders too.</summary>
        public float TexelsPerUnit(float pixelsPerUnit) => pixelsPerUnit * scale;

        /// <summary>Null unless that rectangle shows the sprite exactly.</summary>
        public static Cutout Of(SpriteData sprite, Page[] pages)
        {
            if (sprite.Pieces.Length != 1) return null;
            Piece piece = sprite.Pieces[0];
            // A polygon's rectangle may hold parts of the sprites that nest with it.
            bool plain = !piece.HasMesh && !piece.Mirrored && piece.Turns == 0 && !pages[piece.Page].TopDown
                && piece.Canvas.Width == piece.Texels.Width && piece.Canvas.Height == piece.Texels.Height;
            // The edges of a diced piece run through texels, and a Sprite's rectangle holds whole ones.
            Area texels = piece.Texels;
            bool whole = texels.X % 1 == 0 && texels.Y % 1 == 0 && texels.Width % 1 == 0 && texels.Height % 1 == 0;
            return plain && whole ? new Cutout(sprite, piece, pages[piece.Page]) : null;
        }
    }
}
