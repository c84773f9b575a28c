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

        Cutout(Piece piece, Point pivot, Page page)
        {
            Area canvas = piece.Canvas, texels = piece.Texels;
            Page = piece.Page;
            Rect = new Area(texels.X, page.Height - texels.MaxY, texels.Width, texels.Height);
            Pivot = new Point((pivot.X - canvas.X) / canvas.Width, (canvas.MaxY - pivot.Y) / canvas.Height);
        }

        /// <summary>Null unless that rectangle shows the sprite exactly.</summary>
        public static Cutout Of(SpriteData sprite, Page[] pages)
        {
            if (sprite.Pieces.Length != 1) return null;
            Piece piece = sprite.Pieces[0];
            // A polygon's rectangle may hold parts of the sprites that nest with it.
            bool plain = !piece.HasMesh && !piece.Mirrored && piece.Turns == 0
                && piece.Canvas.Width == piece.Texels.Width && piece.Canvas.Height == piece.Texels.Height;
            return plain ? new Cutout(piece, sprite.Pivot, pages[piece.Page]) : null;
        }
    }
}
