using System.Linq;
using static Marquetry.Tests.Suite;

namespace Marquetry.Tests
{
    static class ManifestTests
    {
        // Text of a fixture, what replaces it, and what the error must say.
        static readonly string[,] Damage =
        {
            { "'marquetry'", "'pixi'", "atlas.format is not" },
            { "'version': 1", "'version': 2", "update the Marquetry package" },
            { "'premultiplied'", "'both'", "atlas.alpha" },
            { "[128,64]", "[0,64]", "atlas.pages[0].size[0] is out of range" },
            { "[128,64]", "[128,64],'mips':7", "too small for its mip levels" },
            { "[128,64]", "[128,64],'alternatives':[{'images':{'color':'c'}}]", "alternative with other maps" },
            { "'version': 1", "'version': 1,'scale':0", "atlas.scale is not above 0" },
            { "'color':", "'colour':", "no color image" },
            { "fox-0.png", "../fox-0.png", "outside the atlas's folder" },
            { "fox-0.png", "C:fox-0.png", "outside the atlas's folder" },
            { "'name':'nothing'", "'name':'panel'", "repeats the name" },
            { "'name':'nothing'", "'name':7", "atlas.sprites[2].name is not a string" },
            { "'page':0", "'page':1", "page is out of range" },
            { "'turns':1", "'turns':1.5", "turns is out of range" },
            { "'mirrored':true", "'mirrored':1", "is not true or false" },
            { "[100,0,16,16]", "[120,0,16,16]", "leaves its page" },
            { "[8,4,30,40]", "[-1,4,30,40]", "leaves its canvas" },
            { "[8,4,30,40]", "[8,4,0,40]", "is empty" },
            { "[8,4,30,40]", "[8,4,30]", "does not have 4 items" },
            { "47.5", "1e60", "too large" },
            { "[[0,1,2]]", "[[0,1,3]]", "triangles[0][2] is out of range" },
            { "[0,20]]", "[0,49]]", "vertex outside" },
            { "'right':3", "'right':16", "borders overlap" },
            { "'sprite':'fox/1'", "'sprite':'wolf'", "frames[1].sprite is no sprite" },
            { "'ms':83", "'ms':-83", "ms is out of range" },
            { "pingpong_reverse", "sideways", "direction is unknown" },
            { "'animations': [", "'animations': [{'name':'fox/run'},", "repeats the name" },
            { "CEAEAFA", "CEAEAF", "does not fit" },
            { "CEAEAFA", "CEAEAFAg", "does not fit" },
            { "CEAEAFA", "Da", "does not fit" },
            { "CEAEAFA", "CE!", "no list of run lengths" },
            { "CEAEAFA", "////////////////A", "no list of run lengths" },
            { "[[0,1,2]]", "[[0,1 2]]", "not JSON" },
            { "'left'}", "'\\q'}", "not JSON" },
        };

        public static void Run()
        {
            string fox = Fixture("v1.json"), badge = Fixture("v1-diced.json");
            Test("v1.json", () =>
            {
                Manifest manifest = Manifest.Parse("\uFEFF" + fox);
                Equal(manifest.Premultiplied, true);
                Same(manifest.Pages[0].Images.Values, "fox-0.png", "fox-0.normal.png");
                Same(manifest.Sprites.Select(sprite => sprite.Name), "fox/0", "fox/1", "nothing", "panel");
                Same(manifest.Sprites.Take(2).Select(sprite => sprite.Pivot), new Point(24, 47.5f), new Point(24, 24));
                Same(manifest.Sprites[3].Borders, 1, 4, 3, 2);
                Frame frame = manifest.Clips[0].Frames[0];
                Same(frame.Events, new Named<string>("step", "left"));
                Same(frame.Boxes, new Named<Area>("hitbox", new Area(4, 2, 18, 9)));
                Same(frame.Points, new Named<Point>("nose", new Point(38, 24)));
            });
            Test("v1-diced.json", () =>
            {
                SpriteData sprite = Manifest.Parse(badge).Sprites[0];
                var hits = Enumerable.Range(0, 12).Select(pixel => sprite.HitTest(new Point(pixel % 4, pixel / 4)));
                Equal(string.Concat(hits.Select(hit => hit ? '#' : '.')), ".##." + "####" + ".##.");
                Equal(sprite.HitTest(new Point(4, 0)), false);
            });
            Test("escapes, exponents and unknown fields", () =>
            {
                SpriteData sprite = ManifestOf(@"'later':{'a':[null,true,{}]},
                    'sprites':[{'name':'\'\\\/\n\u00e9\uD83E\uDD8A狐','size':[1,1],'pivot':[-2.5e-1,1E2]}]").Sprites[0];
                Equal(sprite.Name, "\"\\/\né🦊狐");
                Equal(sprite.Pivot, new Point(-0.25f, 100));
            });
            Test("maps have their shader properties and colour spaces", () =>
            {
                string[] maps = { "color", "normal", "emission", "ice" };
                Same(maps.Select(Page.ShaderProperty), "_MainTex", "_NormalMap", "_EmissionMap", "_IceMap");
                Same(maps.Select(Page.IsLinear), false, true, false, true);
                Same(Page.ShaderProperties("mask"), "_MaskMap", "_MaskTex");
                Same(Page.ShaderProperties("normal"), "_NormalMap");
            });

            for (int row = 0; row < Damage.GetLength(0); row++)
            {
                string old = Damage[row, 0].Replace('\'', '"'), damage = Damage[row, 1].Replace('\'', '"');
                Test($"{damage} is refused", () =>
                {
                    string message = Refusal(() =>
                        Manifest.Parse((fox.Contains(old) ? fox : badge).Replace(old, damage)));
                    Check(message != null && message.Contains(Damage[row, 2]), $"the error is: {message}");
                });
            }
            Test("text that is cut short, runs on or nests without end is refused", () =>
            {
                var cut = Enumerable.Range(0, fox.TrimEnd().Length).Select(length => fox.Substring(0, length));
                foreach (string text in cut.Concat(new[] { fox + "}", new string('[', 1000000) }))
                    Check(Refusal(() => Manifest.Parse(text)) != null, text);
            });
            Test("with any one character changed, a manifest is refused or works", () =>
            {
                foreach (string text in new[] { fox, badge })
                for (int at = 0; at < text.Length; at++)
                foreach (string other in new[] { "", "0", "9", "-", "\"", "]" })
                {
                    Manifest manifest = null;
                    if (Refusal(() => manifest = Manifest.Parse(text.Remove(at, 1).Insert(at, other))) != null)
                        continue;
                    foreach (SpriteData sprite in manifest.Sprites) Batch.Of(sprite, manifest.Pages);
                    foreach (Clip clip in manifest.Clips) new Player(clip).Advance(ulong.MaxValue);
                }
            });
        }
    }
}
