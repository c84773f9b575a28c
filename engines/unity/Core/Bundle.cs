using System;
using System.IO;
using System.IO.Compression;
using System.Text;

namespace Marquetry
{
    /// <summary>A .marq file: a zip of the manifest and its images. Damage is an InvalidDataException.</summary>
    sealed class Bundle : IDisposable
    {
        // A 16,384-squared page that did not compress at all still fits.
        const long MaxFileBytes = 5L << 28;

        readonly ZipArchive zip;

        public Bundle(byte[] bytes) => zip = Unzip("the bundle", () => new ZipArchive(new MemoryStream(bytes, false)));

        public string ReadManifest() => Encoding.UTF8.GetString(Read("atlas.json"));

        public byte[] Read(string name) => Unzip(name, () =>
        {
            ZipArchiveEntry entry = zip.GetEntry(name) ?? throw new InvalidDataException("it is missing");
            if (entry.Length > MaxFileBytes) throw new InvalidDataException("it is too large");
            using (var reader = new BinaryReader(entry.Open()))
            {
                byte[] bytes = reader.ReadBytes((int)entry.Length);
                if (bytes.Length == entry.Length && reader.BaseStream.ReadByte() < 0) return bytes;
                throw new InvalidDataException("its size is not the stated one");
            }
        });

        public void Dispose() => zip.Dispose();

        // What ZipArchive throws depends on where the damage is, and on the runtime.
        static T Unzip<T>(string what, Func<T> read)
        {
            try
            {
                return read();
            }
            catch (Exception error)
                when (error is InvalidDataException || error is IOException || error is ArgumentException)
            {
                throw new InvalidDataException($"cannot read {what}: {error.Message}", error);
            }
        }
    }
}
