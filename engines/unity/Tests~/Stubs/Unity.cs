// The shapes of the Unity types that the package uses, so that Runtime and Editor are type-checked against Core
// and each other. These are our own declarations: compiling against them proves nothing about Unity.
using System;
using System.Collections;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;

namespace Unity.Collections
{
    public enum Allocator { Temp }
    public struct NativeArray<T> : IDisposable where T : struct
    {
        public extern NativeArray(T[] array, Allocator allocator);
        public extern void Dispose();
    }
}

namespace UnityEngine
{
    public class SerializeField : Attribute { }
    public class HideInInspector : Attribute { }
    public class ExecuteAlways : Attribute { }
    public class DisallowMultipleComponent : Attribute { }
    public class RequireComponent : Attribute { public RequireComponent(Type a, Type b = null) { } }
    public class AddComponentMenu : Attribute { public AddComponentMenu(string menu) { } }
    public class ContextMenu : Attribute { public ContextMenu(string item) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }

    public enum FilterMode { Bilinear }
    public enum HideFlags { HideInHierarchy, HideAndDontSave }
    public enum SendMessageOptions { DontRequireReceiver }
    public enum SpriteMeshType { FullRect }
    public enum TextureFormat { RGBA32, DXT1, DXT5, BC5, BC7, ETC2_RGBA8, EAC_RG, ASTC_4x4, ASTC_6x6, ASTC_8x8 }
    public enum TextureWrapMode { Clamp }

    public struct Vector2
    {
        public static Vector2 zero, one;
        public float x, y;
        public extern Vector2(float x, float y);
    }
    public struct Vector2Int { public int x, y; public extern Vector2Int(int x, int y); }
    public struct Vector3 { public static Vector3 back; public float x, y; public extern Vector3(float x, float y); }
    public struct Vector4
    {
        public static Vector4 zero;
        public extern Vector4(float x, float y, float z = 0, float w = 0);
    }
    public struct Rect { public float x, y, width, height; public extern Rect(float x, float y, float w, float h); }
    public struct Color { public static Color white; }
    public struct Color32
    {
        public byte r, g, b, a;
        public extern Color32(byte r, byte g, byte b, byte a);
        public static extern implicit operator Color32(Color color);
    }
    public struct SecondarySpriteTexture { public string name; public Texture2D texture; }

    public interface ISerializationCallbackReceiver { void OnBeforeSerialize(); void OnAfterDeserialize(); }

    public class Object
    {
        public string name;
        public HideFlags hideFlags;
        public static extern void DestroyImmediate(Object obj);
    }
    public class ScriptableObject : Object { public static extern T CreateInstance<T>() where T : ScriptableObject; }
    public class GameObject : Object
    {
        public int layer;
        public Transform transform;
        public extern GameObject(string name, params Type[] components);
        public extern T AddComponent<T>() where T : Component;
    }
    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform;
        public extern T GetComponent<T>();
        public extern bool TryGetComponent<T>(out T component);
    }
    public class MonoBehaviour : Component { public bool isActiveAndEnabled; }
    public class Camera : Component { }
    public class Transform : Component, IEnumerable
    {
        public extern IEnumerator GetEnumerator();
        public extern Vector3 InverseTransformPoint(Vector3 position);
        public extern void SetParent(Transform parent, bool worldPositionStays);
        public extern void SetAsFirstSibling();
    }
    public class RectTransform : Transform { public Vector2 anchorMin, anchorMax, sizeDelta, pivot; }
    public static class RectTransformUtility
    {
        public static extern bool ScreenPointToLocalPointInRectangle(
            RectTransform rect, Vector2 screenPoint, Camera cam, out Vector2 localPoint);
    }
    public static class Time { public static float deltaTime; }

    public class Material : Object { }
    public class MaterialPropertyBlock
    {
        public extern void Clear();
        public extern void SetColor(string name, Color value);
        public extern void SetTexture(string name, Texture value);
    }
    public class Texture : Object
    {
        public int width, height, anisoLevel;
        public FilterMode filterMode;
        public TextureWrapMode wrapMode;
    }
    public class Texture2D : Texture
    {
        public static Texture2D whiteTexture;
        public extern Texture2D(int width, int height, TextureFormat textureFormat, int mipCount, bool linear);
        public TextureFormat format;
        public extern bool LoadImage(byte[] data);
        public extern Color32[] GetPixels32();
        public extern void LoadRawTextureData(byte[] data);
        public extern void SetPixelData<T>(T[] data, int mipLevel, int sourceDataStartIndex = 0);
        public extern void Apply(bool updateMipmaps);
    }
    public class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat;
        public Vector3[] vertices, normals;
        public Vector2[] uv;
        public Vector4[] tangents;
        public Color32[] colors32;
        public int subMeshCount;
        public extern void SetTriangles(int[] triangles, int submesh);
    }
    public class Sprite : Object
    {
        public static extern Sprite Create(
            Texture2D texture, Rect rect, Vector2 pivot, float pixelsPerUnit, uint extrude, SpriteMeshType meshType,
            Vector4 border, bool generateFallbackPhysicsShape, SecondarySpriteTexture[] secondaryTextures);
    }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class MeshRenderer : Component
    {
        public extern void GetSharedMaterials(List<Material> m);
        public extern void SetSharedMaterials(List<Material> materials);
        public extern void SetPropertyBlock(MaterialPropertyBlock properties, int materialIndex);
    }
    public class SpriteRenderer : Component { }
    public class CanvasRenderer : Component
    {
        public extern Color GetColor();
        public extern void SetColor(Color color);
    }
    public class AnimationClip : Object { public float frameRate; }
    public class AnimationEvent
    {
        public float time;
        public string functionName, stringParameter;
        public SendMessageOptions messageOptions;
    }

    namespace Rendering
    {
        public enum IndexFormat { UInt16, UInt32 }
        public enum VertexAttribute { Position, TexCoord0 }
    }
    namespace U2D
    {
        public static class SpriteDataAccessExtensions
        {
            public static extern void SetVertexCount(this Sprite sprite, int count);
            public static extern void SetIndices(this Sprite sprite, NativeArray<ushort> src);
            public static extern void SetVertexAttribute<T>(
                this Sprite sprite, Rendering.VertexAttribute channel, NativeArray<T> src) where T : struct;
        }
    }
    namespace Events { public class UnityEvent<T0, T1> { public extern void Invoke(T0 arg0, T1 arg1); } }
    namespace UI
    {
        public class VertexHelper
        {
            public extern void Clear();
            public extern void AddVert(Vector3 position, Color32 color, Vector4 uv0);
            public extern void AddTriangle(int idx0, int idx1, int idx2);
        }
        public class MaskableGraphic : MonoBehaviour
        {
            public bool maskable, raycastTarget;
            public Color color;
            public Material material;
            public RectTransform rectTransform;
            public CanvasRenderer canvasRenderer;
            public virtual extern Texture mainTexture { get; }
            public extern Rect GetPixelAdjustedRect();
            public virtual extern bool Raycast(Vector2 sp, Camera eventCamera);
            public virtual extern void SetNativeSize();
            public virtual extern void SetVerticesDirty();
            public virtual extern void SetMaterialDirty();
            public virtual extern void CrossFadeColor(Color to, float duration, bool unscaled, bool alpha, bool rgb);
            protected virtual extern void OnPopulateMesh(VertexHelper vh);
        }
    }
}

namespace UnityEditor
{
    using Object = UnityEngine.Object;

    public static class AssetDatabase { public static extern T GetBuiltinExtraResource<T>(string path); }
    public enum BuildTarget { }
    public enum BuildTargetGroup { Standalone }
    public enum NormalMapEncoding { XYZ, DXT5nm }
    public static class BuildPipeline { public static extern BuildTargetGroup GetBuildTargetGroup(BuildTarget target); }
    public static class PlayerSettings
    {
        public static extern NormalMapEncoding GetNormalMapEncoding(Build.NamedBuildTarget buildTarget);
    }
    public enum TextureCompressionQuality { Normal }
    public static class EditorUtility
    {
        public static extern void CompressTexture(
            Texture2D texture, TextureFormat format, TextureCompressionQuality quality);
    }
    public static class FileUtil { public static extern string GetPhysicalPath(string logicalPath); }
    public class SerializedProperty { public bool boolValue; }
    public class SerializedObject : IDisposable
    {
        public extern SerializedObject(Object obj);
        public extern SerializedProperty FindProperty(string propertyPath);
        public extern bool ApplyModifiedPropertiesWithoutUndo();
        public extern void Dispose();
    }
    public struct EditorCurveBinding
    {
        public static extern EditorCurveBinding PPtrCurve(string path, Type type, string name);
    }
    public struct ObjectReferenceKeyframe { public float time; public Object value; }
    public class AnimationClipSettings { public bool loopTime; }
    public static class AnimationUtility
    {
        public static extern AnimationClipSettings GetAnimationClipSettings(AnimationClip clip);
        public static extern void SetAnimationClipSettings(AnimationClip clip, AnimationClipSettings settings);
        public static extern void SetAnimationEvents(AnimationClip clip, AnimationEvent[] events);
        public static extern void SetObjectReferenceCurve(
            AnimationClip clip, EditorCurveBinding binding, ObjectReferenceKeyframe[] keyframes);
    }

    namespace Build
    {
        public struct NamedBuildTarget
        {
            public static extern NamedBuildTarget FromBuildTargetGroup(BuildTargetGroup buildTargetGroup);
        }
    }
    namespace AssetImporters
    {
        public class ScriptedImporterAttribute : Attribute
        {
            public ScriptedImporterAttribute(int version, string ext) { }
        }
        public abstract class ScriptedImporter : Object { public abstract void OnImportAsset(AssetImportContext ctx); }
        public class AssetImportContext
        {
            public string assetPath;
            public BuildTarget selectedBuildTarget;
            public extern void AddObjectToAsset(string identifier, Object obj);
            public extern void SetMainObject(Object obj);
            public extern void LogImportError(string msg);
            public extern void LogImportWarning(string msg);
        }
    }
}
