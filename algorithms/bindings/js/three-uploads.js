// Getting data to the GPU, also in the middle of a render. MIT licence.

import { Camera, Vector4 } from "three";

const viewport = new Vector4();
const anyCamera = new Camera();

/** @param {import("three").BufferAttribute | import("three").InterleavedBuffer} buffer @param {number} length */
export function markChanged(buffer, length) {
  buffer.clearUpdateRanges();
  buffer.addUpdateRange(0, length);
  buffer.needsUpdate = length > 0;
}

/** @param {import("three").WebGLRenderer} renderer @param {Camera} camera */
export function viewportOf(renderer, camera) {
  return "viewport" in camera && camera.viewport ? viewport.copy(camera.viewport) : renderer.getCurrentViewport(viewport);
}

/**
 * Interrupts a camera's render, to render one object into a target.
 * @param {import("three").WebGLRenderer} renderer @param {Camera} camera @param {import("three").Object3D} object @param {import("three").WebGLRenderTarget} into
 */
export function renderAside(renderer, camera, object, into) {
  const { autoClear, info: { autoReset }, xr: { enabled } } = renderer;
  const [target, face, level] = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
  const interrupted = viewportOf(renderer, camera);
  renderer.autoClear = renderer.info.autoReset = renderer.xr.enabled = false;
  // three.js uploads a geometry once a frame, and a shadow may have had that turn.
  renderer.info.render.frame++;
  renderer.setRenderTarget(into);
  renderer.render(object, anyCamera);
  renderer.setRenderTarget(target, face, level);
  renderer.state.viewport(interrupted);
  [renderer.autoClear, renderer.info.autoReset, renderer.xr.enabled] = [autoClear, autoReset, enabled];
}
