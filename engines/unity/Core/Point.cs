namespace Marquetry
{
    struct Point
    {
        public readonly float X, Y;

        public Point(float x, float y)
        {
            X = x;
            Y = y;
        }

        public static Point Read(Json json)
        {
            float[] xy = json.Exactly(2, item => item.Float);
            return new Point(xy[0], xy[1]);
        }

        /// <summary>Twice a triangle's area: positive if it runs clockwise where y is down.</summary>
        public static double Winding(Point a, Point b, Point c) =>
            ((double)b.X - a.X) * ((double)c.Y - a.Y) - ((double)b.Y - a.Y) * ((double)c.X - a.X);
    }
}
