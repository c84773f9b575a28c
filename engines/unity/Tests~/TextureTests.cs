using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static Marquetry.Tests.Suite;

namespace Marquetry.Tests
{
    static class TextureTests
    {
        // The packed kinds, the platform, the format, and what becomes of the colour and of the normal map.
        // A "+" marks a platform whose shaders read x from alpha.
        static readonly string[,] Choices =
        {
            { "png", "Standalone", "AsPacked", "png", "png" },
            { "jpeg", "Android", "AsPacked", "jpeg", "png" },
            { "png", "Standalone", "Compressed", "png>bc7", "png>bc5" },
            { "png", "iOS", "Compressed", "png>astc-4x4", "png>astc-4x4" },
            { "png", "WebGL", "Compressed", "png>bc3", "png>bc3" },
            { "png", "WebGL", "ETC2", "png>etc2", "png>etc2" },
            { "png astc-6x6 bc7", "Standalone", "AsPacked", "bc7 kept", "bc5 kept" },
            { "png astc-6x6 bc7", "Android", "AsPacked", "astc-6x6 kept", "astc-6x6 kept" },
            { "png astc-6x6 bc7", "Android+", "AsPacked", "astc-6x6 kept", "png flipped>astc-6x6" },
            { "png astc-6x6 bc7", "WebGL", "AsPacked", "png", "png" },
            { "png astc-6x6 bc7", "Standalone", "Uncompressed", "png", "png" },
            { "png bc3 bc7", "Standalone", "Compressed", "bc3 kept", "bc5 kept" },
            { "png bc3 bc7", "Standalone", "BC7", "bc7 kept", "bc5 kept" },
            { "png bc7", "Android", "Compressed", "png>astc-4x4", "png>astc-4x4" },
            { "astc-4x4 etc2", "Android", "ETC2", "etc2 kept", "eac_rg>etc2" },
            { "bc1", "WebGL+", "AsPacked", "bc1 kept", "bc5>bc3" },
            { "bc7", "iOS", "AsPacked", "bc7 flipped", "bc5 flipped" },
            { "webp uastc bc7", "PS5", "AsPacked", "bc7 kept", "bc5>bc7" },
            { "png bc7-zstd", "Standalone", "AsPacked", "png", "png" },
        };

        // The same, and the words of the error or the warning.
        static readonly string[,] Complaints =
        {
            { "webp", "Standalone", "AsPacked", "in webp, which Unity cannot read: add png or bc7" },
            { "uastc etc1s", "iOS", "Compressed", "in uastc, etc1s, which Unity cannot read: add png or astc-4x4" },
            { "bc7-zstd", "Standalone", "AsPacked", "bc7 with Zstandard, which Unity cannot read" },
            { "png", "Android", "BC7", "Android does not sample BC7" },
            { "bc7", "Android", "AsPacked", "so they are decoded" },
            { "png", "Standalone", "Compressed", "may show seams" },
            { "png bc7", "Android", "ASTC6x6", "pack with --texture png,astc-6x6" },
            { "png bc7", "Android", "Compressed", "" },
            { "png", "Standalone", "AsPacked", "" },
        };

        public static void Run()
        {
            for (int row = 0; row < Choices.GetLength(0); row++)
            {
                string[] cells = Enumerable.Range(0, 5).Select(column => Choices[row, column]).ToArray();
                Test(string.Join(", ", cells), () =>
                {
                    Page page = PageOf(cells[0]);
                    TexturePlan plan = Plan(page, cells[1], cells[2]);
                    Same(page.Images.Keys.Select(map => Describe(plan.For(page, map))), cells[3], cells[4]);
                    Equal(plan.TopDown, cells[3].Contains("kept"));
                });
            }
            for (int row = 0; row < Complaints.GetLength(0); row++)
            {
                string[] cells = Enumerable.Range(0, 4).Select(column => Complaints[row, column]).ToArray();
                Test(string.Join(", ", cells), () =>
                {
                    TexturePlan plan = null;
                    string said = Refusal(() => plan = Plan(PageOf(cells[0]), cells[1], cells[2]));
                    Equal(said != null, cells[3].Contains("cannot") || cells[3].Contains("does not"));
                    said = said ?? string.Concat(plan.Warnings);
                    Check(cells[3] == "" ? said == "" : said.Contains(cells[3]), $"it says: {said}");
                });
            }
            Test("a page that is no whole number of blocks stays uncompressed", () =>
            {
                Page page = PageOf("png", width: 50);
                TexturePlan plan = Plan(page, "Standalone", "BC7");
                Equal(plan.For(page, Page.ColorMap).CompressTo, null);
                Check(plan.Warnings.Single().Contains("multiples of 4"), plan.Warnings[0]);
            });
            Test("mip levels are those packed, none or all, but blocks get no more than they have", () =>
            {
                MipLevels[] ways = { MipLevels.AsPacked, MipLevels.None, MipLevels.All };
                Func<Page, IEnumerable<int>> mips = page =>
                    ways.Select(way => Plan(page, "Standalone", "AsPacked", way).For(page, Page.ColorMap).Mips);
                Same(mips(PageOf("png")), 2, 0, 6);
                Same(mips(PageOf("bc7")), 2, 0, 2);
            });
            Test("rows are turned over whole", () =>
                Same(Texels.FlipRows(Enumerable.Range(0, 24).Select(at => (byte)(at / 4)).ToArray(), 2)
                    .Where((_, at) => at % 4 == 0).Select(texel => (int)texel), 4, 5, 2, 3, 0, 1));
            Test("each of Unity's three ways of unpacking a normal finds its x", () =>
            {
                for (int x = 0; x <= byte.MaxValue; x++)
                foreach (bool xInAlpha in new[] { false, true })
                {
                    byte[] texel = { (byte)x, 7, 9, 11 };
                    Texels.StoreNormals(texel, false, xInAlpha);
                    Same(new int[] { texel[xInAlpha ? 3 : 0], texel[1], texel[2] }, x, 7, 9);
                    Equal(texel[0] * texel[3], x * byte.MaxValue);
                }
            });
            Test("a normal of two channels gets its z", () =>
            {
                byte[] texels = { 204, 128, 0, 255, 255, 255, 0, 255 };
                Texels.StoreNormals(texels, true, false);
                Same(texels.Select(channel => (int)channel), 204, 128, 229, 255, 255, 255, 128, 255);
            });

            foreach (string folder in Directory.GetDirectories($"{Prepared}/blocks"))
                Test($"{Path.GetFileName(folder)} gives its blocks, and refuses a part of them", () => Blocks(folder));
            Test("Zstandard is recognised", () =>
            {
                using (var bundle = new Bundle(File.ReadAllBytes($"{Prepared}/zstd/atlas.marq")))
                {
                    string file = Manifest.Parse(bundle.ReadManifest()).Pages[0].Images[Page.ColorMap];
                    Equal(BlockFile.IsSupercompressed(bundle.Read(file)), true);
                }
            });
        }

        // prepare.py took the expected blocks from a KTX2 file of the same pages.
        static void Blocks(string folder)
        {
            using (var bundle = new Bundle(File.ReadAllBytes($"{folder}/atlas.marq")))
            {
                Page page = Manifest.Parse(bundle.ReadManifest()).Pages[0];
                foreach (string map in page.Images.Keys)
                {
                    byte[] file = bundle.Read(page.Images[map]);
                    Func<byte[], byte[]> read = bytes =>
                        BlockFile.Levels(bytes, map, page.Sets[0].Encodings[map], page, 1);
                    Equal(BlockFile.IsSupercompressed(file), false);
                    Check(read(file).SequenceEqual(File.ReadAllBytes($"{folder}/{map}.blocks")), $"{map} differs");
                    foreach (int length in Enumerable.Range(0, 200).Append(file.Length - 1))
                        Check(Refusal(() => read(file.Take(length).ToArray())) != null, $"{length} bytes pass");
                }
            }
        }

        static string Describe(MapPlan plan) =>
            plan.Encoding + (plan.AsItIs ? " kept" : "") + (plan.FlipsRows ? " flipped" : "")
            + (plan.CompressTo != null ? $">{plan.CompressTo}" : "");

        static TexturePlan Plan(Page page, string platform, string format, MipLevels levels = MipLevels.AsPacked) =>
            new TexturePlan(
                new[] { page }, new Target(platform.TrimEnd('+'), platform.EndsWith("+")),
                (PageFormat)Enum.Parse(typeof(PageFormat), format), levels, file => file.Contains("zstd"));

        static Page PageOf(string kinds, int width = 96)
        {
            string[] sets = kinds.Split(' ').Select(name =>
            {
                string kind = name.Replace("-zstd", "");
                string normal = kind.StartsWith("bc") ? "bc5" : kind == "etc2" ? "eac_rg" : kind.Replace("jpeg", "png");
                return $"'images':{{'color':'{name}','normal':'n'}},"
                    + $"'encodings':{{'color':'{kind}','normal':'{normal}'}}";
            }).ToArray();
            string others = string.Join(",", sets.Skip(1).Select(set => "{" + set + "}"));
            string page = $"'size':[{width},48],'mips':2,{sets[0]},'alternatives':[{others}]";
            return ManifestOf("'pages':[{" + page + "}]").Pages[0];
        }
    }
}
