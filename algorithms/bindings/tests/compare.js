// Fails unless two recordings have the same triangles, with vertices within 1e-4 widths. It prints the worst miss.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [[header, ...expected], [, ...own]] = process.argv
  .slice(2)
  .map((path) => readFileSync(path, "utf8").trim().split("\n").map((line) => JSON.parse(line)));
assert.equal(own.length, expected.length);
const shift = [0, 1, 2].map((axis) => expected[0].emitter[axis] - own[0].emitter[axis]);
let worst = 0;
let vertices = 0;
for (const [index, { time, positions, uvs, indices }] of expected.entries()) {
  assert.deepEqual(own[index].indices, indices, `the triangles differ at ${time} s`);
  for (let vertex = 0; vertex < positions.length; vertex++, vertices++) {
    const miss = Math.hypot(...[0, 1, 2].map((axis) => own[index].positions[vertex][axis] + shift[axis] - positions[vertex][axis])) / header.width;
    assert(miss < 1e-4, `a vertex is off by ${miss} widths at ${time} s`);
    assert([0, 1].every((axis) => Math.abs(own[index].uvs[vertex][axis] - uvs[vertex][axis]) < 1e-4), `a UV is off at ${time} s`);
    worst = Math.max(worst, miss);
  }
}
assert(vertices > 1000);
console.log(`${vertices} vertices, within ${worst.toExponential(1)} widths`);
