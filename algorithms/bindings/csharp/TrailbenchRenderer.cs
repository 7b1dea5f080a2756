// Draws trails behind transforms in Unity 2021.2 or later, all in one mesh. MIT licence.
// NOT RUN: the wrapper that it uses is tested, but this file is only parsed, and has not been tried in Unity.

using System.Collections.Generic;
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
        public string settings = "width=0.25; lifetime=0.3; joins=round";
        [Tooltip("It should be transparent, and use the vertex colour.")]
        public Material material;
        [Tooltip("Each gets a trail at the start. More can be added with Follow.")]
        public Transform[] targets = new Transform[0];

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

        struct Followed
        {
            public Transform Target;
            public Trail Trail;
            public Vector3 Position;
        }

        readonly List<Followed> followed = new List<Followed>();
        Mesh mesh;

        /// <summary>For trails that you move yourself. It exists while the component is enabled.</summary>
        public TrailPool Pool { get; private set; }

        /// <summary>Starts a trail behind the target. It fades out once that is destroyed, or the trail is released.</summary>
        public Trail Follow(Transform target)
        {
            Trail trail = Pool.Spawn(EmitterOf(target, Vector3.zero));
            followed.Add(new Followed { Target = target, Trail = trail, Position = target.position });
            return trail;
        }

        void OnEnable()
        {
            Pool = new TrailPool(algorithm, settings);
            mesh = new Mesh();
            mesh.MarkDynamic();
            foreach (Transform target in targets)
            {
                if (target != null) Follow(target);
            }
        }

        void OnDisable()
        {
            followed.Clear();
            Pool?.Dispose();
            Pool = null;
            Destroy(mesh);
        }

        void LateUpdate()
        {
            if (Pool == null) return;
            if (Time.deltaTime > 0) MoveEmitters(Time.deltaTime);
            Pool.Update(Time.deltaTime);
            Camera eye = Camera.main;
            if (eye == null) return;
            TrailMesh built = Pool.BuildMesh(ToFloat3(eye.transform.position));
            if (built.IndexCount == 0) return;
            Upload(built);
            Graphics.DrawMesh(mesh, Matrix4x4.identity, material, gameObject.layer);
        }

        void MoveEmitters(float dt)
        {
            for (int index = followed.Count - 1; index >= 0; index--)
            {
                Followed own = followed[index];
                if (own.Target != null && Pool.SetEmitter(own.Trail, EmitterOf(own.Target, (own.Target.position - own.Position) / dt)))
                {
                    own.Position = own.Target.position;
                    followed[index] = own;
                    continue;
                }
                Pool.Release(own.Trail);
                followed.RemoveAt(index);
            }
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
            mesh.SetSubMesh(0, new SubMeshDescriptor(0, built.IndexCount) { vertexCount = built.VertexCount }, Unchecked);
            mesh.bounds = new Bounds((min + max) / 2, max - min);
            vertices.Dispose();
            indices.Dispose();
        }

        static Emitter EmitterOf(Transform target, Vector3 velocity)
        {
            Quaternion turn = target.rotation;
            return new Emitter(ToFloat3(target.position), ToFloat3(velocity)) { Orientation = new Float4(turn.x, turn.y, turn.z, turn.w) };
        }

        static Float3 ToFloat3(Vector3 vector) => new Float3(vector.x, vector.y, vector.z);
    }
}
