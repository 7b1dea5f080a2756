// The frames that an engine is driven over: a recording from `trailbench dump` on stdin, whose meshes are ignored.
import { readFileSync, writeSync } from "node:fs";

/** @typedef {{ time: number, emitter: [number, number, number] }} Frame */

const [header, ...lines] = readFileSync(0, "utf8").trim().split("\n").map((line) => JSON.parse(line));

/** @type {Frame[]} */
export const frames = lines;
/** @type {number} */
export const width = header.width;
export const fps = Math.round(1 / (frames[1].time - frames[0].time));

/** Prints one line of a recording. @param {object} line */
export function print(line) {
  console.log(JSON.stringify(line, (_, value) => (ArrayBuffer.isView(value) ? Array.from(/** @type {Float32Array} */ (value)) : value)));
}

/** The mapping and the layout are left to be found. @param {object} keys */
export function printHeader(keys) {
  print({ format: "trailbench-meshes", version: 1, width, ...keys });
}

/** With a number as its argument, a script times so many trails in place of recording one. */
export const timedTrails = Number(process.argv[2] ?? 0);

/**
 * Prints the median nanoseconds for a trail and frame, and ends. Each trail plays the tape to and fro from a start of its own.
 * @param {{ position: { fromArray(numbers: number[]): unknown } }[]} emitters
 * @param {(time: number) => void} drawFrame
 * @returns {never}
 */
export function timeFleet(emitters, drawFrame) {
  const last = frames.length - 1;
  const times = Array.from({ length: 240 }, (_, frame) => {
    emitters.forEach(({ position }, trail) => position.fromArray(frames[Math.abs(((frame + trail) % (2 * last)) - last)].emitter));
    const start = performance.now();
    drawFrame(frame / fps);
    return performance.now() - start;
  });
  const warm = times.slice(120).sort((a, b) => a - b);
  writeSync(1, `${Math.round((1e6 * warm[60]) / emitters.length)}\n`);
  process.exit();
}
