using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Marquetry")]
[assembly: InternalsVisibleTo("Marquetry.Editor")]
[assembly: InternalsVisibleTo("Marquetry.Tests")]
