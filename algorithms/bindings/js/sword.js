// The script of sword.html: a sword that follows the mouse, with a choice of algorithm.

import * as THREE from "three";
import { Trails } from "./three.js";
import { load } from "./trailbench.js";

const HEIGHT = 7.5;
const LOOK = { lifetime: 0.3, colour_curve: ["d8f4ffe0", "3c8cff80", "2030c000"] };
const SHAPES = { blade: { facing: "blade" }, ribbon: { width: 0.5, caps: "round" } };

const trailbench = await load();
const [algorithm, shape] = document.querySelectorAll("select");
const renderer = new THREE.WebGLRenderer({ canvas: /** @type {HTMLCanvasElement} */ (document.querySelector("canvas")), antialias: true });
const camera = new THREE.OrthographicCamera();
camera.position.z = 10;
const scene = new THREE.Scene();
scene.background = new THREE.Color(0x14161c);

const sword = new THREE.Group();
for (const [length, width, middle, colour] of [[2, 0.09, 1.3, 0xf0f4f8], [0.07, 0.45, 0.3, 0xc8a040], [0.4, 0.08, 0.1, 0x805030]]) {
  const part = new THREE.Mesh(new THREE.PlaneGeometry(length, width), new THREE.MeshBasicMaterial({ color: colour }));
  part.position.set(middle, 0, 0.1);
  sword.add(part);
}
const [base, tip] = [0.35, 2.3].map((along) => new THREE.Object3D().translateX(along));
scene.add(sword.add(base, tip));

function makeTrails() {
  const isBlade = shape.value === "blade";
  const made = new Trails(trailbench.pool(algorithm.value, { ...LOOK, ...(isBlade ? SHAPES.blade : SHAPES.ribbon) }));
  scene.add(made);
  if (isBlade) made.follow(base, tip);
  else made.follow(tip);
  return made;
}

let trails = makeTrails();
addEventListener("change", () => {
  trails.removeFromParent().dispose();
  trails = makeTrails();
});

function resize() {
  const half = (HEIGHT / 2) * Math.max(1, innerHeight / innerWidth);
  const aspect = innerWidth / innerHeight;
  Object.assign(camera, { left: -half * aspect, right: half * aspect, top: half, bottom: -half }).updateProjectionMatrix();
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
}
resize();
addEventListener("resize", resize);

const pointer = new THREE.Vector3(1, 0, 0);
addEventListener("pointermove", ({ clientX, clientY }) => {
  pointer.set((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight, 0).unproject(camera).setZ(0);
});

let before = 0;
renderer.setAnimationLoop((milliseconds) => {
  const dt = (milliseconds - before) / 1000;
  before = milliseconds;
  // The hand goes a little of the way towards the pointer, and the blade points at it.
  const ease = 1 - Math.exp(-25 * dt);
  sword.position.lerp(pointer.clone().multiplyScalar(0.2), ease);
  sword.quaternion.slerp(new THREE.Quaternion().setFromEuler(new THREE.Euler(0, 0, Math.atan2(pointer.y, pointer.x))), ease);
  trails.update(dt, camera);
  renderer.render(scene, camera);
});
