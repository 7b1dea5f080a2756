// Trails that follow an engine's objects by themselves. It names no engine, so that it can be tested without one. MIT licence.

using System;
using System.Collections.Generic;

namespace Trailbench
{
    /// <summary>An engine's object.</summary>
    public interface IAnchor
    {
        /// <summary>False once it has been destroyed.</summary>
        bool Exists { get; }
        bool IsActive { get; }
        Float3 Position { get; }
        Float4 Orientation { get; }
    }

    /// <summary>One object's trail. It fades out while that is inactive, and starts afresh when it is active again.</summary>
    public sealed class Follower
    {
        public bool Emitting = true;
        public Colour Tint = new Colour(255, 255, 255, 255);
        public float WidthScale = 1;
        /// <summary>Its own rate of time. At 0 it holds still.</summary>
        public float TimeScale = 1;

        internal IAnchor Target, Tip;
        Trail trail;
        Float3 last;
        bool hasJumped, isCleared, isReleased;

        /// <summary>This frame's move is a jump, and is not drawn.</summary>
        public void Teleport() => hasJumped = true;

        /// <summary>Takes away what it has drawn.</summary>
        public void Clear() => isCleared = true;

        /// <summary>Lets it fade out for good.</summary>
        public void Release() => isReleased = true;

        internal void Forget() => trail = default(Trail);

        // False once it is done with.
        internal bool Move(TrailPool pool, float dt)
        {
            if (isCleared) pool.Remove(trail);
            isCleared = false;
            bool lasts = !isReleased && Target.Exists && (Tip == null || Tip.Exists);
            if (!lasts || !Target.IsActive)
            {
                pool.Release(trail);
                return lasts;
            }
            Float3 now = Target.Position;
            Emitter emitter = Tip == null ? new Emitter(now) : Emitter.Blade(now, Tip.Position);
            emitter.Orientation = Target.Orientation;
            emitter.Tint = Tint;
            emitter.WidthScale = WidthScale;
            emitter.TimeScale = TimeScale;
            if (!Emitting) emitter.Flags |= EmitterFlags.NotEmitting;
            Emitter moving = emitter;
            if (hasJumped) moving.Flags |= EmitterFlags.Teleported;
            else if (dt > 0) moving.Velocity = new Float3((now.X - last.X) / dt, (now.Y - last.Y) / dt, (now.Z - last.Z) / dt);
            if (!pool.SetEmitter(trail, moving)) trail = pool.Spawn(emitter);
            last = now;
            // In a pause the jump waits, as the motion does.
            hasJumped &= dt * TimeScale == 0;
            return true;
        }
    }

    /// <summary>A pool, and the objects that its trails follow. Dispose of it.</summary>
    public sealed class Followers : IDisposable
    {
        readonly List<Follower> followers = new List<Follower>();
        string algorithm, settings;

        /// <summary>Null until it is configured.</summary>
        public TrailPool Pool { get; private set; }

        /// <summary>If either text has changed, every trail starts afresh. A bad one throws once, and the old pool stays.</summary>
        public void Configure(string algorithm, string settings)
        {
            if (algorithm == this.algorithm && settings == this.settings) return;
            this.algorithm = algorithm;
            this.settings = settings;
            var made = new TrailPool(algorithm, settings);
            Pool?.Dispose();
            Pool = made;
            followers.ForEach(follower => follower.Forget());
        }

        /// <summary>Starts a trail behind the target, or a blade from it to the tip.</summary>
        public Follower Follow(IAnchor target, IAnchor tip = null)
        {
            var follower = new Follower { Target = target, Tip = tip };
            followers.Add(follower);
            if (Pool != null) follower.Move(Pool, 0);
            return follower;
        }

        /// <summary>Call it once a frame, after everything has moved.</summary>
        public void Update(float dt)
        {
            if (Pool == null) return;
            for (int index = followers.Count - 1; index >= 0; index--)
            {
                if (!followers[index].Move(Pool, dt)) followers.RemoveAt(index);
            }
            Pool.Update(dt);
        }

        /// <summary>Frees the pool. The objects are followed again once it is next configured.</summary>
        public void Dispose()
        {
            Pool?.Dispose();
            Pool = null;
            algorithm = settings = null;
        }
    }
}
