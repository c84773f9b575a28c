using System.Collections.Generic;
using UnityEngine;

namespace Marquetry
{
    /// <summary>Draws any sprite in the world, through the MeshRenderer beside it.</summary>
    [ExecuteAlways, DisallowMultipleComponent, RequireComponent(typeof(MeshFilter), typeof(MeshRenderer))]
    [AddComponentMenu("Marquetry/Marquetry Renderer")]
    public sealed class MarquetryRenderer : MonoBehaviour, ISpriteView
    {
        static readonly List<Material> Materials = new List<Material>();
        static MaterialPropertyBlock block;

        [SerializeField] MarquetrySprite sprite;
        [SerializeField] Color color = Color.white;
        [SerializeField, Tooltip("None is Unity's unlit sprite material.")] Material material;

        /// <summary>What it draws, with the pivot at the origin.</summary>
        public MarquetrySprite Sprite
        {
            get => sprite;
            set { sprite = value; Apply(); }
        }

        /// <summary>The tint, which the shader gets as _Color.</summary>
        public Color Color
        {
            get => color;
            set { color = value; Apply(); }
        }

        /// <summary>Null is Unity's unlit sprite material.</summary>
        public Material Material
        {
            get => material;
            set { material = value; Apply(); }
        }

        /// <summary>Whether a point of the world, seen along the local z axis, is on the sprite.</summary>
        public bool HitTest(Vector3 worldPoint)
        {
            Vector3 local = transform.InverseTransformPoint(worldPoint);
            return sprite != null && sprite.Data.HitTest(Place(sprite).ToCanvas(new Point(local.x, local.y)));
        }

        Placement ISpriteView.Place(MarquetrySprite shown) => Place(shown);

        static Placement Place(MarquetrySprite shown) => Placement.AtPivot(shown.Data, shown.atlas.pixelsPerUnit);

        void OnEnable() => Apply();

        void OnDisable() => GetComponent<MeshFilter>().sharedMesh = null;

        void OnDidApplyAnimationProperties() => Apply();

#if UNITY_EDITOR
        // Follows the Inspector and reimports. Unity warns if a mesh is set in OnValidate.
        void LateUpdate() => Apply();
#endif

        void Apply()
        {
            if (!isActiveAndEnabled) return;
            MeshFilter filter = GetComponent<MeshFilter>();
            Mesh mesh = sprite != null ? sprite.mesh : null;
            if (filter.sharedMesh != mesh) filter.sharedMesh = mesh;
            if (mesh == null) return;

            MeshRenderer target = GetComponent<MeshRenderer>();
            Material wanted = material != null ? material : sprite.atlas.defaultMaterial;
            target.GetSharedMaterials(Materials);
            if (Materials.Count != sprite.pages.Length || Materials[0] != wanted)
            {
                Materials.Clear();
                while (Materials.Count < sprite.pages.Length) Materials.Add(wanted);
                target.SetSharedMaterials(Materials);
            }

            if (block == null) block = new MaterialPropertyBlock();
            for (int submesh = 0; submesh < sprite.pages.Length; submesh++)
            {
                PageTextures page = sprite.atlas.pages[sprite.pages[submesh]];
                block.Clear();
                block.SetColor("_Color", color);
                block.SetTexture("_MainTex", page.color);
                foreach (SecondarySpriteTexture map in page.maps) block.SetTexture(map.name, map.texture);
                target.SetPropertyBlock(block, submesh);
            }
        }
    }
}
