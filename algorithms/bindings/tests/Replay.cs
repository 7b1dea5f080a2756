// `Replay.exe record|time ALGORITHM SETTINGS <FRAMES`: as replay.c. `Replay.exe calls` tries the rest of the wrapper.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using Trailbench;

static unsafe class Replay
{
    const int Trails = 1000, Rounds = 20, FramesInARound = 30;

    struct Frame
    {
        public double Time;
        public float Dt;
        public Float3 Camera;
        public Emitter Emitter;
    }

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        if (arguments[0] == "calls")
        {
            TryCalls();
            return;
        }
        string[] lines = Console.In.ReadToEnd().Trim().Split('\n');
        Frame[] frames = lines.Skip(1).Select(Parse).ToArray();
        using (var pool = new TrailPool(arguments[1], arguments[2]))
        {
            Console.WriteLine(arguments[0] == "time" ? Time(pool, frames) : string.Join("\n", Record(pool, frames).Prepend(lines[0])));
        }
    }

    static Frame Parse(string line)
    {
        double[] exact = line.Split(' ').Select(double.Parse).ToArray();
        float[] n = exact.Select(number => (float)number).ToArray();
        Func<int, Float3> three = at => new Float3(n[at], n[at + 1], n[at + 2]);
        Func<int, Float4> four = at => new Float4(n[at], n[at + 1], n[at + 2], n[at + 3]);
        var emitter = new Emitter(three(5), three(8)) { Orientation = four(11), Stopped = four(15), Started = four(19), Flags = (EmitterFlags)n[23] };
        return new Frame { Time = exact[0], Dt = n[1], Camera = three(2), Emitter = emitter };
    }

    static List<string> Record(TrailPool pool, Frame[] frames)
    {
        var lines = new List<string>();
        Trail trail = pool.Spawn(frames[0].Emitter);
        Func<Float3, string> point = at => $"[{at.X:G9},{at.Y:G9},{at.Z:G9}]";
        Func<int, Func<int, string>, string> list = (count, item) => $"[{string.Join(",", Enumerable.Range(0, count).Select(item))}]";
        foreach (Frame frame in frames)
        {
            pool.SetEmitter(trail, frame.Emitter);
            pool.Update(frame.Dt);
            TrailMesh mesh = pool.BuildMesh(frame.Camera);
            string positions = list(mesh.VertexCount, index => point(mesh.Vertices[index].Position));
            string uvs = list(mesh.VertexCount, index => $"[{mesh.Vertices[index].U:G9},{mesh.Vertices[index].V:G9}]");
            string indices = list(mesh.IndexCount, index => mesh.Indices[index].ToString());
            lines.Add($"{{\"time\":{frame.Time:G17},\"emitter\":{point(frame.Emitter.Position)},\"positions\":{positions},\"uvs\":{uvs},\"indices\":{indices}}}");
        }
        return lines;
    }

    static string Time(TrailPool pool, Frame[] frames)
    {
        frames[0].Emitter.Flags |= EmitterFlags.Teleported;
        Trail[] trails = Enumerable.Range(0, Trails).Select(trail => pool.Spawn(frames[trail % frames.Length].Emitter)).ToArray();
        double fastest = double.PositiveInfinity;
        for (int round = 0; round < Rounds; round++)
        {
            long start = Stopwatch.GetTimestamp();
            for (int frame = round * FramesInARound; frame < (round + 1) * FramesInARound; frame++)
            {
                for (int trail = 0; trail < Trails; trail++) pool.SetEmitter(trails[trail], frames[(frame + trail + 1) % frames.Length].Emitter);
                pool.Update(1f / 60f);
                pool.BuildMesh(frames[frames.Length - 1].Camera);
            }
            if (round >= Rounds / 4) fastest = Math.Min(fastest, (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency);
        }
        return (fastest / (Trails * FramesInARound)).ToString("F1");
    }

    static void Require(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException(what);
    }

    static void Refuses(Action call, string words)
    {
        try
        {
            call();
        }
        catch (TrailbenchException refusal) when (refusal.Message.Contains(words))
        {
            return;
        }
        Require(false, words);
    }

    /// <summary>A shot that takes three steps of 1 along X, and fades.</summary>
    static void Shoot(TrailPool pool)
    {
        var emitter = new Emitter(new Float3(0, 0, 0), new Float3(10, 0, 0)) { Tint = new Colour(1, 2, 3, 4), WidthScale = 2 };
        Trail trail = pool.Spawn(emitter);
        for (emitter.Position.X = 1; emitter.Position.X <= 3; emitter.Position.X++)
        {
            Require(pool.SetEmitter(trail, emitter), "it is held");
            pool.Update(0.1f);
        }
        pool.ShiftWorld(new Float3(0, 10, 0));
        pool.Update(0);
        TrailMesh mesh = pool.BuildMesh(new Float3(0, 0, 9));
        MeshPart part = pool.Part(pool.Slot(trail).Value);
        Require(mesh.VertexCount == 8 && mesh.Vertices[7].Colour.B == 3 && mesh.SlotCount == 2, "the mesh");
        Require(part.IndexCount == 18 && part.Max.X == 3 && Math.Abs(part.Min.Y - 9.5) < 1e-5, "its part");
        TrailStream stream = pool.Stream(isWhole: true);
        Require(stream.WriteCount == 27 && stream.InstanceCount == 2 && pool.Stream().WriteCount == 1, "the stream");
        Require(pool.Release(trail) && !pool.IsEmpty(trail), "it fades");
        pool.Update(2);
        Require(pool.IsEmpty(trail) && !pool.SetEmitter(trail, emitter) && pool.Slot(trail) == null, "it is stale");
    }

    sealed class Anchor : IAnchor
    {
        public bool Exists { get; set; } = true;
        public bool IsActive { get; set; } = true;
        public Float3 Position { get; set; }
        public Float4 Orientation => default(Float4);
    }

    /// <summary>What the Unity component does with an object that moves along X.</summary>
    static void TryFollowers()
    {
        var followers = new Followers();
        var bullet = new Anchor();
        Follower follower = followers.Follow(bullet);
        followers.Configure("history", "width=1; facing=plane; lifetime=1");
        Action<float, float, int, string> step = (x, dt, area, what) =>
        {
            bullet.Position = new Float3(x, 0, 0);
            followers.Update(dt);
            TrailMesh mesh = followers.Pool.BuildMesh(new Float3(0, 0, 9));
            float drawn = 0;
            for (int first = 0; first < mesh.IndexCount; first += 3)
            {
                Float3 a = mesh.Vertices[mesh.Indices[first]].Position, b = mesh.Vertices[mesh.Indices[first + 1]].Position, c = mesh.Vertices[mesh.Indices[first + 2]].Position;
                drawn += Math.Abs((b.X - a.X) * (c.Y - a.Y) - (b.Y - a.Y) * (c.X - a.X)) / 2;
            }
            Require(Math.Abs(drawn - area) < 1e-3, $"{what}: {drawn}");
        };
        step(0, 0.1f, 0, "it may be followed before there is a pool");
        step(1, 0.1f, 1, "it follows");
        follower.Teleport();
        step(50, 0.1f, 1, "a jump is not drawn");
        step(51, 0.1f, 2, "it draws on");
        follower.Clear();
        step(52, 0.1f, 0, "it is cleared");
        step(53, 0.1f, 1, "it draws again");
        bullet.IsActive = false;
        step(60, 0.1f, 1, "an inactive object draws nothing");
        bullet.IsActive = true;
        step(70, 0.1f, 1, "one that is used again starts afresh");
        Refuses(() => followers.Configure("history", "width=-1"), "`width` must be");
        followers.Configure("history", "width=2; facing=plane; lifetime=1");
        step(71, 0.1f, 0, "new settings start afresh");
        step(72, 0.1f, 2, "it draws with them");
        bullet.Exists = false;
        step(80, 0.1f, 2, "its trail outlasts it");
        step(90, 2, 0, "and then fades");
        followers.Dispose();
    }

    static void TryCalls()
    {
        TryFollowers();
        Refuses(() => new TrailPool("stédy"), "`stédy`; did you mean `steady`");
        var pool = new TrailPool("history");
        pool.SetSettings("width=0.5; facing=plane");
        pool.Reserve(2);
        Refuses(() => pool.Part(-1), "no slot");
        Require(TrailPool.TrailWgsl.Contains("fn trail_vertex") && TrailPool.ScatterWgsl.Contains("fn scatter"), "the shaders");
        Shoot(pool);
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        for (int shot = 0; shot < 1000; shot++) Shoot(pool);
        Require(GC.GetAllocatedBytesForCurrentThread() == allocated, "a frame makes no garbage");
        GC.KeepAlive(new byte[100]);
        Require(GC.GetAllocatedBytesForCurrentThread() > allocated, "garbage is counted");
        pool.Dispose();
        pool.Dispose();
        Refuses(() => pool.Update(1), "`pool` is null");
    }
}
