// The geometry of trails that the CPU builds. MIT licence.

import { BufferAttribute, BufferGeometry, Color, DynamicDrawUsage, InterleavedBuffer, InterleavedBufferAttribute, Vector3 } from "three";

/** three.js takes a vertex's colour as linear. */
const LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => 65535 * new Color(byte).b + 0.5);
const point = new Vector3();

export class Meshed {
  geometry = new BufferGeometry();
  #vertices = new InterleavedBuffer(new Float32Array(0), 6);
  #colours = new BufferAttribute(new Uint16Array(0), 4, true);
  #indices = new BufferAttribute(new Uint32Array(0), 1);

  /** @param {import("./trailbench.js").Mesh} mesh @param {import("three").Box3} box It is put round the mesh. */
  update({ vertices, bytes, indices }, box) {
    const count = vertices.length / 6;
    if (count > this.#vertices.count || indices.length > this.#indices.count) this.#grow(2 * count, 2 * indices.length);
    this.#vertices.array.set(vertices);
    this.#indices.array.set(indices);
    const colours = this.#colours.array;
    box.makeEmpty();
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

/** @param {BufferAttribute | InterleavedBuffer} buffer @param {number} length */
export function markChanged(buffer, length) {
  buffer.clearUpdateRanges();
  buffer.addUpdateRange(0, length);
  buffer.needsUpdate = length > 0;
}
