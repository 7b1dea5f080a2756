// Babylon.js's TrailMesh at its defaults: a four-sided tube of 60 frames, which tapers to nothing.
import BABYLON from "babylonjs";
import { fps, frames, print, printHeader, timedTrails, timeFleet, width } from "./tape.js";

const DEFAULT_FRAMES = 60;

BABYLON.Logger.LogLevels = BABYLON.Logger.NoneLogLevel;
const scene = new BABYLON.Scene(new BABYLON.NullEngine());
scene.activeCamera = new BABYLON.FreeCamera("camera", BABYLON.Vector3.Zero(), scene);
if (timedTrails) {
  const generators = Array.from({ length: timedTrails }, () => new BABYLON.TransformNode("generator", scene));
  const trails = generators.map((generator) => new BABYLON.TrailMesh("trail", generator, scene, { autoStart: false }));
  timeFleet(generators, () => {
    generators.forEach((generator) => generator.computeWorldMatrix(true));
    trails.forEach((trail) => trail.update());
  });
}
const generator = new BABYLON.TransformNode("generator", scene);

/** A ring lies across the generator's Z axis, so that is turned the way it moves. @param {number[]} position */
function moveTo(position) {
  const step = BABYLON.Vector3.FromArray(position).subtract(generator.position);
  if (step.length() > 0) generator.setDirection(step);
  generator.position.fromArray(position);
  generator.computeWorldMatrix(true);
}

moveTo(frames[0].emitter);
// What Babylon.js calls the diameter is the radius.
const trail = new BABYLON.TrailMesh("trail", generator, scene, { diameter: width / 2 });

printHeader({
  contender: "Babylon.js",
  lifetime: DEFAULT_FRAMES / fps,
  ribbon_settings: { width_curve: "1,0", curves_by: "age" },
});
for (const { time, emitter } of frames) {
  moveTo(emitter);
  scene.render();
  const [positions, uvs] = ["position", "uv"].map((kind) => trail.getVerticesData(kind));
  print({ time, emitter, positions, uvs, indices: trail.getIndices() });
}
scene.getEngine().dispose();
