using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static Marquetry.Encodings;

namespace Marquetry
{
    /// <summary>Decides which of an atlas's images a build target gets, and what is done to each.</summary>
    sealed class TexturePlan
    {
        static readonly Dictionary<PageFormat, string> Named = new Dictionary<PageFormat, string>
        {
            [PageFormat.DXT5] = Bc3, [PageFormat.BC7] = Bc7, [PageFormat.ETC2] = Etc2,
            [PageFormat.ASTC4x4] = Astc4, [PageFormat.ASTC6x6] = Astc6, [PageFormat.ASTC8x8] = Astc8,
        };

        public readonly List<string> Warnings = new List<string>();

        readonly Target target;
        readonly MipLevels levels;
        // The set whose blocks are taken as they are, and the set to decode where they cannot be. Either may be -1.
        readonly int kept = -1, decoded = -1;
        readonly string compressTo;

        /// <param name="isSupercompressed">Asked of the files in block formats.</param>
        /// <exception cref="InvalidDataException">Unity reads no set, or the target lacks the format.</exception>
        public TexturePlan(
            Page[] pages, Target target, PageFormat format, MipLevels levels, Func<string, bool> isSupercompressed)
        {
            this.target = target;
            this.levels = levels;
            if (pages.Length == 0) return;
            if (Named.TryGetValue(format, out compressTo) && !target.Allows(compressTo))
                throw new InvalidDataException($"{target.Name} does not sample {format}: add an override for it");

            List<string> kinds = pages[0].Sets
                .Select(set => IsBlocks(set.Kind) && isSupercompressed(set.Files[Page.ColorMap])
                    ? $"{set.Kind} with Zstandard"
                    : set.Kind)
                .ToList();
            if (compressTo != null) kept = kinds.IndexOf(compressTo);
            else if (format != PageFormat.Uncompressed) kept = kinds.FindIndex(target.Samples);
            if (format == PageFormat.Compressed) compressTo = target.BestFormat;
            decoded = kinds.FindIndex(IsPlain);
            if (kept >= 0) return;

            string has = $"its pages are in {string.Join(", ", kinds)}";
            string remedy = $"add png or {compressTo ?? target.BestFormat} to --texture, without --zstd";
            if (decoded < 0)
            {
                decoded = kinds.FindIndex(IsBlocks);
                if (decoded < 0) throw new InvalidDataException($"{has}, which Unity cannot read: {remedy}");
                if (format != PageFormat.Uncompressed) Warnings.Add($"{has}, so they are decoded: {remedy}");
            }
            if (compressTo != null) WarnOfLayout(pages);
        }

        /// <summary>Whether the textures start at the top row: most blocks cannot be turned over.</summary>
        public bool TopDown => kept >= 0;

        public MapPlan For(Page page, string map)
        {
            ImageSet set = page.Sets[TopDown ? kept : decoded];
            var plan = new MapPlan { Mips = levels == MipLevels.None ? 0 : page.Mips };
            plan.AsItIs = TopDown && (map != Page.NormalMap || target.ReadsNormalsIn(set.Encodings[map]));
            if (!plan.AsItIs)
            {
                string format = TopDown ? set.Kind : Fits(page) ? compressTo : null;
                plan.CompressTo = format != null && map == Page.NormalMap ? target.NormalFormat(format) : format;
                if (decoded >= 0) set = page.Sets[decoded];
                if (levels == MipLevels.All && !TopDown) plan.Mips = FullChain(page);
            }
            plan.File = set.Files[map];
            plan.Encoding = set.Encodings[map];
            if (!IsBlocks(plan.Encoding) && (plan.AsItIs || !IsPlain(plan.Encoding)))
                throw new InvalidDataException($"{plan.File} is in {plan.Encoding}, which Unity cannot read here");
            // Unity decodes a plain image to start at its bottom row, and blocks in the order in which they lie.
            plan.FlipsRows = IsBlocks(plan.Encoding) != TopDown;
            return plan;
        }

        void WarnOfLayout(Page[] pages)
        {
            if (!pages.All(Fits))
                Warnings.Add($"a page stays uncompressed, as its sides are no multiples of 4: {Repack()}");
            else if (!pages[0].Sets.Any(set => BlockSide(set.Kind) % BlockSide(compressTo) == 0))
                Warnings.Add($"it is not laid out for {compressTo}, so it may show seams or mix sprites: {Repack()}");
        }

        string Repack() => $"pack with --texture png,{compressTo}";

        bool Fits(Page page) => IsAstc(compressTo) || page.Width % 4 == 0 && page.Height % 4 == 0;

        static int FullChain(Page page)
        {
            int mips = 0;
            while (Math.Max(page.Width, page.Height) >> mips > 1) mips++;
            return mips;
        }
    }

    /// <summary>How one map of one page becomes a texture.</summary>
    struct MapPlan
    {
        public string File, Encoding;
        /// <summary>How many levels the texture has below the page.</summary>
        public int Mips;
        /// <summary>Whether the file's blocks are the texture. If not, it is decoded, and the rest applies.</summary>
        public bool AsItIs;
        public bool FlipsRows;
        /// <summary>A block format, or null.</summary>
        public string CompressTo;
    }
}
