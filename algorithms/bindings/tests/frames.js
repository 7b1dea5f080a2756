// Turns a recording on stdin into what the replaying programs read: its header, and then a line for each frame.
//
// A line has the time, the frame's duration, the camera, and the fields of `TrailbenchEmitter` but for its tint and width.
import { readFileSync } from "node:fs";

const [header, ...frames] = readFileSync(0, "utf8").trim().split("\n").map((line) => JSON.parse(line));
// The workbench moves a tape's box to the origin. Doing the same gives the bindings the very same floats.
const centre = [0, 1, 2].map((axis) => {
  const values = frames.map((frame) => frame.emitter[axis]);
  return (Math.min(...values) + Math.max(...values)) / 2;
});
/** @param {number[]} place */
const centred = (place) => place.map((value, axis) => value - centre[axis]);
console.log(JSON.stringify({ ...header, contender: "binding", camera: header.camera && centred(header.camera) }));
let isEmitting = true;
for (const [index, frame] of frames.entries()) {
  const before = frames[Math.max(index - 1, 0)];
  const dt = frame.time - before.time;
  const velocity = [0, 1, 2].map((axis) => (frame.emitter[axis] - before.emitter[axis]) / dt || 0);
  const events = (frame.event ?? "").split("+");
  isEmitting = events.includes("start") || (isEmitting && !events.includes("stop"));
  const waypoints = [frame.stopped, frame.started].flatMap((at) => (at ? [...centred(at.emitter), (at.time - before.time) / dt] : [0, 0, 0, 0]));
  const flags = (isEmitting ? 0 : 1) + (events.includes("teleport") ? 2 : 0) + (frame.stopped ? 4 : 0) + (frame.started ? 8 : 0);
  const camera = frame.camera ?? header.camera ?? [0, 0, 0];
  console.log([frame.time, dt, ...centred(camera), ...centred(frame.emitter), ...velocity, ...(frame.orientation ?? [0, 0, 0, 0]), ...waypoints, flags].join(" "));
}
