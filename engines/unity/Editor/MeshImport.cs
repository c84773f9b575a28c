using System.Linq;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;

namespace Marquetry
{
    static class MeshImport
    {
        /// <summary>Adds a mesh with a submesh for each batch.</summary>
        public static Mesh Add(AssetImportContext context, string name, Batch[] batches, Placement placement)
        {
            Point[] positions = batches.SelectMany(batch => batch.Positions).Select(placement.ToLocal).ToArray();
            int count = positions.Length;
            var mesh = new Mesh
            {
                name = name,
                hideFlags = HideFlags.HideInHierarchy,
                indexFormat = count > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16,
                vertices = positions.Select(local => new Vector3(local.X, local.Y)).ToArray(),
                uv = batches.SelectMany(batch => batch.Uvs).Select(uv => new Vector2(uv.X, uv.Y)).ToArray(),
                // Sprite shaders read these three, which a SpriteRenderer would supply.
                colors32 = Enumerable.Repeat(new Color32(255, 255, 255, 255), count).ToArray(),
                normals = Enumerable.Repeat(Vector3.back, count).ToArray(),
                tangents = Enumerable.Repeat(new Vector4(1, 0, 0, -1), count).ToArray(),
                subMeshCount = batches.Length,
            };
            for (int submesh = 0, first = 0; submesh < batches.Length; submesh++)
            {
                mesh.SetTriangles(batches[submesh].Indices.Select(index => first + index).ToArray(), submesh);
                first += batches[submesh].Positions.Count;
            }
            context.AddObjectToAsset($"mesh:{name}", mesh);
            return mesh;
        }
    }
}
