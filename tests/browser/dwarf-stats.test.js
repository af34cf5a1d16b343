import assert from "node:assert/strict";
import { test } from "node:test";
import { make, open } from "./support.js";

const report = ["dwarf-stats", "report", "dwarf/bin/c-gcc-dw5.elf", "--by", "function"];
const url = make("size.html", ...report, "--source-root", "dwarf");

test("areas are in proportion to bytes", async (t) => {
  const page = await open(t, url);
  const area = async (locator) => {
    const { width, height } = await locator.boundingBox();
    return width * height;
  };
  const share = (await area(page.locator('[title^="run\\a"]'))) / (await area(page.locator("#map")));
  assert.ok(Math.abs(share - 167 / 799) < 0.01, `run has ${share} of the map`);
});

test("a click zooms in and shows the line, and Escape zooms out", async (t) => {
  const page = await open(t, url);
  await page.locator('[title^="hash\\a"]').click({ position: { x: 8, y: 8 } });
  assert.deepEqual(await page.locator("#trail button").allTextContents(), ["c-gcc-dw5.elf", "hash"]);
  await page.locator('[title^="lib.c:5\\a"]').click();
  assert.deepEqual(await page.locator(".chosen span").allTextContents(), ["18", "5", "    while (*s)"]);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("#trail button").count(), 1);
});

test("a missing source is said, and its lines still have their bytes", async (t) => {
  const page = await open(t, make("bare.html", ...report));
  assert.match(await page.locator("#lines p").textContent(), /source not found/);
  assert.ok((await page.locator(".line").count()) > 5);
});

test("a file's box shows its name, and its path when pointed at", async (t) => {
  const page = await open(t, make("files.html", ...report.slice(0, 3)));
  assert.equal(await page.locator('[title^="src/lib.c\\a"]').textContent(), "279 lib.c");
});
