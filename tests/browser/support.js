// Makes a page with one of the binaries and opens it in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname, "../..");
const binaries = resolve(root, process.env.IRLENS_BINARIES ?? "target/debug");
const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
assert.ok(executablePath, "put chromium on PATH, or name it in CHROMIUM");

export const scratch = mkdtempSync(join(tmpdir(), "irlens-"));
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Runs a tool in tests/samples with `--out name`, and gives the address of what it wrote. */
export function make(name, tool, ...args) {
  const out = join(scratch, name);
  execFileSync(join(binaries, tool), [...args, "--out", out], { cwd: join(root, "tests/samples") });
  return pathToFileURL(out).href;
}

/** Opens a page for one test, which fails if the page throws, logs an error or fetches anything. */
export async function open(test, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}
