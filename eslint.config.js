import js from "@eslint/js";
import globals from "globals";

const inBrowser = [
  "engines/pixi/src/**",
  "engines/vite/src/client.js",
  "examples/vite-game/src/**",
  "proof/stages/**",
];

export default [
  { ignores: ["target/", "out/", "**/dist/"] },
  js.configs.recommended,
  { ignores: inBrowser, languageOptions: { globals: globals.node } },
  { files: inBrowser, languageOptions: { globals: globals.browser } },
];
