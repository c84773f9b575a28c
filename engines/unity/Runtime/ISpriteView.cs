namespace Marquetry
{
    /// <summary>A component that a player can drive.</summary>
    interface ISpriteView
    {
        MarquetrySprite Sprite { set; }

        Placement Place(MarquetrySprite shown);
    }
}
