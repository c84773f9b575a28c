using System;
using UnityEngine;

namespace Marquetry
{
    [Serializable]
    struct PageTextures
    {
        public Texture2D color;
        /// <summary>The other maps, each named by its shader property.</summary>
        public SecondarySpriteTexture[] maps;
    }
}
