using System;
using UnityEditor;
using UnityEngine;

namespace Marquetry
{
    /// <summary>The format and quality for one platform, in place of the importer's own.</summary>
    [Serializable]
    struct PlatformOverride
    {
        public BuildTargetGroup platform;
        public PageFormat format;
        [Tooltip("How long Unity searches, where it does the compressing.")]
        public TextureCompressionQuality compressorQuality;
    }
}
