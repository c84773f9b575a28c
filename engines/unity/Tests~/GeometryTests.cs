using System;
using System.Collections.Generic;
using System.Linq;
using static Marquetry.Tests.Suite;

namespace Marquetry.Tests
{
    static class GeometryTests
    {
        const string TwoPages =
            "'pages':[{'size':[4,4],'images':{'color':'a'}},{'size':[4,4],'images':{'color':'b'}}],";

        public static void Run()
        {
            // The canvas is "abc" over "def". Each string is how it lies on the page, row by row.
            string[] stored =
            {
                "abc.def.", "da..eb..fc", "fed.cba.", "cf..be..ad", "cba.fed.", "fc..eb..da", "def.abc.", "ad..be..cf",
            };
            for (int way = 0; way < stored.Length; way++)
                Test($"orientation {way} draws upright", () => DrawsUpright(way % 4, way >= 4, stored[way]));

            Test("a rotated wall of bricks on two pages has no cracks, where plain quads have", () =>
            {
                Equal(CountJunctions(Wall(asMeshes: false)), 0);
                Equal(CountFlaws(Wall(asMeshes: false)), 0);
                Check(CountJunctions(Wall(asMeshes: true)) > 0 && CountFlaws(Wall(asMeshes: true)) > 0,
                    "plain quads pass");
            });
            Test("fractional pieces meet and cover the canvas once", () =>
            {
                Manifest manifest = Manifest.Parse(Fixture("v1-diced.json"));
                Batch[] batches = Batch.Of(manifest.Sprites[0], manifest.Pages);
                var counts = new int[16 * 12];
                Raster.Draw(batches, 16, 12, at => new Point(4 * at.X, 4 * at.Y),
                    (pixel, batch, u, v) => counts[pixel]++);
                Same(counts.Distinct(), 1);
                Equal(CountJunctions(batches), 0);
            });
            Test("a mesh is wound one way, and loses flat triangles", () =>
            {
                Manifest manifest = ManifestOf(TwoPages + @"'sprites':[{'name':'s','size':[2,2],'pieces':[
                    {'page':0,'canvas':[0,0,2,2],'texels':[0,0,2,2],
                     'mesh':{'vertices':[[0,0],[2,0],[2,2],[0,2]],'triangles':[[0,1,2],[0,3,2],[1,1,2]]}}]}]");
                Same(Batch.Of(manifest.Sprites[0], manifest.Pages)[0].Indices, 0, 1, 2, 0, 2, 3);
            });

            Test("pieces with no texels across or down show the texel that they lie on", () =>
            {
                Manifest manifest = ManifestOf(TwoPages + @"'sprites':[{'name':'s','size':[2,1],'pieces':[
                    {'page':0,'canvas':[0,0,0.5,0.5],'texels':[1.5,1.5,0,0]},
                    {'page':0,'canvas':[0.5,0,1.5,0.5],'texels':[1.5,1.5,1.5,0]},
                    {'page':0,'canvas':[0,0.5,0.5,0.5],'texels':[1.5,1.5,0,0.5]},
                    {'page':0,'canvas':[0.5,0.5,1.5,0.5],'texels':[1.5,1.5,1.5,0.5]}]}]");
                var drawn = new int[8];
                Raster.Draw(Batch.Of(manifest.Sprites[0], manifest.Pages), 4, 2, at => new Point(2 * at.X, 2 * at.Y),
                    (pixel, batch, u, v) => drawn[pixel] += Raster.Texel(manifest.Pages[0], u, v));
                Same(drawn, 5, 5, 6, 6, 5, 5, 6, 6);
            });
            Test("on a page that starts at its top row, V runs down and no sprite is a cutout", () =>
            {
                Manifest manifest = ManifestOf(TwoPages + @"'sprites':[{'name':'s','size':[2,1],'pieces':[
                    {'page':0,'canvas':[0,0,2,1],'texels':[0,1,2,1]}]}]", topDown: true);
                Equal(Cutout.Of(manifest.Sprites[0], manifest.Pages), null);
                Same(SpriteMesh.Of(manifest.Sprites[0], manifest.Pages, 1).Uvs.Select(uv => uv.Y),
                    0.25f, 0.25f, 0.5f, 0.5f);
            });
            Test("an atlas at half scale has the size of its sources", () =>
            {
                Manifest manifest = ManifestOf(TwoPages + @"'scale':0.5,'sprites':[{'name':'s','size':[4,2],
                    'pivot':[1,2],'pieces':[{'page':0,'canvas':[0,0,4,2],'texels':[0,0,4,2]}]}]");
                SpriteData sprite = manifest.Sprites[0];
                Same(new[] { sprite.SourceWidth, sprite.SourceHeight }, 8, 4);
                Placement placement = Placement.AtPivot(sprite, 1);
                Equal(placement.ToLocal(new Area(0, 0, 4, 2)), new Area(-2, 0, 8, 4));
                Same(new[] { 5.9f, 6.1f }.Select(x => sprite.HitTest(placement.ToCanvas(new Point(x, 1)))),
                    true, false);
                Cutout cutout = Cutout.Of(sprite, manifest.Pages);
                Equal(cutout.Rect.Width / cutout.TexelsPerUnit(1), 8);
                SpriteMesh mesh = SpriteMesh.Of(sprite, manifest.Pages, 1);
                Equal(mesh.Rect.Width / mesh.PixelsPerUnit, 8);
                Equal(mesh.Positions.Max(at => at.X), 6);
            });

            Manifest fox = Manifest.Parse(Fixture("v1.json"));
            Test("a blank sprite has no batches, cutout or hits", () =>
            {
                Equal(Batch.Of(fox.Sprites[2], fox.Pages).Length, 0);
                Equal(Cutout.Of(fox.Sprites[2], fox.Pages), null);
                Equal(fox.Sprites[2].HitTest(new Point(4, 4)), false);
            });
            Test("without a mask, a mesh is hit inside its triangles", () =>
                Same(new[] { 5f, 15, -1, float.NaN }.Select(at => fox.Sprites[1].HitTest(new Point(at, at))),
                    true, false, false, false));
            Test("the pivot is at the origin, and y is up", () =>
            {
                Placement placement = Placement.AtPivot(fox.Sprites[0], 2);
                Equal(placement.ToLocal(new Area(4, 2, 18, 9)), new Area(-10, 18.25f, 9, 4.5f));
                Equal(placement.ToCanvas(new Point(1, 1)), new Point(26, 45.5f));
            });
            Test("a canvas fills a rectangle, or fits in its middle", () =>
            {
                Area rect = new Area(-10, 5, 64, 32), canvas = new Area(0, 0, 16, 16);
                Equal(Placement.Within(fox.Sprites[3], rect, false).ToLocal(canvas), rect);
                Equal(Placement.Within(fox.Sprites[3], rect, true).ToLocal(canvas), new Area(6, 5, 32, 32));
                Equal(Placement.Within(fox.Sprites[3], rect, false).ToCanvas(new Point(-6, 35)), new Point(1, 1));
            });
        }

        /// <summary>How often a vertex lies strictly inside a level or upright edge.</summary>
        public static int CountJunctions(Batch[] batches)
        {
            Point[] vertices = batches.SelectMany(batch => batch.Positions).ToArray();
            ILookup<float, float> columns = vertices.ToLookup(at => at.X, at => at.Y);
            ILookup<float, float> rows = vertices.ToLookup(at => at.Y, at => at.X);
            int count = 0;
            foreach (Batch batch in batches)
            for (int i = 0; i < batch.Indices.Count; i++)
            {
                Point a = batch.Positions[batch.Indices[i]];
                Point b = batch.Positions[batch.Indices[i % 3 == 2 ? i - 2 : i + 1]];
                if (a.X == b.X) count += columns[a.X].Count(y => (y - a.Y) * (y - b.Y) < 0);
                if (a.Y == b.Y) count += rows[a.Y].Count(x => (x - a.X) * (x - b.X) < 0);
            }
            return count;
        }

        static void DrawsUpright(int turns, bool mirrored, string page)
        {
            Manifest manifest = ManifestOf(TwoPages +
                "'sprites':[{'name':'s','size':[3,2],'pieces':[{'page':1,'canvas':[0,0,3,2]," +
                $"'texels':[0,0,{(turns % 2 == 0 ? "3,2" : "2,3")}],'turns':{turns}," +
                $"'mirrored':{(mirrored ? "true" : "false")}" + "}]}]");
            var drawn = new char[6];
            Raster.Draw(Batch.Of(manifest.Sprites[0], manifest.Pages), 3, 2, at => at,
                (pixel, batch, u, v) => drawn[pixel] = page[Raster.Texel(manifest.Pages[batch.Page], u, v)]);
            Equal(new string(drawn), "abcdef");
            Equal(Cutout.Of(manifest.Sprites[0], manifest.Pages) != null, turns == 0 && !mirrored);
        }

        // Rows of bricks of differing widths. As meshes they are left alone, which is what plain quads would be.
        static Batch[] Wall(bool asMeshes)
        {
            var pieces = new List<string>();
            for (int y = 0; y < 120; y += 4)
            for (int x = 0, width = new[] { 120, 15, 40, 24 }[y / 4 % 4]; x < 120; x += width)
            {
                string mesh =
                    $",'mesh':{{'vertices':[[{x},{y}],[{x + width},{y}],[{x + width},{y + 4}],[{x},{y + 4}]]," +
                    "'triangles':[[0,1,2],[0,2,3]]}";
                string quad = $"'page':{y / 4 % 2},'canvas':[{x},{y},{width},4],'texels':[0,0,1,1]";
                pieces.Add("{" + quad + (asMeshes ? mesh : "") + "}");
            }
            Manifest manifest = ManifestOf(TwoPages +
                "'sprites':[{'name':'s','size':[120,120],'pieces':[" + string.Join(",", pieces) + "]}]");
            return Batch.Of(manifest.Sprites[0], manifest.Pages);
        }

        // Turns the wall behind a window that it always covers, and counts pixels that are not drawn exactly once.
        static int CountFlaws(Batch[] wall) => Enumerable.Range(1, 20).Sum(step =>
        {
            float cos = (float)Math.Cos(step * 0.3) * 1.3f, sin = (float)Math.Sin(step * 0.3) * 1.3f;
            var counts = new int[100 * 100];
            Func<Point, Point> turn = at =>
                new Point(50 + (at.X - 60) * cos - (at.Y - 60) * sin, 50 + (at.X - 60) * sin + (at.Y - 60) * cos);
            Raster.Draw(wall, 100, 100, turn, (pixel, batch, u, v) => counts[pixel]++);
            return counts.Count(count => count != 1);
        });
    }
}
