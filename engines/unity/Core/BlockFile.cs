using System;
using System.IO;
using System.Linq;

namespace Marquetry
{
    /// <summary>Takes the blocks out of a KTX2, KTX or DDS file.</summary>
    static class BlockFile
    {
        const uint Ktx = 0x58544BAB, Version2 = 0xBB303220, Version1 = 0xBB313120, Dds = 0x20534444, Dx10 = 0x30315844;
        const int Ktx2Header = 80, Ktx2Level = 24, KtxHeader = 64, DdsHeader = 128, Dx10Header = 20;

        /// <summary>Whether its levels are compressed further, by Zstandard, for which Unity has no decoder.</summary>
        public static bool IsSupercompressed(byte[] file) => IsKtx2(file) && Word(file, 44) != 0;

        /// <summary>The page and so many levels below it, in order, as LoadRawTextureData takes them.</summary>
        /// <exception cref="InvalidDataException">The file is damaged, or is not of this page.</exception>
        public static byte[] Levels(byte[] file, string name, string encoding, Page page, int mips)
        {
            long[] lengths = Enumerable.Range(0, mips + 1).Select(level => Length(encoding, page, level)).ToArray();
            long[] starts = Starts(file, page, lengths);
            if (starts == null || starts.Where((at, level) => at < 0 || at + lengths[level] > file.Length).Any())
                throw new InvalidDataException($"{name} is damaged, or lacks its page's size or mip levels");

            var blocks = new MemoryStream();
            for (int level = 0; level <= mips; level++) blocks.Write(file, (int)starts[level], (int)lengths[level]);
            return blocks.ToArray();
        }

        static long Length(string encoding, Page page, int level)
        {
            long side = Encodings.BlockSide(encoding);
            long across = ((page.Width >> level) + side - 1) / side, down = ((page.Height >> level) + side - 1) / side;
            return across * down * Encodings.BlockBytes(encoding);
        }

        static long[] Starts(byte[] file, Page page, long[] lengths)
        {
            Func<int, int, bool> hasSize = (widthAt, heightAt) =>
                Word(file, widthAt) == page.Width && Word(file, heightAt) == page.Height;

            if (IsKtx2(file) && !IsSupercompressed(file) && hasSize(20, 24) && Word(file, 40) >= lengths.Length)
            {
                return lengths
                    .Select((length, level) => new { length, entry = Ktx2Header + Ktx2Level * level })
                    .Select(level => Word(file, level.entry + 8) == level.length ? Word(file, level.entry) : -1)
                    .ToArray();
            }
            if (Word(file, 0) == Ktx && Word(file, 4) == Version1 && hasSize(36, 40))
                return Consecutive(KtxHeader + Word(file, 60), 4, lengths);
            if (Word(file, 0) == Dds && hasSize(16, 12))
                return Consecutive(DdsHeader + (Word(file, 84) == Dx10 ? Dx10Header : 0), 0, lengths);
            return null;
        }

        // Levels that follow each other, each after a prefix of so many bytes.
        static long[] Consecutive(long start, int prefix, long[] lengths) =>
            lengths.Select((_, level) => start + prefix * (level + 1) + lengths.Take(level).Sum()).ToArray();

        static bool IsKtx2(byte[] file) => Word(file, 0) == Ktx && Word(file, 4) == Version2;

        // Beyond the end it is -1, which fits no field.
        static long Word(byte[] file, int at) => at + 4 <= file.Length ? BitConverter.ToUInt32(file, at) : -1L;
    }
}
