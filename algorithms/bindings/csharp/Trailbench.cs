// Trailbench's trails for C#, over libtrailbench. docs/bindings.md has the guide. MIT licence.
// Nothing that is called in a frame makes garbage.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Trailbench
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Float3
    {
        public float X, Y, Z;

        public Float3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Float4
    {
        public float X, Y, Z, W;

        public Float4(float x, float y, float z, float w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }
    }

    /// <summary>sRGB and alpha, not premultiplied.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Colour
    {
        public byte R, G, B, A;

        public Colour(byte r, byte g, byte b, byte a)
        {
            R = r;
            G = g;
            B = b;
            A = a;
        }
    }

    /// <summary>What else happened to an emitter during the frame.</summary>
    [Flags]
    public enum EmitterFlags : uint
    {
        None = 0,
        /// <summary>It drew nothing.</summary>
        NotEmitting = 1,
        /// <summary>It jumped. The trail breaks, and the old piece fades where it is.</summary>
        Teleported = 2,
        /// <summary><see cref="Emitter.Stopped"/> is given.</summary>
        Stopped = 4,
        /// <summary><see cref="Emitter.Started"/> is given.</summary>
        Started = 8,
        /// <summary><see cref="Emitter.Position"/> and <see cref="Emitter.Tip"/> are a blade's two ends.</summary>
        Blade = 16,
    }

    /// <summary>The thing that draws a trail, as it is at the end of a frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Emitter
    {
        public Float3 Position;
        /// <summary>It may be zero. Only hermite.advance=velocity needs it.</summary>
        public Float3 Velocity;
        /// <summary>A quaternion, for the shapes that follow that. All zero means none.</summary>
        public Float4 Orientation;
        /// <summary>Where it stopped drawing within the frame, or jumped from. W is the fraction of the frame.</summary>
        public Float4 Stopped;
        /// <summary>The same for where it started, or arrived.</summary>
        public Float4 Started;
        /// <summary>It multiplies the trail's colour.</summary>
        public Colour Tint;
        /// <summary>It multiplies the trail's width.</summary>
        public float WidthScale;
        public EmitterFlags Flags;
        /// <summary>A blade's tip, in the world.</summary>
        public Float3 Tip;
        /// <summary>The part of the frame's step that was a jump to set it right, as a server makes one.</summary>
        public Float3 Correction;
        /// <summary>This trail's own rate of time. At 0 it holds still.</summary>
        public float TimeScale;

        /// <summary>A blade, by its two ends in the world.</summary>
        public static Emitter Blade(Float3 from, Float3 tip) => new Emitter(from) { Tip = tip, Flags = EmitterFlags.Blade };

        public Emitter(Float3 position, Float3 velocity = default(Float3)) : this()
        {
            Position = position;
            Velocity = velocity;
            Tint = new Colour(255, 255, 255, 255);
            WidthScale = 1;
            TimeScale = 1;
        }
    }

    /// <summary>Names one trail of a pool. It goes stale once that has been released and has faded.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Trail
    {
        internal ulong Bits;
    }

    /// <summary>U grows from head to tail, and V runs from 0 to 1 across.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vertex
    {
        public Float3 Position;
        public float U, V;
        public Colour Colour;
    }

    /// <summary>A list of triangles in the pool's own memory. It lasts until the pool builds another.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct TrailMesh
    {
        public readonly Vertex* Vertices;
        readonly UIntPtr vertexCount;
        public readonly uint* Indices;
        readonly UIntPtr indexCount;
        readonly UIntPtr slotCount;

        public int VertexCount => (int)vertexCount;
        public int IndexCount => (int)indexCount;
        /// <summary>How many slots there are for <see cref="TrailPool.Part"/>.</summary>
        public int SlotCount => (int)slotCount;
    }

    /// <summary>One trail's indices and the box round it. It is all zero if the slot draws nothing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct MeshPart
    {
        public int FirstIndex, IndexCount;
        public Float3 Min, Max;
    }

    /// <summary>One frame's upload for trails that stay on the GPU. It lasts until the pool streams again.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct TrailStream
    {
        /// <summary>What has changed, at 20 bytes each.</summary>
        public readonly IntPtr Writes;
        readonly UIntPtr writeCount, textureWidth, textureHeight, instanceCount, verticesPerInstance;
        /// <summary>The corners of a box round all trails.</summary>
        public readonly Float3 Min, Max;

        public int WriteCount => (int)writeCount;
        /// <summary>The size of the GPU's texture. When it changes, the writes hold everything.</summary>
        public int TextureWidth => (int)textureWidth;
        public int TextureHeight => (int)textureHeight;
        public int InstanceCount => (int)instanceCount;
        public int VerticesPerInstance => (int)verticesPerInstance;
    }

    /// <summary>The library refused a call. The message says why.</summary>
    public sealed class TrailbenchException : Exception
    {
        internal TrailbenchException(string message) : base(message) { }
    }

    /// <summary>Trails that share an algorithm and its settings, and that come and go. Dispose of it.</summary>
    public sealed unsafe class TrailPool : IDisposable
    {
        const int StaleTrail = 4;
        IntPtr pool;

        /// <param name="algorithm">Such as "steady".</param>
        /// <param name="settings">KEY=VALUE, divided by semicolons or newlines.</param>
        public TrailPool(string algorithm, string settings = "")
        {
            Check(Native.trailbench_pool_new(Utf8(algorithm), Utf8(settings), out pool));
        }

        /// <summary>The shader that applies a stream's writes.</summary>
        public static string ScatterWgsl => Text(Native.trailbench_scatter_wgsl());

        /// <summary>The functions that draw a streamed trail.</summary>
        public static string TrailWgsl => Text(Native.trailbench_trail_wgsl());

        public void Dispose()
        {
            Native.trailbench_pool_free(pool);
            pool = IntPtr.Zero;
        }

        /// <summary>Changes these settings while the trails go on, and leaves the others as they were. It allocates.</summary>
        public void SetSettings(string settings) => Check(Native.trailbench_set_settings(pool, Utf8(settings)));

        /// <summary>Grows to so many slots.</summary>
        public void Reserve(int slots) => Check(Native.trailbench_reserve(pool, (UIntPtr)(uint)slots));

        /// <summary>Starts a trail where the emitter is.</summary>
        public Trail Spawn(Emitter emitter)
        {
            var trail = new Trail();
            Check(Native.trailbench_spawn(pool, &emitter, &trail.Bits));
            return trail;
        }

        /// <summary>Says where the emitter is at the end of this frame; false if the trail has been released.</summary>
        public bool SetEmitter(Trail trail, Emitter emitter) => IsLive(Native.trailbench_set_emitter(pool, trail.Bits, &emitter));

        /// <summary>Lets the trail fade out and free its slot; false if it has been released before.</summary>
        public bool Release(Trail trail) => IsLive(Native.trailbench_release(pool, trail.Bits));

        /// <summary>Takes the trail away at once; false if it is stale.</summary>
        public bool Remove(Trail trail) => IsLive(Native.trailbench_remove(pool, trail.Bits));

        /// <summary>Takes every trail away at once.</summary>
        public void Clear() => Check(Native.trailbench_clear(pool));

        /// <summary>Whether the trail draws nothing.</summary>
        public bool IsEmpty(Trail trail)
        {
            byte isEmpty;
            Check(Native.trailbench_is_empty(pool, trail.Bits, &isEmpty));
            return isEmpty != 0;
        }

        /// <summary>Moves every trail, because the game has moved its world. Call it before the emitters are set.</summary>
        public void ShiftWorld(Float3 offset) => Check(Native.trailbench_shift_world(pool, offset.X, offset.Y, offset.Z));

        /// <summary>Advances every trail by so many seconds.</summary>
        public void Update(float dt) => Check(Native.trailbench_update(pool, dt));

        /// <summary>Builds every trail's ribbon, as seen from the camera's position.</summary>
        public TrailMesh BuildMesh(Float3 camera)
        {
            TrailMesh mesh;
            Check(Native.trailbench_build_mesh(pool, camera.X, camera.Y, camera.Z, &mesh));
            return mesh;
        }

        /// <summary>The trail's slot; null if it is stale.</summary>
        public int? Slot(Trail trail)
        {
            UIntPtr slot;
            return IsLive(Native.trailbench_slot(pool, trail.Bits, &slot)) ? (int)slot : (int?)null;
        }

        /// <summary>A slot's part of the mesh that was last built.</summary>
        public MeshPart Part(int slot)
        {
            MeshPart part;
            Check(Native.trailbench_mesh_part(pool, (UIntPtr)(uint)slot, &part));
            return part;
        }

        /// <summary>What has changed since the last call, in place of a mesh; or everything.</summary>
        public TrailStream Stream(bool isWhole = false)
        {
            TrailStream stream;
            Check(Native.trailbench_stream(pool, isWhole ? (byte)1 : (byte)0, &stream));
            return stream;
        }

        static bool IsLive(int status)
        {
            if (status != StaleTrail) Check(status);
            return status != StaleTrail;
        }

        static void Check(int status)
        {
            if (status != 0) throw new TrailbenchException(Text(Native.trailbench_last_error()));
        }

        static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        // Every argument but text is blittable, so that a call is not marshalled.
        static class Native
        {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
            // There the library is linked into the game.
            const string Library = "__Internal";
#else
            const string Library = "trailbench";
#endif
            const CallingConvention C = CallingConvention.Cdecl;

            [DllImport(Library, CallingConvention = C)]
            internal static extern IntPtr trailbench_last_error();
            [DllImport(Library, CallingConvention = C)]
            internal static extern IntPtr trailbench_scatter_wgsl();
            [DllImport(Library, CallingConvention = C)]
            internal static extern IntPtr trailbench_trail_wgsl();
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_pool_new(byte[] algorithm, byte[] settings, out IntPtr pool);
            [DllImport(Library, CallingConvention = C)]
            internal static extern void trailbench_pool_free(IntPtr pool);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_set_settings(IntPtr pool, byte[] settings);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_reserve(IntPtr pool, UIntPtr slots);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_spawn(IntPtr pool, Emitter* emitter, ulong* trail);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_set_emitter(IntPtr pool, ulong trail, Emitter* emitter);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_release(IntPtr pool, ulong trail);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_remove(IntPtr pool, ulong trail);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_clear(IntPtr pool);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_is_empty(IntPtr pool, ulong trail, byte* isEmpty);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_shift_world(IntPtr pool, float x, float y, float z);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_update(IntPtr pool, float dt);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_build_mesh(IntPtr pool, float x, float y, float z, TrailMesh* mesh);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_slot(IntPtr pool, ulong trail, UIntPtr* slot);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_mesh_part(IntPtr pool, UIntPtr slot, MeshPart* part);
            [DllImport(Library, CallingConvention = C)]
            internal static extern int trailbench_stream(IntPtr pool, byte isWhole, TrailStream* stream);
        }
    }
}
