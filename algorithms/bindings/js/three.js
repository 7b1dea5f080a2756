// Trailbench's trails as one three.js object. MIT licence.

import {
  BufferAttribute, BufferGeometry, Color, DoubleSide, DynamicDrawUsage, InterleavedBuffer, InterleavedBufferAttribute,
  Matrix4, Mesh, MeshBasicMaterial, Quaternion, Vector3,
} from "three";

/** @typedef {import("./trailbench.js").Emitter & { position: Vector3, velocity: Vector3, orientation: Quaternion }} Follower */

/** three.js takes a vertex's colour as linear. */
const LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => 65535 * new Color(byte).b + 0.5);
const toLocal = new Matrix4();
const pose = new Matrix4();
const point = new Vector3();
const scale = new Vector3();

/** Draws all of a pool's trails in one call. They lie in this object's own space, and so move with its parent. */
export class Trails extends Mesh {
  /** @type {Map<import("three").Object3D, { trail: import("./trailbench.js").Trail, emitter: Follower }>} */
  #followed = new Map();
  #vertices = new InterleavedBuffer(new Float32Array(0), 6);
  #colours = new BufferAttribute(new Uint16Array(0), 4, true);
  #indices = new BufferAttribute(new Uint32Array(0), 1);

  /** @param {import("./trailbench.js").Pool} pool @param {import("three").Material} [material] */
  constructor(pool, material) {
    const blended = { vertexColors: true, transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true };
    super(new BufferGeometry(), material ?? new MeshBasicMaterial(blended));
    this.pool = pool;
    this.frustumCulled = false;
  }

  /**
   * Starts a trail behind an object. Set `tint`, `widthScale`, `emitting` or `teleported` on what it returns.
   * @param {import("three").Object3D} target @returns {Follower}
   */
  follow(target) {
    this.release(target);
    const emitter = { position: new Vector3(), velocity: new Vector3(), orientation: new Quaternion() };
    this.#findOwnSpace();
    locate(target, emitter.position, emitter.orientation);
    this.#followed.set(target, { trail: this.pool.spawn(emitter), emitter });
    return emitter;
  }

  /** Lets an object's trail fade out. @param {import("three").Object3D} target */
  release(target) {
    const followed = this.#followed.get(target);
    if (followed) this.pool.release(followed.trail);
    this.#followed.delete(target);
  }

  /** Call it once a frame, after everything has moved. @param {number} dt In seconds. @param {import("three").Object3D} camera */
  update(dt, camera) {
    this.#findOwnSpace();
    if (dt > 0) {
      this.#followed.forEach(({ trail, emitter }, target) => {
        locate(target, point, emitter.orientation);
        if (!emitter.teleported) emitter.velocity.subVectors(point, emitter.position).divideScalar(dt);
        emitter.position.copy(point);
        this.pool.setEmitter(trail, emitter);
        emitter.teleported = false;
      });
    }
    this.pool.update(dt);
    this.#upload(this.pool.buildMesh(camera.getWorldPosition(point).applyMatrix4(toLocal)));
  }

  /** Frees the pool and the geometry. */
  dispose() {
    this.pool.free();
    this.geometry.dispose();
  }

  #findOwnSpace() {
    this.updateWorldMatrix(true, false);
    toLocal.copy(this.matrixWorld).invert();
  }

  /** @param {import("./trailbench.js").Mesh} mesh */
  #upload({ vertices, bytes, indices }) {
    const count = vertices.length / 6;
    if (count > this.#vertices.count || indices.length > this.#indices.count) this.#grow(2 * count, 2 * indices.length);
    this.#vertices.array.set(vertices);
    this.#indices.array.set(indices);
    const colours = this.#colours.array;
    for (let from = 20, to = 0; from < bytes.length; from += 24, to += 4) {
      colours[to] = LINEAR[bytes[from]];
      colours[to + 1] = LINEAR[bytes[from + 1]];
      colours[to + 2] = LINEAR[bytes[from + 2]];
      colours[to + 3] = 257 * bytes[from + 3];
    }
    markChanged(this.#vertices, vertices.length);
    markChanged(this.#colours, 4 * count);
    markChanged(this.#indices, indices.length);
    this.geometry.setDrawRange(0, indices.length);
  }

  /** A buffer on the GPU cannot be resized. @param {number} vertices @param {number} indices */
  #grow(vertices, indices) {
    this.geometry.dispose();
    this.#vertices = new InterleavedBuffer(new Float32Array(6 * vertices), 6).setUsage(DynamicDrawUsage);
    this.#colours = new BufferAttribute(new Uint16Array(4 * vertices), 4, true).setUsage(DynamicDrawUsage);
    this.#indices = new BufferAttribute(new Uint32Array(indices), 1).setUsage(DynamicDrawUsage);
    this.geometry = new BufferGeometry()
      .setAttribute("position", new InterleavedBufferAttribute(this.#vertices, 3, 0))
      .setAttribute("uv", new InterleavedBufferAttribute(this.#vertices, 2, 3))
      .setAttribute("color", this.#colours)
      .setIndex(this.#indices);
  }
}

/** @param {import("three").Object3D} target @param {Vector3} position @param {Quaternion} orientation */
function locate(target, position, orientation) {
  target.updateWorldMatrix(true, false);
  pose.multiplyMatrices(toLocal, target.matrixWorld).decompose(position, orientation, scale);
}

/** @param {BufferAttribute | InterleavedBuffer} buffer @param {number} length */
function markChanged(buffer, length) {
  buffer.clearUpdateRanges();
  buffer.addUpdateRange(0, length);
  buffer.needsUpdate = length > 0;
}
