// Trailbench's trails for JavaScript, over libtrailbench as wasm. MIT licence.

/** @typedef {{ x: number, y: number, z: number }} Vector */
/** @typedef {Vector & { fraction: number }} Waypoint A place, and the fraction of the frame at which the emitter was there. */
/** @typedef {Record<string, string | number | (string | number)[]>} Settings By key, such as `{ width: 0.5, joins: "round" }`. */
/** @typedef {bigint} Trail Names one trail of a pool. It goes stale once that has been released and has faded. */

/**
 * The thing that draws a trail, as it is at the end of a frame. The vectors of three.js and Babylon.js fit.
 * @typedef {object} Emitter
 * @property {Vector} position
 * @property {Vector} [tip] A blade's tip, whose base is `position`.
 * @property {Vector} [velocity] Only `hermite.advance=velocity` needs it.
 * @property {Vector} [correction] The part of the frame's step that was a jump to set it right, as a server makes one.
 * @property {Vector & { w: number }} [orientation] A quaternion, for the shapes that follow that.
 * @property {boolean} [emitting] False if it drew nothing during the frame.
 * @property {boolean} [teleported] It jumped: the trail breaks, and the old piece fades where it is.
 * @property {Waypoint} [stopped] Where it stopped drawing within the frame, or jumped from.
 * @property {Waypoint} [started] Where it started, or arrived.
 * @property {number} [tint] As `0xRRGGBBAA`. It multiplies the trail's colour.
 * @property {number} [widthScale] It multiplies the trail's width.
 * @property {number} [timeScale] This trail's own rate of time. At 0 it holds still.
 */

/**
 * A list of triangles. Its arrays are views of wasm memory, and last until any pool is next called.
 * @typedef {object} Mesh
 * @property {Float32Array} vertices Six words each: x, y, z, u, v, and the four bytes of the colour.
 * @property {Uint8Array} bytes The same memory. Vertex `i` has its sRGB and alpha from `24 * i + 20` on.
 * @property {Uint32Array} indices
 */

/**
 * One frame's upload for trails that stay on the GPU. Its arrays last as a mesh's do.
 * @typedef {object} Stream
 * @property {Uint32Array} writes What has changed, at five words each, for `scatterWgsl`.
 * @property {number} textureWidth When the texture's size changes, the writes hold everything.
 * @property {number} textureHeight
 * @property {number} instanceCount
 * @property {number} verticesPerInstance
 * @property {Float32Array} bounds The lowest and the highest corner of a box round all trails.
 */

const STALE_TRAIL = 4;
/** The arguments' memory has an emitter, and then what a call gives back. */
const RESULT_AT = 112;
const ARGUMENT_BYTES = 160;
const NONE = { x: 0, y: 0, z: 0, w: 0 };

/** The module's functions, and its memory. */
class Library {
  #view;

  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    /** @type {Record<string, (...values: (number | bigint)[]) => number>} */
    this.call = /** @type {any} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.emitterAt = this.call.trailbench_alloc(ARGUMENT_BYTES / 8) >>> 0;
    this.resultAt = this.emitterAt + RESULT_AT;
    this.#view = new Uint8Array(0);
    this.data = new DataView(this.memory.buffer);
  }

  /** A view loses its length when the memory grows. */
  refreshed() {
    if (this.#view.length === 0) {
      this.#view = new Uint8Array(this.memory.buffer);
      this.data = new DataView(this.memory.buffer);
    }
    return this.data;
  }

  /** @param {number} index */
  result(index) {
    return this.refreshed().getUint32(this.resultAt + 4 * index, true);
  }

  /** False for a stale trail. @param {number} status */
  check(status) {
    if (status !== 0 && status !== STALE_TRAIL) throw new Error(this.text(this.call.trailbench_last_error()));
    return status === 0;
  }

  /** @param {number} address */
  text(address) {
    const bytes = new Uint8Array(this.memory.buffer, address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @template T @param {string} text @param {(address: number) => T} use */
  withText(text, use) {
    const bytes = new TextEncoder().encode(text);
    const words = (bytes.length >> 3) + 1;
    const address = this.call.trailbench_alloc(words) >>> 0;
    new Uint8Array(this.memory.buffer, address).set(bytes);
    try {
      return use(address);
    } finally {
      this.call.trailbench_dealloc(address, words);
    }
  }

  /** Writes it as `TrailbenchEmitter`, and returns its address. @param {Emitter} emitter */
  emitter({ position, tip, velocity = NONE, correction = NONE, orientation = NONE, emitting, teleported, stopped, started, tint, widthScale, timeScale }) {
    const data = this.refreshed();
    const at = this.emitterAt;
    // Each vector's fourth number is overwritten by the next one.
    write(data, at, position, 0);
    write(data, at + 12, velocity, 0);
    write(data, at + 24, orientation, orientation.w);
    if (stopped) write(data, at + 40, stopped, stopped.fraction);
    if (started) write(data, at + 56, started, started.fraction);
    data.setUint32(at + 72, tint ?? 0xffffffff, false);
    data.setFloat32(at + 76, widthScale ?? 1, true);
    data.setUint32(at + 80, (emitting === false ? 1 : 0) | (teleported ? 2 : 0) | (stopped ? 4 : 0) | (started ? 8 : 0) | (tip ? 16 : 0), true);
    if (tip) write(data, at + 84, tip, 0);
    write(data, at + 96, correction, timeScale ?? 1);
    return at;
  }
}

/** @param {DataView} data @param {number} at @param {Vector} vector @param {number} fourth */
function write(data, at, { x, y, z }, fourth) {
  data.setFloat32(at, x, true);
  data.setFloat32(at + 4, y, true);
  data.setFloat32(at + 8, z, true);
  data.setFloat32(at + 12, fourth, true);
}

/** @param {Settings} settings */
function asText(settings) {
  return Object.entries(settings).map(([key, value]) => `${key}=${value}`).join("\n");
}

/** Trails that share an algorithm and its settings, and that come and go. Free it when it is done with. */
export class Pool {
  #library;
  #pool;

  /** Use `pool` of what `load` gives. @param {Library} library @param {string} algorithm @param {Settings} settings */
  constructor(library, algorithm, settings) {
    const { call, resultAt } = library;
    library.withText(algorithm, (name) =>
      library.withText(asText(settings), (text) => library.check(call.trailbench_pool_new(name, text, resultAt))),
    );
    this.#library = library;
    this.#pool = library.result(0);
  }

  free() {
    this.#library.call.trailbench_pool_free(this.#pool);
    this.#pool = 0;
  }

  /** Changes these settings while the trails go on, and leaves the others as they were. @param {Settings} settings */
  setSettings(settings) {
    const library = this.#library;
    library.withText(asText(settings), (text) => library.check(library.call.trailbench_set_settings(this.#pool, text)));
  }

  /** Starts a trail where the emitter is. @param {Emitter} emitter @returns {Trail} */
  spawn(emitter) {
    const library = this.#library;
    library.check(library.call.trailbench_spawn(this.#pool, library.emitter(emitter), library.resultAt));
    return library.refreshed().getBigUint64(library.resultAt, true);
  }

  /**
   * Says where the emitter is at the end of this frame; false if the trail has been released.
   * @param {Trail} trail @param {Emitter} emitter
   */
  setEmitter(trail, emitter) {
    const library = this.#library;
    return library.check(library.call.trailbench_set_emitter(this.#pool, trail, library.emitter(emitter)));
  }

  /** Lets the trail fade out and free its slot; false if it has been released before. @param {Trail} trail */
  release(trail) {
    return this.#library.check(this.#library.call.trailbench_release(this.#pool, trail));
  }

  /** Takes the trail away at once; false if it is stale. @param {Trail} trail */
  remove(trail) {
    return this.#library.check(this.#library.call.trailbench_remove(this.#pool, trail));
  }

  /** Takes every trail away at once. */
  clear() {
    this.#library.check(this.#library.call.trailbench_clear(this.#pool));
  }

  /** Whether the trail draws nothing. @param {Trail} trail */
  isEmpty(trail) {
    const library = this.#library;
    library.check(library.call.trailbench_is_empty(this.#pool, trail, library.resultAt));
    return (library.result(0) & 1) === 1;
  }

  /** Moves every trail, because the game has moved its world. Call it before the emitters are set. @param {Vector} offset */
  shiftWorld({ x, y, z }) {
    this.#library.check(this.#library.call.trailbench_shift_world(this.#pool, x, y, z));
  }

  /** Advances every trail by so many seconds. @param {number} dt */
  update(dt) {
    this.#library.check(this.#library.call.trailbench_update(this.#pool, dt));
  }

  /** Builds every trail's ribbon, as seen from the camera's position. @param {Vector} camera @returns {Mesh} */
  buildMesh({ x, y, z }) {
    const library = this.#library;
    library.check(library.call.trailbench_build_mesh(this.#pool, x, y, z, library.resultAt));
    const { buffer } = library.memory;
    return {
      vertices: new Float32Array(buffer, library.result(0), 6 * library.result(1)),
      bytes: new Uint8Array(buffer, library.result(0), 24 * library.result(1)),
      indices: new Uint32Array(buffer, library.result(2), library.result(3)),
    };
  }

  /**
   * The trail's indices in the mesh that was last built, and the box round it; undefined if it is stale.
   * @param {Trail} trail
   */
  part(trail) {
    const library = this.#library;
    const { call, resultAt } = library;
    if (!library.check(call.trailbench_slot(this.#pool, trail, resultAt))) return undefined;
    library.check(call.trailbench_mesh_part(this.#pool, library.result(0), resultAt));
    const box = Array.from(new Float32Array(library.memory.buffer, resultAt + 8, 6));
    return { firstIndex: library.result(0), indexCount: library.result(1), min: box.slice(0, 3), max: box.slice(3) };
  }

  /** What has changed since the last call, in place of a mesh; or everything. @returns {Stream} */
  stream(isWhole = false) {
    const library = this.#library;
    library.check(library.call.trailbench_stream(this.#pool, Number(isWhole), library.resultAt));
    const { buffer } = library.memory;
    return {
      writes: new Uint32Array(buffer, library.result(0), 5 * library.result(1)),
      textureWidth: library.result(2),
      textureHeight: library.result(3),
      instanceCount: library.result(4),
      verticesPerInstance: library.result(5),
      bounds: new Float32Array(buffer, library.resultAt + 24, 6),
    };
  }

  /** Whether the shaders have the pool's style. */
  canStream() {
    return this.#library.call.trailbench_check_streaming(this.#pool) === 0;
  }
}

/**
 * Loads the wasm module: from beside this file, or from its bytes or a response.
 * @param {BufferSource | Response | Promise<Response>} [source]
 */
export async function load(source) {
  const url = new URL("trailbench.wasm", import.meta.url);
  // Node cannot fetch a file.
  const node = /** @type {any} */ (globalThis).process?.versions?.node && "node:fs/promises";
  const given = await (source ?? (node ? (await import(/* @vite-ignore */ node)).readFile(url) : fetch(url)));
  const { instance } = await WebAssembly.instantiate(given instanceof Response ? await given.arrayBuffer() : /** @type {BufferSource} */ (given));
  const library = new Library(instance.exports);
  return {
    /** A pool with no trails yet. @param {string} algorithm Such as "steady". @param {Settings} [settings] */
    pool: (algorithm, settings = {}) => new Pool(library, algorithm, settings),
    /** The shader that applies a stream's writes. */
    scatterWgsl: library.text(library.call.trailbench_scatter_wgsl()),
    /** The functions that draw a streamed trail. */
    trailWgsl: library.text(library.call.trailbench_trail_wgsl()),
  };
}
