using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.UI;

namespace Marquetry
{
    /// <summary>A hidden child that draws a further page of its parent's sprite: a Graphic has one texture.</summary>
    [AddComponentMenu(""), RequireComponent(typeof(CanvasRenderer))]
    sealed class PageGraphic : MaskableGraphic
    {
        [NonSerialized] MarquetryGraphic owner;
        [NonSerialized] int submesh;

        public override Texture mainTexture => owner != null ? owner.TextureOf(submesh) : base.mainTexture;

        /// <summary>Lists at least so many, first those that a clone or a script reload left behind.</summary>
        public static void Provide(MarquetryGraphic owner, int count, List<PageGraphic> pages)
        {
            pages.Clear();
            foreach (Transform child in owner.transform)
            {
                if (child.TryGetComponent(out PageGraphic page)) pages.Add(page);
            }
            while (pages.Count < count) pages.Add(Create(owner));
            for (int i = 0; i < pages.Count; i++)
            {
                pages[i].owner = owner;
                pages[i].submesh = i + 1;
            }
        }

        public void Refresh()
        {
            maskable = owner.maskable;
            material = owner.material;
            SetVerticesDirty();
            SetMaterialDirty();
        }

        protected override void OnPopulateMesh(VertexHelper helper)
        {
            if (owner != null) owner.Populate(helper, submesh, GetPixelAdjustedRect());
            else helper.Clear();
        }

        static PageGraphic Create(MarquetryGraphic owner)
        {
            var child = new GameObject("Marquetry page", typeof(RectTransform))
            {
                hideFlags = HideFlags.HideAndDontSave,
                layer = owner.gameObject.layer,
            };
            var rect = (RectTransform)child.transform;
            rect.SetParent(owner.transform, false);
            rect.SetAsFirstSibling();
            rect.anchorMin = Vector2.zero;
            rect.anchorMax = Vector2.one;
            rect.sizeDelta = Vector2.zero;
            rect.pivot = owner.rectTransform.pivot;

            PageGraphic page = child.AddComponent<PageGraphic>();
            page.raycastTarget = false;
            page.canvasRenderer.SetColor(owner.canvasRenderer.GetColor());
            return page;
        }
    }
}
