using System;
using System.Linq;

namespace Marquetry.Tests
{
    /// <summary>Draws as a GPU does: a subpixel grid, the top-left rule, back faces culled.</summary>
    static class Raster
    {
        const long Subpixels = 256;

        public delegate void Fragment(int pixel, Batch batch, double u, double v);

        public static void Draw(Batch[] batches, int width, int height, Func<Point, Point> toScreen, Fragment shade)
        {
            foreach (Batch batch in batches)
            {
                long[] xs = batch.Positions.Select(point => (long)Math.Round(toScreen(point).X * Subpixels)).ToArray();
                long[] ys = batch.Positions.Select(point => (long)Math.Round(toScreen(point).Y * Subpixels)).ToArray();
                for (int i = 0; i < batch.Indices.Count; i += 3)
                {
                    int a = batch.Indices[i], b = batch.Indices[i + 1], c = batch.Indices[i + 2];
                    double area = Edge(xs, ys, a, b, xs[c], ys[c]);
                    if (area <= 0) continue;
                    long[] across = { xs[a], xs[b], xs[c] }, down = { ys[a], ys[b], ys[c] };
                    long left = Math.Max(0, across.Min() / Subpixels);
                    long right = Math.Min(width - 1, across.Max() / Subpixels);
                    long top = Math.Max(0, down.Min() / Subpixels);
                    long bottom = Math.Min(height - 1, down.Max() / Subpixels);
                    Point uvA = batch.Uvs[a], uvB = batch.Uvs[b], uvC = batch.Uvs[c];
                    for (long y = top; y <= bottom; y++)
                    for (long x = left; x <= right; x++)
                    {
                        long px = x * Subpixels + Subpixels / 2, py = y * Subpixels + Subpixels / 2;
                        long wa = Edge(xs, ys, b, c, px, py), wb = Edge(xs, ys, c, a, px, py);
                        long wc = Edge(xs, ys, a, b, px, py);
                        if (!Inside(xs, ys, b, c, wa) || !Inside(xs, ys, c, a, wb) || !Inside(xs, ys, a, b, wc))
                            continue;
                        double u = ((double)uvA.X * wa + (double)uvB.X * wb + (double)uvC.X * wc) / area;
                        double v = ((double)uvA.Y * wa + (double)uvB.Y * wb + (double)uvC.Y * wc) / area;
                        shade((int)(y * width + x), batch, u, v);
                    }
                }
            }
        }

        /// <summary>The number in row order of the texel at a UV whose V runs upwards.</summary>
        public static int Texel(Page page, double u, double v) =>
            (int)((1 - v) * page.Height) * page.Width + (int)(u * page.Width);

        static long Edge(long[] xs, long[] ys, int from, int to, long x, long y) =>
            (xs[to] - xs[from]) * (y - ys[from]) - (ys[to] - ys[from]) * (x - xs[from]);

        static bool Inside(long[] xs, long[] ys, int from, int to, long edge) =>
            edge > 0 || edge == 0 && (ys[to] < ys[from] || ys[to] == ys[from] && xs[to] > xs[from]);
    }
}
