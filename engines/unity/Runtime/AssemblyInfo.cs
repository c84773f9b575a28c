using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Marquetry.Editor")]
