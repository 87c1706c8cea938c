// Uses every tool and every view on the village, for somebody to look at.

import { setTimeout as sleep } from "node:timers/promises";

const VIEWS = ["Level", "Voxels", "Ground", "Distance", "Regions", "Contours", "Polygons", "Detail", "Tiles"];

export async function tour(demo, picture) {
  const use = async (tool, ...points) => {
    await demo.press(tool);
    for (const point of points) await demo.click(point);
    await demo.until(tool, (state) => state.settled);
  };
  const show = async (tool, ...points) => {
    await use(tool, ...points);
    await picture(tool.toLowerCase().replaceAll(" ", "-"));
  };
  await demo.press("Samples");
  await use("village.obj");
  for (const view of VIEWS) await show(view);
  await use("Navmesh");

  await show("Path", [18, 0, 31], [79, 5, 23]);
  await show("Raycast", [30, 0, 22]);
  await show("Nearest wall", [59, 0, 38]);
  await use("Paths", [79, 5, 23]);
  await show("Volumes", [58, 0, 49], [66, 0, 48], [68, 0, 56], [59, 0, 57], [58, 0, 49]);
  await show("Flags");
  await use("Navmesh");
  await show("Links", [43, 0, 28], [56, 0, 27]);
  await use("Remove all");
  await show("Tile highlight", [36, 0, 36]);
  await show("Tile edit", [46, 0, 14], [46, 0, 20], [46, 0, 46]);
  await show("Islands");
  await use("Navmesh");
  await show("Prune", [30, 0, 33]);
  await use("Restore all");
  await use("Tile edit");
  await use("Restore all");
  await use("Obstacles", [38, 0, 30]);
  await use("Turned box", [63, 0, 30]);
  await picture("obstacles");

  await demo.zoom([50, 0, 33], 1);
  await use("Crowd", [28, 0, 30], [40, 0, 54], [36, 0, 8]);
  await demo.click([72, 0, 38], "right");
  await sleep(9000);
  await use("Pause");
  await picture("crowd");
  await use("Path");
  await show("Costs and flags");
}
