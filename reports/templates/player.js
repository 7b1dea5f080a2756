// Plays the reels of the report. src/pictures/reel.rs describes their format.

/** @typedef {{camera: number[], x: Int32Array, y: Int32Array, u: Int32Array, v: Int32Array, weight: Int32Array, indices: Int32Array}} Shot */

const VIEW_WIDTH = 6400;
const ONE = 4096;
const GROUND = [24, 27, 34];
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
const [tapes, speeds] = all("select", HTMLSelectElement);
const [button] = all("button", HTMLButtonElement);
const [scrubber] = all("input", HTMLInputElement);
const [readout] = all("output", HTMLOutputElement);

/** @type {{frames: Shot[][], first: number, fps: number}} */
let reel = { frames: [], first: 0, fps: 1 };
let isPlaying = false;
let isInView = false;
/** In frames. */
let position = 0;

/**
 * @param {string} text
 * @returns {Promise<Shot[][]>}
 */
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const numbers = new Int32Array(await new Response(stream).arrayBuffer());
  let next = 0;
  /** @param {number} stride */
  const list = (stride) => {
    const values = numbers.subarray(next + 1, (next += 1 + numbers[next]));
    for (let index = stride; index < values.length; index++) values[index] += values[index - stride];
    return values;
  };
  const frames = [];
  while (next < numbers.length) {
    frames.push(canvases.map(() => {
      const camera = [numbers[next++], numbers[next++]];
      return { camera, x: list(2), y: list(2), u: list(2), v: list(2), weight: list(2), indices: list(6) };
    }));
  }
  return frames;
}

/**
 * Fills one triangle with the checker. Canvas transforms are affine, so it is done by hand.
 * @param {ImageData} image
 * @param {Shot} shot
 * @param {number[]} corners
 */
function fill({ data, width, height }, shot, corners) {
  const scale = width / VIEW_WIDTH;
  const [ax, bx, cx] = corners.map((at) => (shot.x[at] - shot.camera[0]) * scale + width / 2 - 0.5);
  const [ay, by, cy] = corners.map((at) => (shot.camera[1] - shot.y[at]) * scale + height / 2 - 0.5);
  const [aw, bw, cw] = corners.map((at) => shot.weight[at]);
  const [au, bu, cu] = corners.map((at) => (shot.u[at] / ONE) * shot.weight[at]);
  const [av, bv, cv] = corners.map((at) => (shot.v[at] / ONE) * shot.weight[at]);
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
      const column = Math.floor((16 * (a * au + b * bu + c * cu)) / weight);
      const row = a * av + b * bv + c * cv < weight / 2 ? 0 : 1;
      data.set((column + row) & 1 ? DARK : LIGHT, 4 * (y * width + x));
    }
  }
}

const image = new ImageData(canvases[0].width, canvases[0].height);
const ground = image.data.map((_, index) => GROUND[index % 4] ?? 255);

/** @param {number} frame */
function show(frame) {
  scrubber.valueAsNumber = frame;
  readout.value = `${((reel.first + frame) / reel.fps).toFixed(3)} s`;
  reel.frames[frame].forEach((shot, who) => {
    image.data.set(ground);
    // From the tail on, so that the newer part lies on top.
    for (let end = shot.indices.length; end > 0; end -= 3) fill(image, shot, [...shot.indices.subarray(end - 3, end)]);
    canvases[who].getContext("2d")?.putImageData(image, 0, 0);
  });
}

/** @param {boolean} plays */
function play(plays) {
  isPlaying = plays;
  button.textContent = plays ? "Pause" : "Play";
}

async function load() {
  const chosen = tapes.selectedOptions[0];
  const frames = await unpack(chosen.dataset.reel ?? "");
  if (chosen !== tapes.selectedOptions[0]) return;
  reel = { frames, first: Number(chosen.dataset.first), fps: Number(chosen.dataset.fps) };
  scrubber.max = String(frames.length - 1);
  show((position = 0));
}

let lastTick = 0;

/** @param {number} now */
function tick(now) {
  if (isPlaying && isInView) {
    const frames = (Math.min(now - lastTick, 100) / 1000) * reel.fps * Number(speeds.value);
    // Else the screen's own unevenness would skip and repeat frames, and look like flicker.
    const isInStep = frames > 0.5 && Math.abs(frames - Math.round(frames)) < 0.15;
    position = (position + (isInStep ? Math.round(frames) : frames)) % reel.frames.length;
    if (Math.floor(position) !== scrubber.valueAsNumber) show(Math.floor(position));
  }
  lastTick = now;
  requestAnimationFrame(tick);
}

await load();
tapes.addEventListener("change", load);
button.addEventListener("click", () => play(!isPlaying));
scrubber.addEventListener("input", () => {
  play(false);
  show((position = scrubber.valueAsNumber));
});
new IntersectionObserver(([entry]) => (isInView = entry.isIntersecting)).observe(all("", HTMLElement)[0]);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame(tick);
