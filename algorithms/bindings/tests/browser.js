// Swings the installed package's sword in Chromium, and leaves a picture of each algorithm's trail in the folder that is named.
// Then holds the shaders' pixels to those of our mesh, and compiles them in WebGPU's compatibility mode.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const ORIGIN = "http://localhost";
const args = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader",
  "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args });
const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
/** @type {string[]} */
const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
// Every request is answered from this folder, so there is no server.
await page.route("**", (route) => route.fulfill({ path: `.${new URL(route.request().url()).pathname}` }));
// The test draws each frame itself, and 30 a second are few enough for the algorithms to differ.
await page.addInitScript(() => {
  /** @type {FrameRequestCallback} */
  let next;
  let time = 0;
  const drawFrame = () => {
    next((time += 1000 / 30));
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(90, 60).getContext("2d"));
    copy.drawImage(canvas, 0, 0, 90, 60);
    // The pixels that are bluer than the sword or the ground.
    return copy.getImageData(0, 0, 90, 60).data.filter((red, at, all) => at % 4 === 0 && all[at + 2] > red + 25).length;
  };
  Object.assign(window, { drawFrame, requestAnimationFrame: (/** @type {FrameRequestCallback} */ callback) => (next = callback) });
});
await page.goto(`${ORIGIN}/node_modules/trailbench/sword.html`);
await page.waitForFunction("document.querySelector('canvas').width === 900", null, { polling: 50 });

/** @param {number} angle @returns {Promise<number>} */
async function pointAt(angle) {
  await page.evaluate(([clientX, clientY]) => dispatchEvent(new PointerEvent("pointermove", { clientX, clientY })), [450 + 250 * Math.cos(angle), 300 - 250 * Math.sin(angle)]);
  return page.evaluate("drawFrame()");
}

for (const algorithm of await page.getByLabel("Algorithm").locator("option").allTextContents()) {
  await page.getByLabel("Algorithm").selectOption(algorithm, { force: true });
  let lit = 0;
  for (let frame = 0; frame < 30; frame++) lit = await pointAt(3.6);
  assert(lit < 20, `${algorithm} shows ${lit} pixels at rest`);
  for (let frame = 1; frame <= 8; frame++) lit = await pointAt(3.6 - 0.5 * frame);
  assert(lit > 200, `${algorithm} shows only ${lit} pixels`);
  await page.screenshot({ path: `${process.argv[2]}/sword-${algorithm}.png` });
}

const counts = await page.evaluate("import('/pixels.js').then((test) => test.countPixels())");
for (const { name, lit, unlike } of counts) assert(lit > 2000 && 50 * unlike < lit, `${name}: ${unlike} of ${lit} pixels differ`);
const shaders = ["scatter", "draw"].map((name) => readFileSync(`libtrailbench/shaders/${name}.wgsl`, "utf8"));
await page.evaluate(`import('/pixels.js').then((test) => test.compileInCompatibilityMode(...${JSON.stringify(shaders)}))`);
await browser.close();
assert.deepEqual(complaints, []);
