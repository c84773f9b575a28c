using System.Collections.Generic;

namespace Marquetry
{
    /// <summary>Which pixels of a canvas are solid, as alternating clear and solid runs in row order.</summary>
    sealed class HitMask
    {
        const string Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        const int More = 32, LastShift = 55;

        readonly List<long> ends = new List<long>();

        /// <summary>Decodes base64 VLQ numbers, each a run's difference from the run two before.</summary>
        public HitMask(Json json, long pixels)
        {
            var lengths = new long[2];
            long end = 0, bits = 0;
            int shift = 0;
            foreach (char symbol in json.Text)
            {
                int digit = Digits.IndexOf(symbol);
                json.Require(digit >= 0 && shift <= LastShift, "is no list of run lengths");
                bits |= (long)(digit % More) << shift;
                shift += 5;
                if (digit >= More) continue;

                long length = lengths[ends.Count % 2] += (bits & 1) == 1 ? -(bits >> 1) : bits >> 1;
                json.Require(length >= 0 && length <= pixels - end, "does not fit its canvas");
                ends.Add(end += length);
                bits = shift = 0;
            }
            json.Require(shift == 0 && end == pixels, "does not fit its canvas");
        }

        public bool IsSolid(long pixel)
        {
            // List.BinarySearch will not do: empty runs make equal ends, and it may find any of them.
            int low = 0, high = ends.Count;
            while (low < high)
            {
                int middle = (low + high) / 2;
                if (ends[middle] <= pixel) low = middle + 1;
                else high = middle;
            }
            return low % 2 == 1;
        }
    }
}
