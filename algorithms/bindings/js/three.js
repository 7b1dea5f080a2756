// Trailbench's trails as one three.js object. MIT licence.

import { Box3, DoubleSide, Matrix4, Mesh, MeshBasicMaterial, Quaternion, Sphere, Vector3 } from "three";
import { Meshed } from "./three-meshed.js";
import { Streamed } from "./three-streamed.js";

/** @typedef {import("three").Object3D} Object3D */
/** @typedef {import("./trailbench.js").Emitter & { position: Vector3, velocity: Vector3, orientation: Quaternion, tip?: Vector3 }} Follower */
/** @typedef {{ trail: import("./trailbench.js").Trail, emitter: Follower, tip?: Object3D, isInScene: boolean }} Followed */

const IDENTITY = new Matrix4();
const toLocal = new Matrix4();
const pose = new Matrix4();
const point = new Vector3();
const scale = new Vector3();

/** Draws all of a pool's trails in one call. They lie in this object's own space, and so move with its parent. */
export class Trails extends Mesh {
  /** @type {Map<Object3D, Followed>} */
  #followed = new Map();
  #meshed;
  #streamed;
  #isInWorld = true;

  /**
   * Set `map`, `color`, `opacity` or `blending` on the material that it comes with. One of your own gets a mesh that the CPU builds.
   * @param {import("./trailbench.js").Pool} pool @param {import("three").Material} [material]
   */
  constructor(pool, material) {
    const own = new MeshBasicMaterial({ transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true });
    super(undefined, material ?? own);
    this.pool = pool;
    this.boundingBox = new Box3();
    this.boundingSphere = new Sphere();
    this.#streamed = new Streamed(pool, own, this.boundingBox);
    this.#meshed = new Meshed(pool, this.boundingBox);
  }

  /** Whether the shaders build the trails. They do unless the material, the style, a shadow or the renderer does not allow it. */
  get isStreamed() {
    return this.geometry === this.#streamed.geometry;
  }

  /**
   * Starts a trail behind an object, or a blade from it to `tip`. It fades out when either leaves the scene.
   * Set `emitting`, `teleported`, `tint`, `widthScale` or `timeScale` on what it returns.
   * @param {Object3D} target @param {Object3D} [tip] @returns {Follower}
   */
  follow(target, tip) {
    this.release(target);
    const emitter = {
      position: new Vector3(), velocity: new Vector3(), orientation: new Quaternion(), tip: tip && new Vector3(),
      emitting: true, teleported: false, tint: 0xffffffff, widthScale: 1, timeScale: 1,
    };
    this.#findOwnSpace();
    this.#locate(target, tip, emitter);
    this.#followed.set(target, { trail: this.pool.spawn(emitter), emitter, tip, isInScene: isInScene(target, tip) });
    return emitter;
  }

  /** Lets an object's trail fade out. @param {Object3D} target */
  release(target) {
    const followed = this.#followed.get(target);
    if (followed) this.pool.release(followed.trail);
    this.#followed.delete(target);
  }

  /** Takes away what an object has drawn. It draws on from where it is now. @param {Object3D} target */
  wipe(target) {
    const followed = this.#followed.get(target);
    if (!followed) return;
    this.#findOwnSpace();
    this.#locate(target, followed.tip, followed.emitter);
    this.pool.remove(followed.trail);
    followed.trail = this.pool.spawn(followed.emitter);
  }

  /** Call it once a frame, after everything has moved. @param {number} dt In seconds. @param {Object3D} camera The one that renders first. */
  update(dt, camera) {
    this.#findOwnSpace();
    if (dt > 0) this.#followed.forEach((followed, target) => this.#move(target, followed, dt));
    this.pool.update(dt);
    const streamed = this.#streamed;
    if (streamed.use(this.material === streamed.material && !this.castShadow && this.pool.canStream())) {
      this.geometry = streamed.update();
    } else {
      camera.updateWorldMatrix(true, false);
      this.geometry = this.#meshed.update(camera, this.matrixWorld);
    }
    this.boundingBox.getBoundingSphere(this.boundingSphere);
  }

  /** @param {import("three").WebGLRenderer} renderer @param {import("three").Scene} _ @param {import("three").Camera} camera */
  onBeforeRender(renderer, _, camera) {
    (this.isStreamed ? this.#streamed : this.#meshed).prepare(renderer, camera, this.matrixWorld);
  }

  /** Frees the pool and what is on the GPU. */
  dispose() {
    this.pool.free();
    this.#meshed.dispose();
    this.#streamed.dispose();
  }

  #findOwnSpace() {
    this.updateWorldMatrix(true, false);
    toLocal.copy(this.matrixWorld).invert();
    this.#isInWorld = this.matrixWorld.equals(IDENTITY);
  }

  /** @param {Object3D} target @param {Followed} followed @param {number} dt */
  #move(target, followed, dt) {
    const { trail, emitter, tip, isInScene: was } = followed;
    followed.isInScene = isInScene(target, tip);
    if (was && !followed.isInScene) return this.release(target);
    point.copy(emitter.position);
    this.#locate(target, tip, emitter);
    if (!emitter.teleported) emitter.velocity.subVectors(emitter.position, point).divideScalar(dt);
    this.pool.setEmitter(trail, emitter);
    emitter.teleported = false;
  }

  /** @param {Object3D} target @param {Object3D | undefined} tip @param {Follower} emitter */
  #locate(target, tip, emitter) {
    if (tip) emitter.tip?.setFromMatrixPosition(this.#poseOf(tip));
    this.#poseOf(target).decompose(emitter.position, emitter.orientation, scale);
  }

  /** @param {Object3D} target */
  #poseOf(target) {
    target.updateWorldMatrix(true, false);
    return this.#isInWorld ? target.matrixWorld : pose.multiplyMatrices(toLocal, target.matrixWorld);
  }
}

/** @param {Object3D} object @param {Object3D} [other] @returns {boolean} */
function isInScene(object, other) {
  return (object.parent ? isInScene(object.parent) : "isScene" in object) && (!other || isInScene(other));
}
