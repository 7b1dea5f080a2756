// Draws trails behind transforms in Unity 2021.2 or later, all in one mesh. MIT licence.
// NOT RUN: the classes that it uses are tested, but this file is only parsed, and has not been tried in Unity.

using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;
using UnityEngine;
using UnityEngine.Rendering;

namespace Trailbench
{
    // After the scripts that move things.
    [DefaultExecutionOrder(1000)]
    public sealed class TrailbenchRenderer : MonoBehaviour
    {
        public string algorithm = "steady";
        [Tooltip("KEY=VALUE, divided by semicolons or newlines."), TextArea]
        public string settings = "width=0.25; lifetime=0.3";
        [Tooltip("With none, the shader Trailbench/Trail draws the texture below.")]
        public Material material;
        public Texture texture;
        public bool additive;
        public bool castsShadows;
        [Tooltip("Each gets a trail at the start. More can be added with Follow.")]
        public Transform[] targets = new Transform[0];

        // From so far away, a ribbon faces an orthographic camera as it should.
        const float Far = 1e8f;
        // Unity wants a vertex's colour before its UVs, so each is a copy with those two swapped.
        static readonly VertexAttributeDescriptor[] Layout =
        {
            new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3),
            new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.UNorm8, 4),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float32, 2),
        };
        const MeshUpdateFlags Unchecked = MeshUpdateFlags.DontValidateIndices | MeshUpdateFlags.DontRecalculateBounds;

        struct UnityVertex
        {
            public Float3 Position;
            public Colour Colour;
            public float U, V;
        }

        sealed class Anchor : IAnchor
        {
            public Transform Own;
            public bool Exists => Own != null;
            public bool IsActive => Own.gameObject.activeInHierarchy;
            public Float3 Position => ToFloat3(Own.position);
            public Float4 Orientation => new Float4(Own.rotation.x, Own.rotation.y, Own.rotation.z, Own.rotation.w);
        }

        readonly Followers followers = new Followers();
        Mesh mesh;
        Material own;

        /// <summary>For trails that you move yourself. It is made anew when the algorithm or the settings change.</summary>
        public TrailPool Pool
        {
            get
            {
                followers.Configure(algorithm, settings);
                return followers.Pool;
            }
        }

        /// <summary>Starts a trail behind the target, or a blade from it to the tip. It may be called from Awake.</summary>
        public Follower Follow(Transform target, Transform tip = null) =>
            followers.Follow(new Anchor { Own = target }, tip == null ? null : new Anchor { Own = tip });

        void Awake()
        {
            foreach (Transform target in targets) Follow(target);
        }

        void OnEnable()
        {
            mesh = new Mesh();
            mesh.MarkDynamic();
            own = new Material(Resources.Load<Shader>("TrailbenchTrail"));
            // The built-in pipeline raises the first, and the others the second.
            Camera.onPreCull += Draw;
            RenderPipelineManager.beginCameraRendering += DrawInPipeline;
        }

        void OnDisable()
        {
            Camera.onPreCull -= Draw;
            RenderPipelineManager.beginCameraRendering -= DrawInPipeline;
            followers.Dispose();
            Destroy(mesh);
            Destroy(own);
        }

        void OnDestroy() => followers.Dispose();

        void LateUpdate()
        {
            followers.Configure(algorithm, settings);
            followers.Update(Time.deltaTime);
            own.mainTexture = texture;
            own.SetFloat("_DstBlend", (float)(additive ? BlendMode.One : BlendMode.OneMinusSrcAlpha));
        }

        void DrawInPipeline(ScriptableRenderContext context, Camera eye) => Draw(eye);

        void Draw(Camera eye)
        {
            if (followers.Pool == null) return;
            TrailMesh built = followers.Pool.BuildMesh(ToFloat3(eye.orthographic ? eye.transform.forward * -Far : eye.transform.position));
            if (built.IndexCount == 0) return;
            Upload(built);
            Graphics.DrawMesh(mesh, Matrix4x4.identity, material != null ? material : own, gameObject.layer, eye, 0, null, castsShadows, false);
        }

        unsafe void Upload(TrailMesh built)
        {
            var vertices = new NativeArray<UnityVertex>(built.VertexCount, Allocator.Temp, NativeArrayOptions.UninitializedMemory);
            var indices = new NativeArray<uint>(built.IndexCount, Allocator.Temp, NativeArrayOptions.UninitializedMemory);
            Vector3 min = Vector3.positiveInfinity;
            Vector3 max = Vector3.negativeInfinity;
            for (int index = 0; index < built.VertexCount; index++)
            {
                Vertex own = built.Vertices[index];
                vertices[index] = new UnityVertex { Position = own.Position, Colour = own.Colour, U = own.U, V = own.V };
                var position = new Vector3(own.Position.X, own.Position.Y, own.Position.Z);
                min = Vector3.Min(min, position);
                max = Vector3.Max(max, position);
            }
            UnsafeUtility.MemCpy(indices.GetUnsafePtr(), built.Indices, (long)built.IndexCount * sizeof(uint));

            mesh.Clear();
            mesh.SetVertexBufferParams(built.VertexCount, Layout);
            mesh.SetVertexBufferData(vertices, 0, 0, built.VertexCount, 0, Unchecked);
            mesh.SetIndexBufferParams(built.IndexCount, IndexFormat.UInt32);
            mesh.SetIndexBufferData(indices, 0, 0, built.IndexCount, Unchecked);
            mesh.bounds = new Bounds((min + max) / 2, max - min);
            mesh.SetSubMesh(0, new SubMeshDescriptor(0, built.IndexCount) { bounds = mesh.bounds, vertexCount = built.VertexCount }, Unchecked);
            vertices.Dispose();
            indices.Dispose();
        }

        static Float3 ToFloat3(Vector3 vector) => new Float3(vector.x, vector.y, vector.z);
    }
}
