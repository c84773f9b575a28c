namespace Marquetry
{
    /// <summary>Arithmetic whose products exceed 64 bits. BigInteger would allocate.</summary>
    static class Wide
    {
        public static ulong MultiplyUpTo(ulong a, ulong b, ulong limit) => b != 0 && a > limit / b ? limit : a * b;

        /// <summary>a * b / divisor, rounded down, where a is less than the divisor and that is at most 2^62.</summary>
        public static ulong MultiplyDivide(ulong a, ulong b, ulong divisor)
        {
            ulong quotient = 0, remainder = 0;
            for (int bit = 63; bit >= 0; bit--)
            {
                remainder = 2 * remainder + a * (b >> bit & 1);
                quotient = 2 * quotient + remainder / divisor;
                remainder %= divisor;
            }
            return quotient;
        }
    }
}
