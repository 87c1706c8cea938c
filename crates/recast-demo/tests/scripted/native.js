// Drives the program with xdotool, on an X server without a window manager: the window is at 0, 0.
// A stand-in for `zenity` answers the file dialogs with the path that was last left for it.

import { execFile, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const run = promisify(execFile);

export function start(program) {
  const folder = mkdtempSync(`${tmpdir()}/recast-demo-`);
  writeFileSync(`${folder}/zenity`, '#!/bin/sh\ncat "$0.answer"\n', { mode: 0o755 });
  const answer = (name) => writeFileSync(`${folder}/zenity.answer`, `${folder}/${name}`);
  // Without a bus there is no desktop portal, which would be asked first.
  const env = { ...process.env, PATH: `${folder}:${process.env.PATH}`, DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/no-bus` };
  const child = spawn(program, ["--report"], { env, stdio: ["ignore", "pipe", "inherit"] });
  let last = "null";
  createInterface(child.stdout).on("line", (line) => (last = line));
  return {
    state() {
      if (child.exitCode !== null || child.signalCode) throw new Error("the demo has ended");
      return JSON.parse(last);
    },
    click: (x, y, button) => run("xdotool", ["mousemove", x, y, "click", button === "right" ? "3" : "1"]),
    move: (x, y) => run("xdotool", ["mousemove", x, y]),
    scroll: (notches) => run("xdotool", ["click", "--repeat", notches, "4"]),
    screenshot: (path) => run("import", ["-window", "root", path]),
    async choose(name, bytes, action) {
      writeFileSync(`${folder}/${name}`, bytes);
      answer(name);
      await action();
    },
    async receive(action) {
      rmSync(`${folder}/saved`, { force: true });
      answer("saved");
      await action();
      return readFileSync(`${folder}/saved`);
    },
    close() {
      child.kill();
      rmSync(folder, { recursive: true });
    },
  };
}
