// Our own wasm package's three.js object, with `steady` and round joins.
import { MeshBasicMaterial, Object3D } from "three";
import { fps, frames, timedTrails, timeFleet, width } from "./tape.js";
import { TrailLog } from "./trail-log.js";

const LIFETIME = 1;

const built = new URL("../../target/bindings/js/", import.meta.url);
const [{ load }, { Trails }] = await Promise.all(["trailbench.js", "three.js"].map((file) => import(built + file)));
// It is timed as it is streamed, and recorded as the mesh that a material of one's own gets.
const pool = (await load()).pool("steady", { width, lifetime: LIFETIME, facing: "plane", joins: "round" });
const trails = new Trails(pool, timedTrails ? undefined : new MeshBasicMaterial());
if (timedTrails) {
  const emitters = Array.from({ length: timedTrails }, () => new Object3D());
  emitters.forEach((emitter) => trails.follow(emitter));
  timeFleet(emitters, () => trails.update(1 / fps, trails));
}
const emitter = new Object3D();
emitter.position.fromArray(frames[0].emitter);
trails.follow(emitter);
const log = new TrailLog({ contender: "Trailbench in wasm", lifetime: LIFETIME, width });
let before = frames[0].time;
for (const { time, emitter: position } of frames) {
  emitter.position.fromArray(position);
  trails.update(time - before, trails);
  before = time;
  log.frame(time, emitter, trails);
}
process.stdout.write(log.toString());
