namespace Marquetry
{
    /// <summary>A rectangle, by its least corner and its size.</summary>
    struct Area
    {
        // Fractions that are not exact in binary may overshoot an edge by their rounding.
        const float Slack = 1f / 256;

        public readonly float X, Y, Width, Height;

        public Area(float x, float y, float width, float height)
        {
            X = x;
            Y = y;
            Width = width;
            Height = height;
        }

        public float MaxX => X + Width;
        public float MaxY => Y + Height;

        public static Area Read(Json json)
        {
            float[] values = json.Exactly(4, item => item.Float);
            return new Area(values[0], values[1], values[2], values[3]);
        }

        public bool Contains(Point point) => X <= point.X && point.X < MaxX && Y <= point.Y && point.Y < MaxY;

        public bool LiesWithin(int width, int height) =>
            X >= 0 && Y >= 0 && Width >= 0 && Height >= 0 && MaxX <= width + Slack && MaxY <= height + Slack;
    }
}
