using System.Collections.Generic;
using System.Linq;

namespace Marquetry
{
    /// <summary>The triangles of a sprite that lie on one page: one draw call.</summary>
    sealed class Batch
    {
        public readonly int Page;
        /// <summary>On the canvas. A <see cref="Placement"/> takes them further.</summary>
        public readonly List<Point> Positions = new List<Point>();
        /// <summary>With V running from the texture's first row.</summary>
        public readonly List<Point> Uvs = new List<Point>();
        /// <summary>Three a triangle, clockwise as it is seen, which is Unity's front.</summary>
        public readonly List<int> Indices = new List<int>();

        Batch(IGrouping<int, Piece> pieces, Page page, Junctions junctions)
        {
            Page = pieces.Key;
            foreach (Piece piece in pieces)
            {
                int first = Positions.Count;
                if (piece.HasMesh) AddMesh(piece);
                else AddQuad(junctions.Outline(piece.Canvas));
                for (int vertex = first; vertex < Positions.Count; vertex++)
                    Uvs.Add(page.UvOf(piece.TexelAt(Positions[vertex])));
            }
        }

        /// <summary>A batch for each page that the sprite lies on, with no cracks within or between them.</summary>
        public static Batch[] Of(SpriteData sprite, Page[] pages)
        {
            var junctions = new Junctions(sprite.Pieces.Where(piece => !piece.HasMesh).Select(piece => piece.Canvas));
            return sprite.Pieces
                .GroupBy(piece => piece.Page)
                .Select(pieces => new Batch(pieces, pages[pieces.Key], junctions))
                .Where(batch => batch.Indices.Count > 0)
                .ToArray();
        }

        void AddMesh(Piece piece)
        {
            int first = Positions.Count;
            Positions.AddRange(piece.Vertices);
            foreach (int[] triangle in piece.Triangles)
                AddTriangle(first + triangle[0], first + triangle[1], first + triangle[2]);
        }

        void AddQuad(List<Point> outline)
        {
            int first = Positions.Count, count = outline.Count;
            Positions.AddRange(outline);
            if (count == 4)
            {
                AddTriangle(first, first + 1, first + 2);
                AddTriangle(first, first + 2, first + 3);
            }
            else if (count > 4)
            {
                // A fan from a corner would have flat triangles along its edges. One from the centre has none.
                float right = outline.Max(point => point.X), bottom = outline.Max(point => point.Y);
                Positions.Add(new Point((outline[0].X + right) / 2, (outline[0].Y + bottom) / 2));
                for (int side = 0; side < count; side++)
                    AddTriangle(first + count, first + side, first + (side + 1) % count);
            }
        }

        // The manifest promises no winding.
        void AddTriangle(int a, int b, int c)
        {
            double winding = Point.Winding(Positions[a], Positions[b], Positions[c]);
            if (winding != 0) Indices.AddRange(winding > 0 ? new[] { a, b, c } : new[] { a, c, b });
        }
    }
}
