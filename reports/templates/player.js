// Plays the reels of the report. src/page/pictures/clip.rs describes their format.
// The page has the painter's text just above this, in place of the import.
import { coloursAlong, paintFrame } from "./painter.js";

/** A canvas has the screen's pixels, or twice as many on a small one, but no more across than this. */
const MAX_PIXELS = 1100;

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
const [button, judged, enlarge] = all("#play, #judged, #enlarge", HTMLButtonElement);
const [scrubber] = all("input", HTMLInputElement);
const [readout] = all("output", HTMLOutputElement);

/** @type {{frames: import("./painter.js").Frame[], prop: number[], times: number[], fps: number}} */
let reel = { frames: [], prop: [], times: [], fps: 1 };
let orbit = [0, 0];
let isPlaying = false;
let isInView = false;
/** In frames. */
let position = 0;

/** @param {string} text */
function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

const [player] = all("", HTMLElement);
const numbersIn = (text = "") => text.split(" ").map(Number);
const texels = new Uint8Array(await inflate(player.dataset.texels ?? ""));
const paints = [...pickers[0].options].map(({ dataset }) => ({
  texels,
  width: Number(player.dataset.textureWidth),
  isAdditive: player.dataset.additive === "true",
  repeats: dataset.repeats === "true",
  colours: coloursAlong(numbersIn(dataset.colours)),
}));

/** @param {DOMStringMap} data */
async function unpack(data) {
  const numbers = new Int32Array(await inflate(data.reel ?? ""));
  let next = 0;
  /** @param {number} stride */
  const list = (stride) => {
    const values = numbers.subarray(next + 1, (next += 1 + numbers[next]));
    for (let index = stride; index < values.length; index++) values[index] += values[index - stride];
    return values;
  };
  const prop = Array.from(list(3), (part) => part / Number(data.propScale));
  const shot = () => ({ x: list(2), y: list(2), z: list(2), u: list(2), v: list(2), q: list(2), along: list(2), indices: list(6) });
  const frames = [];
  while (next < numbers.length) frames.push({ camera: list(3), character: list(3), shots: paints.map(shot) });
  return { frames, prop, times: numbersIn(data.times), fps: Number(data.fps) };
}

const background = numbersIn(player.dataset.background);
let image = new ImageData(1, 1);
let ground = image.data;

function resize() {
  const { clientWidth, clientHeight } = canvases[0];
  const width = Math.round(Math.min(Math.max(clientWidth * devicePixelRatio, Math.min(2 * clientWidth, 640)), MAX_PIXELS));
  if (width === 0 || clientHeight === 0) return;
  const isEnlarged = player.classList.contains("enlarged");
  image = new ImageData(width, Math.round(width * (isEnlarged ? clientHeight / clientWidth : 3 / 4)));
  ground = image.data.map((_, index) => 255 * (background[index % 4] ?? 1));
  canvases.forEach((canvas) => Object.assign(canvas, { width: image.width, height: image.height }));
  show();
}

function show() {
  const frame = Math.floor(position);
  if (frame >= reel.frames.length) return;
  scrubber.valueAsNumber = frame;
  readout.value = `${reel.times[frame].toFixed(3)} s`;
  pickers.forEach(({ selectedIndex: who }, side) => {
    image.data.set(ground);
    paintFrame(image, reel.frames[frame], reel.frames[frame].shots[who], reel.prop, orbit, looks.value === "view" ? paints[who] : undefined);
    canvases[side].getContext("2d")?.putImageData(image, 0, 0);
  });
}

/** @param {boolean} plays */
function play(plays) {
  isPlaying = plays;
  button.textContent = plays ? "Pause" : "Play";
}

/**
 * Shows the chosen reel at this time, or else at its own moment.
 * @param {number} [time]
 * @returns {Promise<void>}
 */
async function load(time) {
  const chosen = tapes.selectedOptions[0];
  const loaded = await unpack(chosen.dataset);
  // A browser that goes back may choose another meanwhile, and tell nobody.
  if (chosen !== tapes.selectedOptions[0]) return load();
  reel = loaded;
  scrubber.max = String(reel.frames.length - 1);
  position = Math.min(reel.times.filter((own) => own < (time ?? Number(chosen.dataset.moment)) - 1e-4).length, reel.frames.length - 1);
  show();
}

/** Shows a contender on this side, at the frame that a link names. @param {HTMLElement} link @param {number} side */
function follow(link, side) {
  const [panel, number, time] = numbersIn(link.dataset.cue);
  tapes.selectedIndex = number;
  // Beside it stands the first, or the second.
  const other = Number(panel === 0);
  pickers.forEach((picker, own) => (picker.selectedIndex = own === side ? panel : other));
  play(false);
  setOrbit([0, 0]);
  load(time);
}

/** A reel of one moment holds only two contenders, so any other is shown on its motion's own. */
function pick() {
  const { text, dataset: { only } } = tapes.selectedOptions[0];
  if (!only || pickers.every((picker) => numbersIn(only).includes(picker.selectedIndex))) return show();
  tapes.selectedIndex = [...tapes.options].findIndex((option) => option.text === text);
  load(reel.times[Math.floor(position)]);
}

/** @param {number[]} angles */
function setOrbit([yaw, pitch]) {
  orbit = [yaw, Math.min(Math.max(pitch, -Math.PI / 2), Math.PI / 2)];
  judged.hidden = yaw === 0 && pitch === 0;
}

/** @param {number} frame */
function stopAt(frame) {
  play(false);
  position = (frame + reel.frames.length) % reel.frames.length;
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
tapes.addEventListener("change", () => load());
[looks, ...pickers].forEach((select) => select.addEventListener("change", pick));
button.addEventListener("click", () => play(!isPlaying));
enlarge.addEventListener("click", () => setEnlarged(!player.classList.contains("enlarged")));
judged.addEventListener("click", () => {
  setOrbit([0, 0]);
  show();
});
const cues = [...document.querySelectorAll("a")].filter((link) => link.dataset.cue);
cues.forEach((link) => link.addEventListener("click", () => follow(link, numbersIn(link.dataset.cue)[0] === 0 ? 0 : pickers.length - 1)));
all(".to-worst", HTMLButtonElement).forEach((jump, side) =>
  jump.addEventListener("click", () => {
    const worst = cues.find(({ dataset }) => "worst" in dataset && numbersIn(dataset.cue)[0] === pickers[side].selectedIndex);
    if (worst) follow(worst, side);
  }),
);
all(".step", HTMLButtonElement).forEach((step) => step.addEventListener("click", () => stopAt(Math.floor(position) + Number(step.value))));
scrubber.addEventListener("input", () => stopAt(scrubber.valueAsNumber));
for (const canvas of canvases) {
  let last = [0, 0];
  canvas.addEventListener("pointerdown", ({ pointerId, x, y }) => {
    canvas.setPointerCapture(pointerId);
    last = [x, y];
  });
  canvas.addEventListener("pointermove", ({ pointerId, x, y }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    setOrbit([x, y].map((now, axis) => orbit[axis] + (Math.PI * (now - last[axis])) / canvas.clientWidth));
    last = [x, y];
    show();
  });
}
addEventListener("keydown", ({ key }) => key === "Escape" && setEnlarged(false));
addEventListener("resize", resize);
addEventListener("pageshow", () => load());
new IntersectionObserver((entries) => entries.forEach((entry) => (isInView = entry.isIntersecting))).observe(player);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame(tick);
