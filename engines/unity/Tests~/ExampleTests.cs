using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static Marquetry.Tests.Suite;

namespace Marquetry.Tests
{
    /// <summary>Compares what the package makes of a packed example with that example's sources.</summary>
    sealed class ExampleTests
    {
        readonly string folder;
        readonly Manifest manifest;
        readonly Dictionary<string, uint[]> pages = new Dictionary<string, uint[]>();

        ExampleTests(string folder)
        {
            this.folder = folder;
            using (var bundle = new Bundle(File.ReadAllBytes($"{folder}/atlas.marq")))
                manifest = Manifest.Parse(bundle.ReadManifest());
        }

        public static void Run()
        {
            var sprites = new List<SpriteData>();
            foreach (string example in new[] { "sprites", "portraits", "knight" })
            {
                foreach (string way in new[] { "rect", "polygon", "dice", "rect-paged", "polygon-paged", "dice-paged" })
                {
                    string name = $"{example}/{way}";
                    var packed = new ExampleTests($"{Prepared}/{name}");
                    bool paged = way.Contains("paged");
                    sprites.AddRange(packed.manifest.Sprites);
                    Test($"{name} draws its sources", () => packed.DrawsSources(paged));
                    Test($"{name} is hit where it shows", () => packed.Hits(exactly: paged));
                    if (way.Contains("dice")) Test($"{name} has no cracks", packed.HasNoCracks);
                    if (!paged) Test($"{name} has only true cutouts", () => packed.CutoutsShowSources(all: false));
                }
                var upright = new ExampleTests($"{Prepared}/{example}/rect-upright");
                Test($"{example} without turns is all cutouts", () => upright.CutoutsShowSources(all: true));
            }
            Test("the examples have turns, meshes, stretched texels and sprites on several pages", () =>
            {
                Piece[] pieces = sprites.SelectMany(sprite => sprite.Pieces).ToArray();
                Check(pieces.Any(piece => piece.Turns != 0), "no turns");
                Check(pieces.Any(piece => piece.HasMesh), "no meshes");
                Check(pieces.Any(piece => piece.Turns == 0 && piece.Canvas.Width > piece.Texels.Width),
                    "none stretched");
                Check(sprites.Any(sprite => sprite.Pieces.Any(piece => piece.Page != sprite.Pieces[0].Page)),
                    "none split");
            });
        }

        void DrawsSources(bool paged)
        {
            Equal(manifest.Pages.Length > 1, paged);
            Equal(manifest.Sprites.Length,
                Directory.GetFiles($"{folder}/../sources/color", "*", SearchOption.AllDirectories).Length);
            foreach (SpriteData sprite in manifest.Sprites)
            foreach (string map in manifest.Pages[0].Images.Keys)
            {
                var drawn = new uint[sprite.Width * sprite.Height];
                uint[][] texels = manifest.Pages.Select(page => Texels(page, map)).ToArray();
                Batch[] batches = Batch.Of(sprite, manifest.Pages);
                Raster.Draw(batches, sprite.Width, sprite.Height, point => point, (pixel, batch, u, v) =>
                {
                    uint texel = texels[batch.Page][Raster.Texel(manifest.Pages[batch.Page], u, v)];
                    if (!IsVisible(texel)) return;
                    if (drawn[pixel] != 0) throw new Exception($"{sprite.Name} draws pixel {pixel} twice");
                    drawn[pixel] = texel;
                });
                Compare(sprite, map, drawn);
            }
        }

        // Draws each as Unity draws a Sprite: the rectangle from the page's bottom left, placed by its pivot.
        void CutoutsShowSources(bool all)
        {
            foreach (SpriteData sprite in manifest.Sprites)
            {
                Cutout cutout = Cutout.Of(sprite, manifest.Pages);
                Check(cutout != null || !all, $"{sprite.Name} has no cutout");
                if (cutout == null) continue;
                Page page = manifest.Pages[cutout.Page];
                Area rect = cutout.Rect;
                int left = (int)Math.Round(sprite.Pivot.X - cutout.Pivot.X * rect.Width);
                int bottom = (int)Math.Round(sprite.Pivot.Y + cutout.Pivot.Y * rect.Height) - 1;
                var drawn = new uint[sprite.Width * sprite.Height];
                for (int up = 0; up < rect.Height; up++)
                {
                    int row = (page.Height - 1 - (int)rect.Y - up) * page.Width + (int)rect.X;
                    Array.Copy(Texels(page, Page.ColorMap), row,
                        drawn, (bottom - up) * sprite.Width + left, (int)rect.Width);
                }
                Compare(sprite, Page.ColorMap, drawn);
            }
        }

        void Hits(bool exactly)
        {
            // Without a mask, a test visits every piece.
            int stride = exactly ? 1 : 13, misses = 0;
            foreach (SpriteData sprite in manifest.Sprites)
            {
                uint[] source = Source(sprite, Page.ColorMap);
                for (int pixel = 0; pixel < source.Length; pixel += stride)
                {
                    bool hit = sprite.HitTest(new Point(pixel % sprite.Width + 0.5f, pixel / sprite.Width + 0.5f));
                    if (!hit) misses++;
                    if (hit != IsVisible(source[pixel]) && (exactly || !hit))
                        throw new Exception($"{sprite.Name}, pixel {pixel}");
                }
            }
            Check(misses > 0, "everything hits");
        }

        void HasNoCracks()
        {
            foreach (SpriteData sprite in manifest.Sprites)
                Equal(GeometryTests.CountJunctions(Batch.Of(sprite, manifest.Pages)), 0);
        }

        void Compare(SpriteData sprite, string map, uint[] drawn)
        {
            uint[] source = Source(sprite, map), color = Source(sprite, Page.ColorMap);
            Equal(drawn.Length, source.Length);
            for (int pixel = 0; pixel < drawn.Length; pixel++)
            {
                // A normal means nothing where there is no colour to light.
                if (map == Page.NormalMap && !IsVisible(color[pixel])) continue;
                if (drawn[pixel] != source[pixel] && (IsVisible(drawn[pixel]) || IsVisible(source[pixel])))
                    throw new Exception(
                        $"{sprite.Name}, {map}, pixel {pixel}: {drawn[pixel]:X8} for {source[pixel]:X8}");
            }
        }

        uint[] Source(SpriteData sprite, string map) => Load($"{folder}/../sources/{map}/{sprite.Name}.rgba");

        uint[] Texels(Page page, string map)
        {
            string file = page.Images[map];
            return pages.TryGetValue(file, out uint[] texels) ? texels : pages[file] = Load($"{folder}/{file}.rgba");
        }

        static bool IsVisible(uint rgba) => rgba >> 24 != 0;

        static uint[] Load(string path)
        {
            byte[] bytes = File.ReadAllBytes(path);
            var pixels = new uint[bytes.Length / 4];
            Buffer.BlockCopy(bytes, 0, pixels, 0, bytes.Length);
            return pixels;
        }
    }
}
