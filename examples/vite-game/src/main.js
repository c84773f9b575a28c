// The fox runs to the pointer, and collects the coins on the way.

import art from "atlas:../sprites";
import { AnimatedAtlasSprite, AtlasSprite, loadAtlas } from "marquetry-pixi";
import { Application, Text } from "pixi.js";

/** @import { SpriteName } from "atlas:../sprites" */

const [WIDTH, HEIGHT, GROUND] = [624, 432, 384];
/** In pixels a millisecond. */
const SPEED = 0.35;

/** @type {[SpriteName, number, number][]} */
const SCENERY = [
  ["sky/sun", 540, 80],
  ["sky/cloud", 240, 90],
  ["trees/pine", 70, GROUND],
  ["trees/oak", 270, GROUND],
  ["mushrooms/cottage", 500, GROUND],
];

async function main() {
  const app = new Application();
  await app.init({ width: WIDTH, height: HEIGHT, background: "#bfe3f2" });
  document.body.append(app.canvas);
  const atlas = await loadAtlas(art);

  for (const [sprite, x, y] of SCENERY)
    app.stage.addChild(new AtlasSprite({ atlas, sprite, x, y }));
  for (let x = 0; x < WIDTH; x += 48) {
    app.stage.addChild(new AtlasSprite({ atlas, sprite: "tiles/meadow", x, y: GROUND }));
  }
  const coin = new AnimatedAtlasSprite({ atlas, clip: "coin/spin", x: 400, y: GROUND - 30 });
  const fox = new AnimatedAtlasSprite({ atlas, clip: "fox/run", x: 160, y: GROUND + 6 });
  const score = new Text({ text: "0", x: 20, y: 12 });
  app.stage.addChild(coin, fox, score);

  let goal = fox.x;
  app.canvas.addEventListener("pointermove", (event) => (goal = event.offsetX));
  app.ticker.add(({ deltaMS }) => {
    const way = goal - fox.x;
    fox.x += Math.sign(way) * Math.min(Math.abs(way), SPEED * deltaMS);
    fox.player.paused = way === 0;
    if (way !== 0) fox.scale.x = Math.sign(way);
    if (Math.abs(fox.x - coin.x) < 40) {
      score.text = Number(score.text) + 1;
      document.title = `Coins: ${score.text}`;
      coin.x = 40 + ((coin.x + 200 + Math.random() * 200) % (WIDTH - 80));
    }
  });
}

// Not awaited at the top level: in Vite's build, Pixi's renderer would wait for this module for ever.
main();
