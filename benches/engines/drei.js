// drei's Trail at its defaults: the last ten frames, as a strip that its shader widens.
import { createRequire } from "node:module";
import { fps, frames, timedTrails, timeFleet, width } from "./tape.js";
import { TrailLog } from "./trail-log.js";

// Node can load only drei's CommonJS build, and all must share one copy of three.js.
const require = createRequire(import.meta.url);
/** @type {typeof import("@react-three/drei/core/Trail.js")} */
// @ts-expect-error: that build has no types of its own.
const { Trail } = require("@react-three/drei/core/Trail.cjs.js");
/** @type {typeof import("@react-three/fiber")} */
const { advance, createRoot, extend } = require("@react-three/fiber");
/** @type {typeof import("react")} */
const { act, createElement, createRef } = require("react");
/** @type {typeof import("three")} */
const { Group, Mesh, Object3D } = require("three");

const DEFAULT_POINTS = 10;

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
extend({ Group, Mesh });
const emitter = new Object3D();
emitter.position.fromArray(frames[0].emitter);
/** @type {import("react").RefObject<any>} */
const trail = createRef();
// Nothing is drawn, so there is no canvas, and the renderer does nothing.
const root = createRoot(/** @type {any} */ ({}));
await root.configure({
  gl: /** @type {any} */ ({ render() {}, setSize() {}, setPixelRatio() {} }),
  size: { width: 1920, height: 1080, top: 0, left: 0 },
  frameloop: "never",
});
if (timedTrails) {
  const emitters = Array.from({ length: timedTrails }, () => new Object3D());
  await act(async () => root.render(emitters.map((current, key) => createElement(Trail, { key, target: { current } }))));
  timeFleet(emitters, advance);
}
await act(async () => root.render(createElement(Trail, { ref: trail, target: { current: emitter } })));

const log = new TrailLog({ contender: "drei", lifetime: (DEFAULT_POINTS - 1) / fps, width });
for (const frame of frames) {
  emitter.position.fromArray(frame.emitter);
  advance(frame.time);
  log.frame(frame.time, emitter, trail.current);
}
// React's scheduler would keep Node running.
process.stdout.write(log.toString(), () => process.exit());
