using System.Linq;

namespace Marquetry
{
    /// <summary>A part of a sprite's canvas, and where it lies on a page.</summary>
    sealed class Piece
    {
        public readonly int Page, Turns;
        public readonly bool Mirrored;
        public readonly Area Canvas, Texels;
        /// <summary>The mesh to draw in place of the whole rectangle. Both are null if there is none.</summary>
        public readonly Point[] Vertices;
        public readonly int[][] Triangles;

        public Piece(Json json, int canvasWidth, int canvasHeight, Page[] pages)
        {
            Page = (int)json["page"].Whole(0, pages.Length - 1);
            Turns = json["turns"].Exists ? (int)json["turns"].Whole(0, 3) : 0;
            Mirrored = json["mirrored"].Flag;
            Canvas = Area.Read(json["canvas"]);
            Texels = Area.Read(json["texels"]);
            json.Require(Texels.LiesWithin(pages[Page].Width, pages[Page].Height), "leaves its page");
            json.Require(Canvas.LiesWithin(canvasWidth, canvasHeight), "leaves its canvas");
            json.Require(Canvas.Width > 0 && Canvas.Height > 0, "is empty");

            Json mesh = json["mesh"];
            if (!mesh.Exists) return;
            Vertices = mesh["vertices"].Each(Point.Read);
            int last = Vertices.Length - 1;
            Triangles = mesh["triangles"].Each(triangle => triangle.Exactly(3, index => (int)index.Whole(0, last)));
            bool inside = Vertices.All(at => new Area(at.X, at.Y, 0, 0).LiesWithin(canvasWidth, canvasHeight));
            mesh.Require(inside, "has a vertex outside its canvas");
        }

        public bool HasMesh => Vertices != null;

        /// <summary>The point of the page that a point of the canvas shows.</summary>
        public Point TexelAt(Point point)
        {
            float x = Mirrored ? Canvas.MaxX - point.X : point.X - Canvas.X, y = point.Y - Canvas.Y;
            float width = Canvas.Width, height = Canvas.Height;
            switch (Turns)
            {
                case 0: return OnPage(x, y, width, height);
                case 1: return OnPage(height - y, x, height, width);
                case 2: return OnPage(width - x, height - y, width, height);
                default: return OnPage(y, width - x, height, width);
            }
        }

        public bool Covers(Point point)
        {
            if (!Canvas.Contains(point)) return false;
            if (!HasMesh) return true;
            foreach (int[] triangle in Triangles)
            {
                Point a = Vertices[triangle[0]], b = Vertices[triangle[1]], c = Vertices[triangle[2]];
                double ab = Point.Winding(a, b, point), bc = Point.Winding(b, c, point);
                double ca = Point.Winding(c, a, point);
                if ((ab < 0 || bc < 0 || ca < 0) != (ab > 0 || bc > 0 || ca > 0)) return true;
            }
            return false;
        }

        // Scaling last keeps the usual case, a scale of one, free of rounding.
        Point OnPage(float u, float v, float across, float down) =>
            new Point(Texels.X + u * (Texels.Width / across), Texels.Y + v * (Texels.Height / down));
    }
}
