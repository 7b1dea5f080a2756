// The geometry of trails that the CPU builds. MIT licence.

import {
  BufferAttribute, BufferGeometry, Color, DynamicDrawUsage, InterleavedBuffer, InterleavedBufferAttribute, Matrix4, Mesh, MeshBasicMaterial, Vector3, WebGLRenderTarget,
} from "three";
import { markChanged, renderAside } from "./three-uploads.js";

/** three.js takes a vertex's colour as linear. */
const LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => 65535 * new Color(byte).b + 0.5);
/** From so far away, a ribbon faces an orthographic camera as it should. */
const FAR = 1e8;
const point = new Vector3();
const toLocal = new Matrix4();

export class Meshed {
  geometry = new BufferGeometry();
  #pool;
  #box;
  /** The place that the mesh faces. */
  #eye = new Vector3();
  /** Rendering it uploads the geometry, and draws nothing. */
  #carrier = Object.assign(new Mesh(this.geometry, new MeshBasicMaterial({ visible: false })), { frustumCulled: false });
  #nowhere = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  #vertices = new InterleavedBuffer(new Float32Array(0), 6);
  #colours = new BufferAttribute(new Uint16Array(0), 4, true);
  #indices = new BufferAttribute(new Uint32Array(0), 1);

  /** @param {import("./trailbench.js").Pool} pool @param {import("three").Box3} box It is kept round the mesh. */
  constructor(pool, box) {
    this.#pool = pool;
    this.#box = box;
  }

  /** @param {import("three").Object3D} camera @param {Matrix4} matrixWorld */
  update(camera, matrixWorld) {
    const { vertices, bytes, indices } = this.#pool.buildMesh(this.#eye.copy(eyeOf(camera, matrixWorld)));
    const count = vertices.length / 6;
    if (count > this.#vertices.count || indices.length > this.#indices.count) this.#grow(2 * count, 2 * indices.length);
    this.#vertices.array.set(vertices);
    this.#indices.array.set(indices);
    const colours = this.#colours.array;
    const box = this.#box.makeEmpty();
    for (let vertex = 0, from = 20, to = 0; vertex < count; vertex++, from += 24, to += 4) {
      colours[to] = LINEAR[bytes[from]];
      colours[to + 1] = LINEAR[bytes[from + 1]];
      colours[to + 2] = LINEAR[bytes[from + 2]];
      colours[to + 3] = 257 * bytes[from + 3];
      box.expandByPoint(point.fromArray(vertices, 6 * vertex));
    }
    markChanged(this.#vertices, vertices.length);
    markChanged(this.#colours, 4 * count);
    markChanged(this.#indices, indices.length);
    this.geometry.setDrawRange(0, indices.length);
    return this.geometry;
  }

  /** Builds the mesh again if it faces another camera. @param {import("three").WebGLRenderer} renderer @param {import("three").Camera} camera @param {Matrix4} matrixWorld */
  prepare(renderer, camera, matrixWorld) {
    if (this.#eye.equals(eyeOf(camera, matrixWorld))) return;
    this.update(camera, matrixWorld);
    // That renderer has done its uploads by now.
    if ("isWebGLRenderer" in renderer) renderAside(renderer, camera, this.#carrier, this.#nowhere);
  }

  dispose() {
    [this.geometry, this.#nowhere].forEach((own) => own.dispose());
  }

  /** A buffer on the GPU cannot be resized. @param {number} vertices @param {number} indices */
  #grow(vertices, indices) {
    this.geometry.dispose();
    this.#vertices = new InterleavedBuffer(new Float32Array(6 * vertices), 6).setUsage(DynamicDrawUsage);
    this.#colours = new BufferAttribute(new Uint16Array(4 * vertices), 4, true).setUsage(DynamicDrawUsage);
    this.#indices = new BufferAttribute(new Uint32Array(indices), 1).setUsage(DynamicDrawUsage);
    this.geometry
      .setAttribute("position", new InterleavedBufferAttribute(this.#vertices, 3, 0))
      .setAttribute("uv", new InterleavedBufferAttribute(this.#vertices, 2, 3))
      .setAttribute("color", this.#colours)
      .setIndex(this.#indices);
  }
}

/** @param {import("three").Object3D} camera @param {Matrix4} matrixWorld */
function eyeOf(camera, matrixWorld) {
  if ("isOrthographicCamera" in camera) point.setFromMatrixColumn(camera.matrixWorld, 2).setLength(FAR);
  else point.setFromMatrixPosition(camera.matrixWorld);
  return point.applyMatrix4(toLocal.copy(matrixWorld).invert());
}
