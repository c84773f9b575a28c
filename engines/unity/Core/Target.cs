using System.Linq;
using static Marquetry.Encodings;

namespace Marquetry
{
    /// <summary>What a build target's devices sample, and how its shaders read a normal map.</summary>
    sealed class Target
    {
        static readonly string[] Phones = { "Android", "iOS", "iPhone", "tvOS", "VisionOS", "EmbeddedLinux", "QNX" };

        public readonly string Name;
        /// <summary>Whether shaders read a normal's x from alpha alone.</summary>
        public readonly bool XInAlpha;
        // The best comes first.
        readonly string[] sampled;

        /// <param name="group">The name of a BuildTargetGroup. Consoles count as desktops.</param>
        /// <param name="xInAlpha">Whether its Normal Map Encoding is DXT5nm-style.</param>
        public Target(string group, bool xInAlpha)
        {
            Name = group;
            XInAlpha = xInAlpha;
            if (Phones.Contains(group)) sampled = new[] { Astc4, Astc6, Astc8, Etc2 };
            else sampled = IsWeb ? new[] { Bc3, Bc1 } : new[] { Bc7, Bc3, Bc1 };
        }

        public string BestFormat => sampled[0];

        bool IsWeb => Name == "WebGL";
        // Its shaders take x as red times alpha, and work out z.
        bool IsStandalone => Name == "Standalone";

        public bool Samples(string encoding) => sampled.Contains(encoding);

        /// <summary>A build for the web may be meant for any device, and decodes what a browser lacks.</summary>
        public bool Allows(string encoding) => IsWeb || Samples(encoding);

        /// <summary>Whether shaders find a normal in the channels where this encoding has it.</summary>
        public bool ReadsNormalsIn(string encoding) => IsStandalone ? encoding == Bc5 : !XInAlpha && IsAstc(encoding);

        /// <summary>The format for a normal map that has been laid out anew, beside colour in the given one.</summary>
        public string NormalFormat(string color) => IsStandalone ? Bc5 : color == Bc1 ? Bc3 : color;
    }
}
