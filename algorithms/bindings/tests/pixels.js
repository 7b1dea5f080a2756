// What browser.js runs in the page.
import * as THREE from "three";
import { Trails } from "./node_modules/trailbench/three.js";
import { load } from "./node_modules/trailbench/trailbench.js";

const SIDE = 256;
const LOOK = { width: 0.6, lifetime: 0.8, colour_curve: ["ffc040ff", "2060ff40"], mapping: "tile", tile_length: 8 };
/** @type {[string, import("./node_modules/trailbench/trailbench.js").Settings][]} */
const STYLES = [["steady", { caps: "round" }], ["hermite", { facing: "plane" }], ["spline", { facing: "blade" }]];

/** For each style and each of two cameras: the pixels that the mesh lights, and those that differ when it is streamed. */
export async function countPixels() {
  const trailbench = await load();
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(SIDE, SIDE);
  const cameras = [new THREE.PerspectiveCamera(50), new THREE.OrthographicCamera(-5, 5, 5, -5)];
  cameras.forEach((camera, number) => camera.translateZ(10).translateX(-7 * number).lookAt(0, 0, 0));
  const map = new THREE.DataTexture(Uint8Array.of(255, 255, 255, 255, 90, 255, 160, 255), 2, 1);
  Object.assign(map, { wrapS: THREE.RepeatWrapping, magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter, needsUpdate: true });
  const plain = new THREE.MeshBasicMaterial({ map, vertexColors: true, transparent: true, depthWrite: false, side: THREE.DoubleSide, forceSinglePass: true });

  return STYLES.flatMap(([algorithm, style]) => {
    const [base, tip] = [new THREE.Object3D(), new THREE.Object3D().translateZ(1).translateY(0.3)];
    const both = [undefined, plain].map((material) => new Trails(trailbench.pool(algorithm, { ...LOOK, ...style }), material));
    Object.assign(both[0].material, { map });
    both.forEach((trails) => trails.follow(base, style.facing === "blade" ? tip : undefined));
    base.add(tip);
    /** @param {Trails} trails @param {THREE.Camera} camera */
    const picture = (trails, camera) => {
      renderer.render(new THREE.Scene().add(trails), camera);
      const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * SIDE * SIDE)];
      gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return pixels;
    };
    for (let frame = 0; frame < 150; frame++) {
      const angle = frame / 12;
      base.position.set(3 * Math.cos(angle), 3 * Math.sin(angle), 0);
      base.rotation.set(0, 0, angle);
      base.rotateY(1.2);
      both.forEach((trails) => trails.update(1 / 60, cameras[0]));
      // Writes wait over frames that are not drawn, and are given up over many.
      if (frame % 2 === 0 && (frame < 40 || frame > 120)) picture(both[0], cameras[0]);
    }
    if (!both[0].isStreamed || both[1].isStreamed) throw new Error("it is not the two paths");
    return cameras.map((camera) => {
      const [streamed, meshed] = both.map((trails) => picture(trails, camera));
      /** @param {(index: number) => number} other */
      const unlike = (other) => meshed.filter((_, at) => at % 4 === 0 && [0, 1, 2].some((part) => Math.abs(meshed[at + part] - other(at + part)) > 12)).length;
      return { name: `${algorithm} by a ${camera.type}`, lit: unlike(() => 0), unlike: unlike((at) => streamed[at]) };
    });
  });
}

/** It throws if either pipeline is refused. @param {string} scatter @param {string} draw */
export async function compileInCompatibilityMode(scatter, draw) {
  const adapter = await /** @type {any} */ (navigator).gpu.requestAdapter({ featureLevel: "compatibility" });
  const device = await adapter.requestDevice();
  if (device.features.has("core-features-and-limits")) throw new Error("the device is not in compatibility mode");
  const attributes = ["uint32", "uint32x4"].map((format, shaderLocation) => ({ format, shaderLocation, offset: 4 * shaderLocation }));
  for (const [code, format, topology, buffers] of [[scatter, "rgba32uint", "point-list", [{ arrayStride: 20, attributes }]], [draw, "rgba8unorm", "triangle-list", []]]) {
    const module = device.createShaderModule({ code });
    await device.createRenderPipelineAsync({ layout: "auto", vertex: { module, buffers }, fragment: { module, targets: [{ format }] }, primitive: { topology } });
  }
}
