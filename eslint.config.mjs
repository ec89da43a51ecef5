import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "target/", "release/", "fuzz/"] },
  js.configs.recommended,
  { files: ["www/**"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  // These also hold functions that run in the page.
  {
    files: ["tests/browser/**", "tests/support/browser.mjs", "benches/page.mjs"],
    languageOptions: { globals: globals.browser },
  },
];
