using System;

namespace Marquetry
{
    /// <summary>Rearranges decoded texels, which are four bytes each: red, green, blue and alpha.</summary>
    static class Texels
    {
        public static byte[] FlipRows(byte[] texels, int width)
        {
            var flipped = new byte[texels.Length];
            for (int row = 4 * width, start = 0; start < texels.Length; start += row)
                Array.Copy(texels, start, flipped, texels.Length - row - start, row);
            return flipped;
        }

        /// <summary>Lays out a normal map's channels as Unity's shaders read them.</summary>
        /// <param name="texels">With x in red and y in green.</param>
        /// <param name="lacksZ">Whether blue has to be worked out from those.</param>
        /// <param name="xInAlpha">
        /// Whether shaders read x from alpha alone, as under the DXT5nm-style encoding on phones. Under the XYZ
        /// encoding they read red alone, and on desktops red times alpha, which suits both layouts.
        /// </param>
        public static void StoreNormals(byte[] texels, bool lacksZ, bool xInAlpha)
        {
            for (int at = 0; at < texels.Length; at += 4)
            {
                byte x = texels[at];
                if (lacksZ) texels[at + 2] = Z(x / 127.5 - 1, texels[at + 1] / 127.5 - 1);
                texels[at] = xInAlpha ? byte.MaxValue : x;
                texels[at + 3] = xInAlpha ? x : byte.MaxValue;
            }
        }

        static byte Z(double x, double y) =>
            (byte)Math.Round(127.5 + 127.5 * Math.Sqrt(Math.Max(0, 1 - x * x - y * y)));
    }
}
