// Works two pages in a browser, on a desktop and on a phone: a report of `homeworld` and `hermite` on `line`
// and `circle`, and a recommendation. A third has a character.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const SCREENS = [{ width: 1400, height: 900 }, { width: 390, height: 844 }];
const quiet = ["--disable-background-networking", "--disable-component-update"];
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: quiet });
const [report, recommendation, character] = process.argv.slice(2).map((path) => pathToFileURL(path).href);
const complaints = [];

async function open(url, viewport) {
  const page = await browser.newPage({ viewport });
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || complaints.push(request.url()));
  await page.goto(url);
  await timeMovesOn(page, "");
  return page;
}

const time = (page) => page.locator("#player output").textContent();
const timeMovesOn = (page, from) =>
  page.waitForFunction((from) => document.querySelector("#player output").value !== from, from);
const click = (page, name) => page.getByRole("button", { name }).first().click();

/** For each canvas: the fraction of it that is drawn, and a sum that any change in its pixels alters. */
const pictures = (page) =>
  page.locator("canvas").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const blues = data.filter((_, index) => index % 4 === 2);
      return [blues.filter((blue) => blue > 100).length / blues.length, blues.reduce((sum, blue, at) => sum + blue * at, 0)];
    }),
  );

async function scrubTo(page, frame) {
  await page.getByRole("slider").fill(String(frame));
  return pictures(page);
}

async function chooseTape(page, label) {
  await scrubTo(page, 7);
  // Two clips may open on the same time.
  await page.locator("#player output").evaluate((output) => (output.textContent = ""));
  await page.getByLabel("Tape", { exact: true }).selectOption({ label });
  await timeMovesOn(page, "");
}

async function checkFirstScreen(page, { width, height }) {
  assert.match(await page.locator(".verdict").textContent(), /^Adopt \w+, with segments=\d+/);
  const parts = await page.locator(".lead-text p, canvas").all();
  assert.ok(parts.length >= 5 && (await page.getByText("Runner-up:").isVisible()));
  const boxes = await Promise.all(parts.map((part) => part.boundingBox()));
  boxes.forEach((box) => assert.ok(box.x + box.width <= width && box.y + box.height <= height, JSON.stringify(box)));
  const [left, right] = boxes.slice(-2);
  assert.ok(left.y === right.y && left.x + left.width <= right.x, "the two are side by side");
  // If the runner-up lost for a fault, it plays the motion that has that.
  const lostOn = (await page.getByText("Runner-up:").locator("..").textContent()).match(/shows .* on (\w+)/);
  if (lostOn) assert.equal(await page.locator("#reel option:checked").textContent(), lostOn[1]);
  await timeMovesOn(page, await time(page));
  assert.equal(await page.locator("main > .charts svg").count(), 3);
}

async function checkLayout(page, { width }) {
  await page.locator(".budgets tbody tr").first().evaluate((row) => {
    document.querySelectorAll("details").forEach((details) => (details.open = true));
    scrollBy(0, row.getBoundingClientRect().top - 70);
  });
  const [nav, header] = await Promise.all(["nav", ".budgets thead th >> nth=1"].map((part) => page.locator(part).boundingBox()));
  assert.ok(nav.y === 0 && Math.abs(header.y - nav.height) < 2, "the navigation and the header stay in sight");
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
  const edges = await page.locator("table").evaluateAll((all) => all.map((table) => table.getBoundingClientRect().right));
  assert.ok(Math.max(...edges) <= width, `a table reaches ${Math.max(...edges)}`);
  await page.evaluate(() => scrollTo(0, 0));
}

/** A trail is 20 widths by 1, in a view of 4 by 3 that is so many widths across. */
function assertDrawn(shown, widthsAcross) {
  const area = 20 / (0.75 * widthsAcross ** 2);
  assert.equal(shown.length, 2);
  shown.forEach(([drawn]) => assert.ok(Math.abs(drawn / area - 1) < 0.1, `${drawn} is drawn, not ${area}`));
}

/** After the action, the player rests at the link's moment, with its contender on this side. */
async function followsCue(page, link, action, side) {
  const [panel, reel, moment] = (await link.getAttribute("data-cue")).split(" ").map(Number);
  await page.locator("#player output").evaluate((output) => (output.textContent = ""));
  await action();
  await page.waitForFunction((moment) => Math.abs(parseFloat(document.querySelector("#player output").value) - moment) < 0.001, moment);
  const chosen = (label) => page.getByLabel(label, { exact: true }).evaluate((select) => select.selectedIndex);
  assert.deepEqual([await chosen(side), await chosen("Tape"), await page.locator("#play").textContent()], [panel, reel, "Play"]);
}

async function checkCharacter(page, screen) {
  await checkLayout(page, screen);
  const rejection = page.locator("#reasons dd", { hasText: "Watch it" }).last();
  const link = rejection.getByRole("link");
  await followsCue(page, link, () => link.click(), "Right");
  assert.ok((await rejection.textContent()).includes(` on ${await page.locator("#reel option:checked").textContent()}`));

  const judged = await pictures(page);
  const canvas = page.locator("canvas").first();
  await canvas.hover();
  const { x, y, width, height } = await canvas.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + 0.8 * width, y + 0.6 * height);
  await page.mouse.up();
  (await pictures(page)).forEach(([drawn, sum], side) => assert.ok(drawn > 0 && sum !== judged[side][1], "both orbit"));
  await click(page, "Judged view");
  assert.deepEqual(await pictures(page), judged);
}

async function checkPlayer(page) {
  await click(page, "Pause");
  const paused = await time(page);
  await page.waitForTimeout(300);
  assert.equal(await time(page), paused);

  await chooseTape(page, "line");
  await page.getByLabel("Left", { exact: true }).selectOption("homeworld");
  await page.getByLabel("Right", { exact: true }).selectOption("hermite");
  // The view's look is a glow that fades: bright along its core, and dim at its edges and its tail.
  const [[glowing]] = await scrubTo(page, 40);
  await page.getByLabel("Look", { exact: true }).selectOption("plain");
  const [[whole]] = await pictures(page);
  assert.ok(glowing > 0.2 * whole && glowing < 0.6 * whole, `${glowing} of ${whole} glows`);
  const [first, next, again] = [await scrubTo(page, 40), await scrubTo(page, 41), await scrubTo(page, 40)];
  // The view has 3 widths to spare: beside the line, and above the circle of 12.
  assertDrawn(first, 23);
  assert.deepEqual(again, first);
  assert.notEqual(next[0][1], first[0][1], "Homeworld's texture jumps from frame to frame");
  await page.getByLabel("Right", { exact: true }).selectOption("homeworld");
  assert.deepEqual(await pictures(page), [first[0], first[0]]);
  await chooseTape(page, "circle");
  assertDrawn(await scrubTo(page, 40), 15 / 0.75);

  await click(page, "Next frame");
  assert.deepEqual(await pictures(page), await scrubTo(page, 41));
  await followsCue(page, page.locator("[data-worst][aria-label^=homeworld]"), () => click(page, "Its worst"), "Left");

  const area = async () => page.locator("canvas").first().boundingBox().then(({ width, height }) => width * height);
  const small = await area();
  await click(page, "Enlarge");
  assert.ok((await area()) > 1.5 * small && (await pictures(page))[0][0] > 0);
  await page.keyboard.press("Escape");
  assert.ok(Math.abs((await area()) / small - 1) < 0.01);
}

/** Going back reloads the page, and the browser may then put back what was chosen. */
async function checkBackButton(page) {
  await chooseTape(page, "circle");
  await page.goto("data:text/html,elsewhere");
  await page.goBack();
  await timeMovesOn(page, "");
  // The browser may put the page back at an earlier scroll position, and the player rests while it is out of sight.
  await page.waitForFunction((from) => {
    scrollTo(0, 0);
    return document.querySelector("#player output").value !== from;
  }, await time(page));
  assert.match(await time(page), /^\d+\.\d+ s$/);
  assert.ok((await pictures(page)).every(([drawn]) => drawn > 0));
  await chooseTape(page, "line");
}

for (const screen of SCREENS) {
  for (const url of [report, recommendation]) {
    const page = await open(url, screen);
    await checkFirstScreen(page, screen);
    await checkLayout(page, screen);
    if (url === report) await checkPlayer(page);
    await checkBackButton(page);
    await page.close();
  }
}
for (const screen of [...SCREENS, { width: 320, height: 568 }, { width: 568, height: 320 }]) {
  await checkCharacter(await open(character, screen), screen);
}
assert.deepEqual(complaints, []);
await browser.close();
