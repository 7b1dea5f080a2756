// The rest of the package, used well and badly, and its three.js object with no renderer.
import assert from "node:assert/strict";
import { Color, MeshBasicMaterial, Object3D, Scene } from "three";
import { load } from "trailbench";
import { Trails } from "trailbench/three";

const trailbench = await load();
assert.throws(() => trailbench.pool("stédy"), /`stédy`; did you mean `steady`/);
assert.throws(() => trailbench.pool("steady", { width: -1 }), /`width` must be/);
assert(trailbench.trailWgsl.includes("fn trail_vertex") && trailbench.scatterWgsl.includes("fn scatter"));

// A shot that takes three steps of 1 along X, and fades.
const pool = trailbench.pool("history");
pool.setSettings({ width: 0.5, facing: "plane", colour_curve: "ffffff" });
pool.setSettings({ width_curve: [1, 1] });
assert.throws(() => pool.setSettings({ uvs: "projective" }), /`uvs` would do nothing/);
const emitter = { position: { x: 0, y: 0, z: 0 }, tint: 0x01020304, widthScale: 2 };
const trail = pool.spawn(emitter);
for (emitter.position.x = 1; emitter.position.x <= 3; emitter.position.x++) {
  assert(pool.setEmitter(trail, emitter));
  pool.update(0.1);
}
pool.shiftWorld({ x: 0, y: 10, z: 0 });
pool.update(0);
assert.deepEqual([...pool.buildMesh({ x: 0, y: 0, z: 9 }).bytes.slice(-4)], [1, 2, 3, 4]);
assert.deepEqual(pool.part(trail), { firstIndex: 0, indexCount: 18, min: [0, 9.5, 0], max: [3, 10.5, 0] });
// The style, a header for each of 16 slots, four samples and the clock; then only the clock.
assert.deepEqual([true, false].map((isWhole) => pool.stream(isWhole).writes.length / 5), [41, 1]);
assert(pool.release(trail) && !pool.isEmpty(trail));
pool.update(2);
assert(pool.isEmpty(trail) && !pool.setEmitter(trail, emitter) && pool.part(trail) === undefined);
const [first, second] = [pool.spawn(emitter), pool.spawn(emitter)];
assert(pool.remove(first) && !pool.remove(first));
pool.clear();
assert(!pool.setEmitter(second, emitter));
pool.free();
pool.free();
assert.throws(() => pool.update(1), /`pool` is null/);

// The trail lies in its parent's space, however that moves.
const parent = new Scene();
const target = new Object3D();
const trails = new Trails(trailbench.pool("history", { width: 1, facing: "plane" }), new MeshBasicMaterial());
parent.add(target, trails);
trails.follow(target).tint = 0x808080ff;
for (let step = 1; step <= 3; step++) {
  parent.position.y += 100;
  target.position.x = step;
  trails.update(0.1, parent);
}
const { position, color } = trails.geometry.attributes;
assert.deepEqual([trails.geometry.drawRange.count, position.getX(0), position.getX(7), Math.abs(position.getY(7))], [18, 3, 0, 0.5]);
assert(Math.abs(color.getX(0) - new Color(0x808080).r) < 1e-4 && color.getW(0) === 1);
assert.deepEqual([trails.boundingBox.min.toArray(), trails.boundingBox.max.toArray()], [[0, -0.5, 0], [3, 0.5, 0]]);
trails.wipe(target);
target.position.x = 4;
trails.update(0.1, parent);
assert.deepEqual([trails.boundingBox.min.x, trails.boundingBox.max.x], [3, 4]);
// An object that leaves the scene draws no more, wherever it goes.
target.removeFromParent().position.x = 50;
trails.update(0.1, parent);
assert.equal(trails.boundingBox.max.x, 4);
trails.update(2, parent);
assert.equal(trails.geometry.drawRange.count, 0);
// Nor does a blade whose tip leaves it.
const tip = new Object3D();
parent.add(target, tip);
trails.follow(target, tip);
tip.removeFromParent();
target.position.x++;
trails.update(0.1, parent);
assert.equal(trails.geometry.drawRange.count, 0);

// With its own material it is streamed, until it casts a shadow or the style is one that the shaders lack.
const streamed = new Trails(trailbench.pool("steady"));
streamed.update(0.1, parent);
assert(streamed.isStreamed);
Object.assign(streamed, { castShadow: true }).update(0.1, parent);
assert(!streamed.isStreamed);
streamed.castShadow = false;
streamed.pool.setSettings({ joins: "mitre" });
streamed.update(0.1, parent);
assert(!streamed.isStreamed);
