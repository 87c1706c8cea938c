// Works the demo with real mouse input, and checks the state that it reports.
//
//   node run.js browser PAGE_FOLDER [SCREENSHOT_FOLDER]
//   xvfb-run -s '-screen 0 1440x860x24' node run.js native PROGRAM [SCREENSHOT_FOLDER]
//
// With a screenshot folder it goes on through every tool and view, and saves a picture of each.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";

import { Session } from "./session.js";

const [kind, location, pictures] = process.argv.slice(2);
const { start } = await import({ browser: "./browser.js", native: "./native.js" }[kind]);

const floor = (x, z) => `v 0 0 0\nv 0 0 ${z}\nv ${x} 0 ${z}\nv ${x} 0 0\nf 1 2 3 4\n`;

async function loadAndBake(demo) {
  await demo.until("the baked village", (state) => state.polygons > 100 && state.settled);
  await demo.open("yard.obj", floor(28, 14));
  await demo.until("another level", (state) => state.level === "yard.obj" && state.bakes === 2);
  await demo.press("Bake");
  await demo.until("a second bake of it", (state) => state.bakes === 3 && state.polygons > 0);
}

async function pathAroundAnObstacle(demo) {
  await demo.click([6, 0, 7]);
  await demo.click([22, 0, 7]);
  const before = await demo.until("three paths", (state) => state.paths.length === 3);
  assert(Math.abs(before.paths[0].length - 16) < 0.2, "open ground gives a straight path");

  await demo.press("Obstacles");
  await demo.click([14, 0, 7]);
  const after = await demo.until("a detour", (state) => state.paths[0]?.length > 16.5);
  assert(after.obstacles === 1 && after.paths.every((path) => !path.partial));
}

async function crowd(demo) {
  await demo.press("Crowd");
  await demo.click([6, 0, 7]);
  await demo.until("agents", (state) => state.agents === 12);
  await demo.click([22, 0, 7], "right");
  await demo.until("the crowd to arrive", (state) => state.arrived === 12);
  await demo.press("Remove all");
}

async function files(demo) {
  await demo.open("broken.obj", "v 0 0 0\nf 1 2 3\n");
  const refused = await demo.until("a message", (state) => state.problem?.includes("broken.obj"));
  assert(refused.level === "yard.obj" && refused.polygons > 0 && refused.paths.length === 3, "the level stays");

  const scene = await demo.save("Scene for landmark-cli bake");
  assert.match(scene.toString(), /yard\.obj[^]*\[\[obstacles\]\]/);
  await demo.open("mesh.bin", await demo.save("Navmesh for C++ Detour"));
  const loaded = await demo.until("the saved mesh", (state) => state.level === "mesh.bin");
  assert.equal(loaded.polygons, refused.polygons);
}

async function cancel(demo) {
  await demo.open("plain.obj", floor(3000, 3000));
  await demo.until("progress", (state) => state.level === "plain.obj" && state.progress > 0);
  await demo.press("Cancel");
  await demo.until("the bake to stop", (state) => state.progress === null && state.polygons === null);
}

async function dropAndResize(demo, page) {
  await page.drop("mine.obj", floor(9, 9));
  const { picture } = await demo.until("a dropped level", (state) => state.level === "mine.obj" && state.polygons > 0);
  await page.grow(100);
  await demo.until("a taller picture", (state) => state.picture.height === picture.height + 100);
}

const driver = await start(location);
try {
  const demo = new Session(driver);
  for (const part of [loadAndBake, pathAroundAnObstacle, crowd, files, cancel]) await part(demo);
  if (kind === "browser") await dropAndResize(demo, driver);
  if (pictures) {
    mkdirSync(pictures, { recursive: true });
    const { tour } = await import("./tour.js");
    await tour(demo, (name) => driver.screenshot(`${pictures}/${name}.png`));
  }
} finally {
  await driver.close();
}
console.log(`The ${kind} run passed.`);
