// Paints one frame of a reel: the character, and over it a trail. src/page/pictures/clip.rs describes the numbers.

/** @typedef {{x: Int32Array, y: Int32Array, z: Int32Array, u: Int32Array, v: Int32Array, q: Int32Array, along: Int32Array, indices: Int32Array}} Shot */
/** @typedef {{camera: Int32Array, character: Int32Array, shots: Shot[]}} Frame */
/** @typedef {{texels: Uint8Array, width: number, isAdditive: boolean, repeats: boolean, colours: Float32Array}} Paint */

const VIEW = [6400, 4800];
const ONE = 4096;
const ALONG = 64;
const LIGHT = [240, 240, 240];
const DARK = [62, 104, 170];
const BONE = [150, 140, 125];

/** @param {number} part */
const toLight = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
/** @param {number} light */
const toSrgb = (light) => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);
const LIGHT_OF_BYTE = Float32Array.from({ length: 256 }, (_, byte) => toLight(byte / 255));
const BYTE_OF_LIGHT = Uint8ClampedArray.from({ length: ONE + 1 }, (_, light) => 255 * toSrgb(light / ONE));

/**
 * Premultiplied light at every step of `along`.
 * @param {number[]} keys sRGB and alpha, from head to tail.
 */
export function coloursAlong(keys) {
  const last = keys.length / 4 - 1;
  const colours = new Float32Array(4 * (ALONG + 1));
  for (let step = 0; step <= ALONG; step++) {
    const place = (step / ALONG) * last;
    const [from, to] = [Math.floor(place), Math.ceil(place)];
    const [r, g, b, alpha] = [0, 1, 2, 3].map((part) => keys[4 * from + part] + (keys[4 * to + part] - keys[4 * from + part]) * (place - from));
    colours.set([...[r, g, b].map((part) => toLight(part) * alpha), alpha], 4 * step);
  }
  return colours;
}

/**
 * Blends the view's texture into one pixel.
 * @param {Uint8ClampedArray} data
 * @param {number} pixel
 * @param {Paint} paint
 * @param {number} u
 * @param {number} v
 * @param {number} along
 */
function blend(data, pixel, { texels, width, isAdditive, repeats, colours }, u, v, along) {
  const height = texels.length / 4 / width;
  const column = Math.min(Math.max(Math.floor((repeats ? u - Math.floor(u) : u) * width), 0), width - 1);
  const row = Math.min(Math.max(Math.floor(v * height), 0), height - 1);
  const texel = 4 * (row * width + column);
  const colour = 4 * Math.min(Math.max(Math.round(along), 0), ALONG);
  const kept = isAdditive ? 1 : 1 - (texels[texel + 3] / 255) * colours[colour + 3];
  for (let part = 0; part < 3; part++) {
    const light = LIGHT_OF_BYTE[texels[texel + part]] * colours[colour + part] + LIGHT_OF_BYTE[data[pixel + part]] * kept;
    data[pixel + part] = BYTE_OF_LIGHT[Math.min(Math.round(light * ONE), ONE)];
  }
}

/**
 * Visits a triangle's pixels that nothing solid hides. Canvas transforms are affine, so it is done by hand.
 * @param {ImageData} image
 * @param {Float32Array} depths
 * @param {number[][]} corners Each with its column, its row, its depth and its weight.
 * @param {(pixel: number, a: number, b: number, c: number, depth: number) => void} visit It gets the corners' shares.
 */
function fill({ width, height }, depths, [[ax, ay, az, aw], [bx, by, bz, bw], [cx, cy, cz, cw]], visit) {
  const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
  if (area === 0 || !(Math.min(aw, bw, cw) > 0)) return;
  const [right, bottom] = [Math.min(Math.max(ax, bx, cx), width - 1), Math.min(Math.max(ay, by, cy), height - 1)];
  for (let y = Math.max(Math.ceil(Math.min(ay, by, cy)), 0); y <= bottom; y++) {
    for (let x = Math.max(Math.ceil(Math.min(ax, bx, cx)), 0); x <= right; x++) {
      const b = ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area;
      const c = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area;
      const a = 1 - b - c;
      const [depth, weight] = [a * az + b * bz + c * cz, a * aw + b * bw + c * cw];
      if (Math.min(a, b, c) >= -1e-9 && depth >= depths[y * width + x]) visit(y * width + x, (a * aw) / weight, (b * bw) / weight, (c * cw) / weight, depth);
    }
  }
}

/**
 * @param {ImageData} image
 * @param {Frame} frame
 * @param {Shot} shot
 * @param {number[]} prop The corners of its triangles, in its own axes.
 * @param {number[]} orbit Radians round the vertical, and then over the top.
 * @param {Paint} [paint] With none, the trail has a plain checker.
 */
export function paintFrame(image, { camera, character }, shot, prop, [yaw, pitch], paint) {
  const { data, width, height } = image;
  const depths = new Float32Array(width * height).fill(-Infinity);
  const scale = Math.min(width / VIEW[0], height / VIEW[1]);
  const [middleX, middleY, , pivotX, pivotY, pivotZ, eyeX, eyeY, eyeZ] = camera;
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  /** @param {ArrayLike<number>} point */
  const project = (point, q = 1) => {
    const [x, y, z] = [point[0] - pivotX, point[1] - pivotY, point[2] - pivotZ];
    const [across, near] = [x * cosYaw + z * sinYaw, z * cosYaw - x * sinYaw];
    const [up, depth] = [y * cosPitch - near * sinPitch, near * cosPitch + y * sinPitch + pivotZ];
    const enlarged = eyeZ === 0 ? 1 : depth < 0.95 * eyeZ ? 1 / (1 - depth / eyeZ) : NaN;
    const place = [(across + pivotX - eyeX) * enlarged + eyeX - middleX, (up + pivotY - eyeY) * enlarged + eyeY - middleY];
    return [place[0] * scale + width / 2 - 0.5, height / 2 - 0.5 - place[1] * scale, depth, q * enlarged];
  };
  /** @param {number[][]} corners @param {number[]} colour */
  const solid = (corners, colour) =>
    fill(image, depths, corners, (pixel, _a, _b, _c, depth) => {
      data.set(colour, 4 * pixel);
      depths[pixel] = depth;
    });

  const held = character.length - 12;
  for (let bone = 0; bone < held; bone += 6) {
    const [from, to] = [0, 3].map((end) => project(character.subarray(bone + end)));
    const half = Math.max(width / 260, 1) / Math.hypot(to[0] - from[0], to[1] - from[1]);
    const [a, b, c, d] = [from, to].flatMap(([x, y, ...rest]) => [half, -half].map((side) => [x + (to[1] - from[1]) * side, y - (to[0] - from[0]) * side, ...rest]));
    [[a, b, c], [c, b, d]].forEach((corners) => solid(corners, BONE));
  }
  for (let first = 0; held >= 0 && first < prop.length; first += 9) {
    /** @param {number} corner @param {number} part */
    const posed = (corner, part) => [0, 1, 2].reduce((sum, axis) => sum + prop[first + corner + axis] * (character[held + 3 + 3 * axis + part] - character[held + part]), character[held + part]);
    const corners = [0, 3, 6].map((corner) => project([0, 1, 2].map((part) => posed(corner, part))));
    const [[ax, ay, az], [bx, by, bz]] = [1, 2].map((other) => [1, 1, scale].map((unit, part) => unit * (corners[other][part] - corners[0][part])));
    const facing = Math.abs(ax * by - ay * bx) / Math.hypot(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx);
    solid(corners, [0.92, 0.95, 1].map((tint) => tint * (90 + 130 * facing)));
  }

  const points = Array.from(shot.x, (x, at) => project([x, shot.y[at], shot.z[at]], shot.q[at]));
  // From the tail on, so that the newer part lies on top.
  for (let end = shot.indices.length; end > 0; end -= 3) {
    const [i, j, k] = shot.indices.subarray(end - 3, end);
    fill(image, depths, [points[i], points[j], points[k]], (pixel, a, b, c) => {
      const u = (a * shot.u[i] + b * shot.u[j] + c * shot.u[k]) / ONE;
      const v = (a * shot.v[i] + b * shot.v[j] + c * shot.v[k]) / ONE;
      if (paint) blend(data, 4 * pixel, paint, u, v, a * shot.along[i] + b * shot.along[j] + c * shot.along[k]);
      else data.set((Math.floor(16 * u) + (v < 0.5 ? 0 : 1)) & 1 ? DARK : LIGHT, 4 * pixel);
    });
  }
}
