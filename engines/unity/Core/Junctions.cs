using System;
using System.Collections.Generic;
using System.Linq;

namespace Marquetry
{
    /// <summary>Finds where one quad's corner lies on another's edge.</summary>
    /// <remarks>
    /// Once transformed, such a corner rounds to a point just off the edge, and pixels between the two are dropped or
    /// drawn twice. That cannot happen if the edge has the same vertex.
    /// </remarks>
    sealed class Junctions
    {
        // Corners are snapped, since one quad's x + width may round past the next one's x.
        const double Steps = 256;

        readonly ILookup<float, float> columns, rows;

        public Junctions(IEnumerable<Area> quads)
        {
            Point[] corners = quads.SelectMany(Corners).ToArray();
            columns = corners.ToLookup(corner => corner.X, corner => corner.Y);
            rows = corners.ToLookup(corner => corner.Y, corner => corner.X);
        }

        /// <summary>Every corner on a quad's border, clockwise from its top left. None if it is too thin.</summary>
        public List<Point> Outline(Area quad)
        {
            var outline = new List<Point>();
            Point[] corners = Corners(quad);
            if (corners.Length == 0) return outline;
            float left = corners[0].X, top = corners[0].Y, right = corners[2].X, bottom = corners[2].Y;
            outline.AddRange(Along(rows[top], left, right).Select(x => new Point(x, top)));
            outline.AddRange(Along(columns[right], top, bottom).Select(y => new Point(right, y)));
            outline.AddRange(Along(rows[bottom], right, left).Select(x => new Point(x, bottom)));
            outline.AddRange(Along(columns[left], bottom, top).Select(y => new Point(left, y)));
            return outline;
        }

        /// <summary>The stops from the start of an edge up to, but not at, its end.</summary>
        static IEnumerable<float> Along(IEnumerable<float> stops, float start, float end) => start < end
            ? stops.Where(stop => start <= stop && stop < end).Distinct().OrderBy(stop => stop)
            : stops.Where(stop => start >= stop && stop > end).Distinct().OrderByDescending(stop => stop);

        static Point[] Corners(Area quad)
        {
            float left = Snap(quad.X), top = Snap(quad.Y), right = Snap(quad.MaxX), bottom = Snap(quad.MaxY);
            if (left == right || top == bottom) return Array.Empty<Point>();
            return new[]
            {
                new Point(left, top), new Point(right, top), new Point(right, bottom), new Point(left, bottom),
            };
        }

        static float Snap(float edge) => (float)(Math.Floor(edge * Steps + 0.5) / Steps);
    }
}
