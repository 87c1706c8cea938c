// Serves the page on loopback, and drives it in the `chromium` on PATH, or in $CHROMIUM.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { chromium } from "playwright-core";

const SIZE = { width: 1100, height: 600 };
const TYPES = { "index.html": "text/html", "recast-demo.js": "text/javascript", "recast-demo_bg.wasm": "application/wasm" };

async function serve(folder) {
  const server = createServer((request, response) => {
    const name = request.url.split("?")[0].slice(1);
    if (!Object.hasOwn(TYPES, name)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[name] }).end(readFileSync(`${folder}/${name}`));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${Object(server.address()).port}/index.html?report`;
}

export async function start(folder) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  const page = await browser.newPage({ viewport: SIZE });
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(await serve(folder));
  return {
    async state() {
      if (errors.length > 0) throw new Error(errors.join("\n"));
      return JSON.parse(await page.evaluate(() => document.querySelector("canvas").dataset.report ?? "null"));
    },
    click: (x, y, button) => page.mouse.click(x, y, { button }),
    move: (x, y) => page.mouse.move(x, y),
    scroll: (notches) => page.mouse.wheel(0, -100 * notches),
    grow: (pixels) => page.setViewportSize({ ...SIZE, height: SIZE.height + pixels }),
    screenshot: (path) => page.screenshot({ path }),
    close: () => browser.close(),
    drop: (name, text) =>
      page.evaluate((file) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([file.text], file.name));
        document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      }, { name, text }),
    async receive(action) {
      const [download] = await Promise.all([page.waitForEvent("download"), action()]);
      return readFileSync(await download.path());
    },
    async choose(name, buffer, action) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), action()]);
      await chooser.setFiles({ name, buffer, mimeType: "application/octet-stream" });
    },
  };
}
