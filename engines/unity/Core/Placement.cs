using System;

namespace Marquetry
{
    /// <summary>Where a sprite's canvas lies in an object's local space, in which y is up.</summary>
    struct Placement
    {
        readonly float left, top, scaleX, scaleY;

        Placement(float left, float top, float scaleX, float scaleY)
        {
            this.left = left;
            this.top = top;
            this.scaleX = scaleX;
            this.scaleY = scaleY;
        }

        /// <summary>With its pivot at the origin, and so many of the source's pixels to a unit.</summary>
        public static Placement AtPivot(SpriteData sprite, float pixelsPerUnit)
        {
            float scale = 1 / (pixelsPerUnit * sprite.Scale);
            return new Placement(-sprite.Pivot.X * scale, sprite.Pivot.Y * scale, scale, scale);
        }

        /// <summary>Stretched over a rectangle, or as large as fits in its middle.</summary>
        public static Placement Within(SpriteData sprite, Area rect, bool preserveAspect)
        {
            float scaleX = rect.Width / sprite.Width, scaleY = rect.Height / sprite.Height;
            if (preserveAspect) scaleX = scaleY = Math.Min(scaleX, scaleY);
            float spareX = rect.Width - sprite.Width * scaleX, spareY = rect.Height - sprite.Height * scaleY;
            return new Placement(rect.X + spareX / 2, rect.MaxY - spareY / 2, scaleX, scaleY);
        }

        public Point ToLocal(Point point) => new Point(left + point.X * scaleX, top - point.Y * scaleY);

        public Area ToLocal(Area area)
        {
            Point least = ToLocal(new Point(area.X, area.MaxY));
            return new Area(least.X, least.Y, area.Width * scaleX, area.Height * scaleY);
        }

        public Point ToCanvas(Point local) => new Point((local.X - left) / scaleX, (top - local.Y) / scaleY);
    }
}
