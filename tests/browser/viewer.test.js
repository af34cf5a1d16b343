// The viewer of irlens-draw, on the page that its example `phases` makes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { make, open } from "./support.js";

const url = make("phases.html", "examples/phases");

/** Opens the page, and waits until it has come to rest. */
async function viewer(t, hash = "", options = {}) {
  const page = await open(t, url + hash, options);
  await page.waitForFunction(() => location.hash.includes("at="));
  return page;
}

/** Does something that changes the view, and gives the fields of the link that results. */
async function linkAfter(page, action) {
  const before = await page.evaluate(() => location.hash);
  await action();
  await page.waitForFunction((hash) => location.hash !== hash, before);
  return Object.fromEntries(new URLSearchParams(new URL(await page.evaluate(() => location.href)).hash.slice(1)));
}

const selected = (page) => page.textContent("#details h2");
const zoomOf = (link) => Number(link.at.split("_")[2]);
const pixel = (page) => page.evaluate(() => [...document.querySelector("canvas").getContext("2d").getImageData(2, 2, 1, 1).data]);

async function clickMiddle(page) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

test("search finds labels and details, and Enter goes through them", async (t) => {
  const page = await viewer(t);
  await page.keyboard.type("/max.c");
  assert.equal(await page.textContent("#matches"), "5 found");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  assert.equal(await page.textContent("#matches"), "2 of 5");
  assert.equal(await selected(page), "if");
  assert.equal(await page.textContent("#details dd"), "max.c:2");
});

test("the arrow keys walk along edges", async (t) => {
  const page = await viewer(t, "#node=if");
  const visited = [];
  for (const key of ["ArrowDown", "ArrowRight", "ArrowDown", "ArrowUp", "ArrowUp", "ArrowUp"]) {
    await page.keyboard.press(key);
    visited.push(await selected(page));
  }
  assert.deepEqual(visited, ["keep", "clamp", "return", "keep", "if", "start"]);
});

test("the selection stays under the pointer from one diagram to the next", async (t) => {
  const page = await viewer(t, "#at=0_0_0.3");
  await page.keyboard.type("/return\n");
  await page.click("#next");
  assert.equal(await page.textContent("#title"), "After instrumenting");
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#details"));
  await clickMiddle(page);
  assert.equal(await selected(page), "return");
});

test("unchanged diagrams are folded, and a missing node is said to be", async (t) => {
  const page = await viewer(t, "#diagram=1");
  assert.match(await page.textContent("nav details"), /1 unchanged.*After inlining/);
  await page.keyboard.press("n");
  assert.equal(await selected(page), 'log("</script><b>&")');
  await page.keyboard.press("[");
  assert.equal(await page.textContent("#details"), "added is not in this diagram.");
});

test("the view pans, zooms and fits, and its link restores it", async (t) => {
  const page = await viewer(t);
  const zoomed = await linkAfter(page, () => page.keyboard.press("+"));
  const fitted = await linkAfter(page, () => page.click("#fit"));
  assert.ok(zoomOf(zoomed) > zoomOf(fitted));
  const dragged = await linkAfter(page, async () => {
    await page.mouse.move(500, 700);
    await page.mouse.down();
    await page.mouse.move(650, 700);
    await page.mouse.up();
  });
  assert.equal(parseInt(dragged.at), Math.round(parseInt(fitted.at) - 150 / zoomOf(fitted)));

  const again = await viewer(t, `#diagram=1&node=keep&search=clamp&at=${dragged.at}`);
  const link = await linkAfter(again, () => again.keyboard.press("Escape"));
  assert.deepEqual(link, { diagram: "1", at: dragged.at });
});

test("it follows the reader's theme, and switches", async (t) => {
  const page = await viewer(t, "", { colorScheme: "dark" });
  assert.deepEqual(await pixel(page), [0x15, 0x18, 0x1d, 255]);
  await page.click("#theme");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.deepEqual(await pixel(page), [255, 255, 255, 255]);
});
