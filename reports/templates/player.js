// Plays the reels of the report. src/page/pictures/clip.rs describes their format.

/** @typedef {{camera: number[], x: Int32Array, y: Int32Array, u: Int32Array, v: Int32Array, weight: Int32Array, along: Int32Array, indices: Int32Array}} Shot */

const VIEW = [6400, 4800];
/** A canvas has the screen's pixels, or twice as many on a small one, but no more across than this. */
const MAX_PIXELS = 1100;
const ONE = 4096;
const ALONG = 64;
const LIGHT = [240, 240, 240];
const DARK = [62, 104, 170];

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T[]}
 */
function all(selector, kind) {
  const found = [...document.querySelectorAll(`#player ${selector}`)];
  return found.flatMap((element) => (element instanceof kind ? [element] : []));
}

const canvases = all("canvas", HTMLCanvasElement);
const pickers = all("figcaption select", HTMLSelectElement);
const [tapes, speeds, looks] = all("#reel, #speed, #look", HTMLSelectElement);
const [button, enlarge] = all("#play, #enlarge", HTMLButtonElement);
const [scrubber] = all("input", HTMLInputElement);
const [readout] = all("output", HTMLOutputElement);

/** @type {{frames: Shot[][], first: number, fps: number}} */
let reel = { frames: [], first: 0, fps: 1 };
let isPlaying = false;
let isInView = false;
/** In frames. */
let position = 0;

/** @param {string} text */
function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/** @param {number} part */
const toLight = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
/** @param {number} light */
const toSrgb = (light) => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);
const LIGHT_OF_BYTE = Float32Array.from({ length: 256 }, (_, byte) => toLight(byte / 255));
const BYTE_OF_LIGHT = Uint8ClampedArray.from({ length: ONE + 1 }, (_, light) => 255 * toSrgb(light / ONE));

const [player] = all("", HTMLElement);
const numbersIn = (text = "") => text.split(" ").map(Number);
const texels = new Uint8Array(await inflate(player.dataset.texels ?? ""));
const textureWidth = Number(player.dataset.textureWidth);
const textureHeight = texels.length / 4 / textureWidth;
const isAdditive = player.dataset.additive === "true";

/** @typedef {{repeats: boolean, colours: Float32Array}} Paint */
/** @type {Paint[]} For each contender. Its colours are premultiplied light, at every step of `along`. */
const paints = [...pickers[0].options].map(({ dataset }) => {
  const keys = numbersIn(dataset.colours);
  const last = keys.length / 4 - 1;
  const colours = new Float32Array(4 * (ALONG + 1));
  for (let step = 0; step <= ALONG; step++) {
    const place = (step / ALONG) * last;
    const [from, to] = [Math.floor(place), Math.ceil(place)];
    const [r, g, b, alpha] = [0, 1, 2, 3].map((part) => keys[4 * from + part] + (keys[4 * to + part] - keys[4 * from + part]) * (place - from));
    colours.set([...[r, g, b].map((part) => toLight(part) * alpha), alpha], 4 * step);
  }
  return { repeats: dataset.repeats === "true", colours };
});

/**
 * Blends the view's texture into one pixel.
 * @param {Uint8ClampedArray} data
 * @param {number} pixel
 * @param {Paint} paint
 * @param {number} u
 * @param {number} v
 * @param {number} along
 */
function blend(data, pixel, { repeats, colours }, u, v, along) {
  const column = Math.min(Math.max(Math.floor((repeats ? u - Math.floor(u) : u) * textureWidth), 0), textureWidth - 1);
  const row = Math.min(Math.max(Math.floor(v * textureHeight), 0), textureHeight - 1);
  const texel = 4 * (row * textureWidth + column);
  const colour = 4 * Math.min(Math.max(Math.round(along), 0), ALONG);
  const kept = isAdditive ? 1 : 1 - (texels[texel + 3] / 255) * colours[colour + 3];
  for (let part = 0; part < 3; part++) {
    const light = LIGHT_OF_BYTE[texels[texel + part]] * colours[colour + part] + LIGHT_OF_BYTE[data[pixel + part]] * kept;
    data[pixel + part] = BYTE_OF_LIGHT[Math.min(Math.round(light * ONE), ONE)];
  }
}

/**
 * @param {string} text
 * @returns {Promise<Shot[][]>}
 */
async function unpack(text) {
  const numbers = new Int32Array(await inflate(text));
  let next = 0;
  /** @param {number} stride */
  const list = (stride) => {
    const values = numbers.subarray(next + 1, (next += 1 + numbers[next]));
    for (let index = stride; index < values.length; index++) values[index] += values[index - stride];
    return values;
  };
  const frames = [];
  while (next < numbers.length) {
    frames.push(paints.map(() => {
      const camera = [numbers[next++], numbers[next++]];
      return { camera, x: list(2), y: list(2), u: list(2), v: list(2), weight: list(2), along: list(2), indices: list(6) };
    }));
  }
  return frames;
}

/**
 * Fills one triangle, with the checker if there is no paint. Canvas transforms are affine, so it is done by hand.
 * @param {ImageData} image
 * @param {Shot} shot
 * @param {number[]} corners
 * @param {Paint} [paint]
 */
function fill({ data, width, height }, shot, corners, paint) {
  const scale = Math.min(width / VIEW[0], height / VIEW[1]);
  const [ax, bx, cx] = corners.map((at) => (shot.x[at] - shot.camera[0]) * scale + width / 2 - 0.5);
  const [ay, by, cy] = corners.map((at) => (shot.camera[1] - shot.y[at]) * scale + height / 2 - 0.5);
  const [aw, bw, cw] = corners.map((at) => shot.weight[at]);
  const [au, bu, cu] = corners.map((at) => (shot.u[at] / ONE) * shot.weight[at]);
  const [av, bv, cv] = corners.map((at) => (shot.v[at] / ONE) * shot.weight[at]);
  const [at, bt, ct] = corners.map((corner) => shot.along[corner] * shot.weight[corner]);
  const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
  if (area === 0 || aw * bw * cw === 0) return;
  const [right, bottom] = [Math.min(Math.max(ax, bx, cx), width - 1), Math.min(Math.max(ay, by, cy), height - 1)];
  for (let y = Math.max(Math.ceil(Math.min(ay, by, cy)), 0); y <= bottom; y++) {
    for (let x = Math.max(Math.ceil(Math.min(ax, bx, cx)), 0); x <= right; x++) {
      const b = ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area;
      const c = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area;
      const a = 1 - b - c;
      if (Math.min(a, b, c) < -1e-9) continue;
      const weight = a * aw + b * bw + c * cw;
      const u = (a * au + b * bu + c * cu) / weight;
      const v = (a * av + b * bv + c * cv) / weight;
      if (paint) blend(data, 4 * (y * width + x), paint, u, v, (a * at + b * bt + c * ct) / weight);
      else data.set((Math.floor(16 * u) + (v < 0.5 ? 0 : 1)) & 1 ? DARK : LIGHT, 4 * (y * width + x));
    }
  }
}

const background = numbersIn(player.dataset.background);
let image = new ImageData(1, 1);
let ground = image.data;

function resize() {
  const { clientWidth, clientHeight } = canvases[0];
  const width = Math.round(Math.min(Math.max(clientWidth * devicePixelRatio, Math.min(2 * clientWidth, 640)), MAX_PIXELS));
  if (width === 0 || clientHeight === 0) return;
  const isEnlarged = player.classList.contains("enlarged");
  image = new ImageData(width, Math.round(width * (isEnlarged ? clientHeight / clientWidth : VIEW[1] / VIEW[0])));
  ground = image.data.map((_, index) => 255 * (background[index % 4] ?? 1));
  canvases.forEach((canvas) => Object.assign(canvas, { width: image.width, height: image.height }));
  show();
}

function show() {
  const frame = Math.floor(position);
  if (frame >= reel.frames.length) return;
  scrubber.valueAsNumber = frame;
  readout.value = `${((reel.first + frame) / reel.fps).toFixed(3)} s`;
  pickers.forEach(({ selectedIndex: who }, side) => {
    const shot = reel.frames[frame][who];
    image.data.set(ground);
    const paint = looks.value === "view" ? paints[who] : undefined;
    // From the tail on, so that the newer part lies on top.
    for (let end = shot.indices.length; end > 0; end -= 3) fill(image, shot, [...shot.indices.subarray(end - 3, end)], paint);
    canvases[side].getContext("2d")?.putImageData(image, 0, 0);
  });
}

/** @param {boolean} plays */
function play(plays) {
  isPlaying = plays;
  button.textContent = plays ? "Pause" : "Play";
}

/**
 * Shows the chosen reel at its moment.
 * @returns {Promise<void>}
 */
async function load() {
  const chosen = tapes.selectedOptions[0];
  const frames = await unpack(chosen.dataset.reel ?? "");
  // A browser that goes back may choose another meanwhile, and tell nobody.
  if (chosen !== tapes.selectedOptions[0]) return load();
  reel = { frames, first: Number(chosen.dataset.first), fps: Number(chosen.dataset.fps) };
  scrubber.max = String(frames.length - 1);
  position = Math.min(Number(chosen.dataset.moment), frames.length - 1);
  show();
}

/** @param {boolean} isEnlarged */
function setEnlarged(isEnlarged) {
  player.classList.toggle("enlarged", isEnlarged);
  enlarge.textContent = isEnlarged ? "Close" : "Enlarge";
  resize();
}

let lastTick = 0;

/** @param {number} now */
function tick(now) {
  if (isPlaying && isInView && reel.frames.length > 0) {
    const frames = (Math.min(now - lastTick, 100) / 1000) * reel.fps * Number(speeds.value);
    // Else the screen's own unevenness would skip and repeat frames, and look like flicker.
    const isInStep = frames > 0.5 && Math.abs(frames - Math.round(frames)) < 0.15;
    position = (position + (isInStep ? Math.round(frames) : frames)) % reel.frames.length;
    if (Math.floor(position) !== scrubber.valueAsNumber) show();
  }
  lastTick = now;
  requestAnimationFrame(tick);
}

resize();
await load();
tapes.addEventListener("change", load);
[looks, ...pickers].forEach((select) => select.addEventListener("change", show));
button.addEventListener("click", () => play(!isPlaying));
enlarge.addEventListener("click", () => setEnlarged(!player.classList.contains("enlarged")));
all(".to-worst", HTMLButtonElement).forEach((jump, side) =>
  jump.addEventListener("click", () => {
    const worst = [...tapes.options].find(({ dataset }) => Number(dataset.worstOf) === pickers[side].selectedIndex);
    if (!worst) return;
    worst.selected = true;
    play(false);
    load();
  }),
);
scrubber.addEventListener("input", () => {
  play(false);
  position = scrubber.valueAsNumber;
  show();
});
addEventListener("keydown", ({ key }) => key === "Escape" && setEnlarged(false));
addEventListener("resize", resize);
addEventListener("pageshow", load);
new IntersectionObserver((entries) => entries.forEach((entry) => (isInView = entry.isIntersecting))).observe(player);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame(tick);
