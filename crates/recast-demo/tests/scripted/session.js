// Clicks by widget name or by place in the level, on any driver that has `state` and `click`.

import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = Number(process.env.DEMO_PATIENCE_MS ?? 90_000);

export class Session {
  constructor(driver) {
    this.driver = driver;
  }

  async until(what, holds) {
    const state = await this.#poll(what, holds);
    console.log(`ok after ${process.uptime().toFixed(0)} s: ${what}`);
    return state;
  }

  async press(name) {
    const { widgets } = await this.#poll(`the widget ${name}`, (state) => state.widgets[name]);
    await this.#click(widgets[name], "left");
  }

  open(name, content) {
    return this.driver.choose(name, Buffer.from(content), () => this.press("Open"));
  }

  // The bytes that an entry of the Save menu writes.
  async save(entry) {
    await this.press("Save");
    return this.driver.receive(() => this.press(entry));
  }

  async click(point, button = "left") {
    await this.#click(await this.#onScreen(point), button);
  }

  async zoom(point, notches) {
    const [x, y] = (await this.#onScreen(point)).map(Math.round);
    await this.driver.move(x, y);
    await this.driver.scroll(notches);
    await sleep(2000);
  }

  async #onScreen(point) {
    const { camera, picture } = await this.#poll("a camera", (state) => state.camera);
    const along = (axis) => axis.reduce((sum, part, i) => sum + part * (point[i] - camera.eye[i]), 0);
    const [x, y, depth] = camera.axes.map(along);
    const scale = picture.height / 2 / depth;
    return [picture.x + x * scale, picture.y - y * scale];
  }

  async #click(place, button) {
    const [x, y] = place.map(Math.round);
    await this.driver.click(x, y, button);
    // A frame may be under way, so the click is certain to be seen only by the one after it.
    const { frame } = await this.driver.state();
    await this.driver.move(x + 1, y);
    await this.#poll("the click to be handled", (state) => state.frame > frame + 1 && (state.settled || state.progress !== null));
  }

  async #poll(what, holds) {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(30)) {
      const state = await this.driver.state();
      if (state && holds(state)) return state;
      if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}: ${JSON.stringify(state)}`);
    }
  }
}
