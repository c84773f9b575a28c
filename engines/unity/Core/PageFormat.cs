namespace Marquetry
{
    /// <summary>What to make of the pages. Import settings store the numbers, so those never change.</summary>
    enum PageFormat
    {
        /// <summary>The atlas's own blocks where the target samples them, or else no compression.</summary>
        AsPacked = 0,
        Uncompressed = 1,
        /// <summary>The atlas's own blocks where the target samples them, or else the target's best format.</summary>
        Compressed = 2,
        DXT5 = 3,
        BC7 = 4,
        ETC2 = 5,
        ASTC4x4 = 6,
        ASTC6x6 = 7,
        ASTC8x8 = 8,
    }

    enum MipLevels
    {
        /// <summary>Those that keep the sprites apart.</summary>
        AsPacked = 0,
        None = 1,
        All = 2,
    }
}
