namespace Marquetry
{
    /// <summary>The encodings of a page's images, by their names in the manifest.</summary>
    static class Encodings
    {
        public const string Bc1 = "bc1", Bc3 = "bc3", Bc5 = "bc5", Bc7 = "bc7", Etc2 = "etc2", EacRg = "eac_rg";
        public const string Astc4 = "astc-4x4", Astc6 = "astc-6x6", Astc8 = "astc-8x8";

        /// <summary>Whether Unity's LoadImage decodes it. It has no decoder for WebP.</summary>
        public static bool IsPlain(string encoding) => encoding == "png" || encoding == "png8" || encoding == "jpeg";

        public static bool IsBlocks(string encoding) => BlockSide(encoding) > 1;

        public static bool IsAstc(string encoding) => encoding == Astc4 || encoding == Astc6 || encoding == Astc8;

        /// <summary>Whether it holds only a normal's x and y.</summary>
        public static bool HasTwoChannels(string encoding) => encoding == Bc5 || encoding == EacRg;

        public static int BlockBytes(string encoding) => encoding == Bc1 ? 8 : 16;

        /// <summary>It is 1 for anything but a block format that Unity has.</summary>
        public static int BlockSide(string encoding)
        {
            switch (encoding)
            {
                case Bc1: case Bc3: case Bc5: case Bc7: case Etc2: case EacRg: case Astc4: return 4;
                case Astc6: return 6;
                case Astc8: return 8;
                default: return 1;
            }
        }
    }
}
