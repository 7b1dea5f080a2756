// `node replay.js record|time ALGORITHM SETTINGS <FRAMES`: as replay.c.
import { readFileSync } from "node:fs";
import { load } from "trailbench";

const TRAILS = 1000;
const ROUNDS = 20;
const FRAMES_IN_A_ROUND = 30;

const [mode, algorithm, settings] = process.argv.slice(2);
const [header, ...lines] = readFileSync(0, "utf8").trim().split("\n");
const frames = lines.map((line) => {
  const numbers = line.split(" ").map(Number);
  /** @param {number} at */
  const vector = (at) => ({ x: numbers[at], y: numbers[at + 1], z: numbers[at + 2], w: numbers[at + 3], fraction: numbers[at + 3] });
  const flags = numbers[23];
  const emitter = {
    position: vector(5),
    velocity: vector(8),
    orientation: vector(11),
    stopped: flags & 4 ? vector(15) : undefined,
    started: flags & 8 ? vector(19) : undefined,
    emitting: !(flags & 1),
    teleported: Boolean(flags & 2),
  };
  return { time: numbers[0], dt: numbers[1], camera: vector(2), emitter };
});
const pool = (await load()).pool(algorithm, Object.fromEntries(settings.split(";").map((pair) => pair.split("="))));

function record() {
  console.log(header);
  const trail = pool.spawn(frames[0].emitter);
  for (const { time, dt, camera, emitter } of frames) {
    pool.setEmitter(trail, emitter);
    pool.update(dt);
    const { vertices, indices } = pool.buildMesh(camera);
    const rows = Array.from({ length: vertices.length / 6 }, (_, vertex) => [...vertices.subarray(6 * vertex, 6 * vertex + 5)]);
    const { x, y, z } = emitter.position;
    const [positions, uvs] = [rows.map((row) => row.slice(0, 3)), rows.map((row) => row.slice(3))];
    console.log(JSON.stringify({ time, emitter: [x, y, z], positions, uvs, indices: [...indices] }));
  }
}

function time() {
  frames[0].emitter.teleported = true;
  const trails = Array.from({ length: TRAILS }, (_, trail) => pool.spawn(frames[trail % frames.length].emitter));
  let fastest = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    for (let frame = round * FRAMES_IN_A_ROUND; frame < (round + 1) * FRAMES_IN_A_ROUND; frame++) {
      for (let trail = 0; trail < TRAILS; trail++) pool.setEmitter(trails[trail], frames[(frame + trail + 1) % frames.length].emitter);
      pool.update(1 / 60);
      pool.buildMesh(frames[frames.length - 1].camera);
    }
    if (round >= ROUNDS / 4) fastest = Math.min(fastest, performance.now() - start);
  }
  console.log(((1e6 * fastest) / (TRAILS * FRAMES_IN_A_ROUND)).toFixed(1));
}

(mode === "time" ? time : record)();
