// Fills fuzz/corpus from the project's own test examples: node fuzz/seed.mjs
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

/** @param {string} path */
const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

/** @param {string} path a Rust file, whose longer string literals are returned */
function literals(path) {
  const found = [...read(path).matchAll(/r#"(.*?)"#|"((?:[^"\\]|\\.)*)"/gs)];
  /** @param {string} text */
  const unescaped = (text) => text.replace(/\\\n\s*/g, "").replace(/\\(.)/g, (_, letter) => (letter === "n" ? "\n" : letter));
  return found.map(([, raw, plain]) => raw ?? unescaped(plain)).filter((text) => text.length > 24);
}

/** @param {string} name */
const examples = (name) => read(`crates/detect/tests/examples/${name}.txt`).split("\n").map((line) => line.split(" | ")[1]).filter(Boolean);
const scripts = literals("crates/inspect/tests/reading/javascript.rs");

const seeds = {
  pasted_text: read("fuzz/pasted.txt").split("\n\n"),
  text_scanners: [...examples("attacks"), ...examples("honest"), ...literals("crates/detect/tests/text.rs")],
  tool_extraction: [...scripts, ...scripts.map((source) => `\t${source}`), ...literals("crates/inspect/tests/reading/python.rs").map((source) => `#\n${source}`)],
};

for (const [target, texts] of Object.entries(seeds)) {
  const folder = new URL(`corpus/${target}/`, import.meta.url);
  mkdirSync(folder, { recursive: true });
  texts.forEach((text, index) => writeFileSync(new URL(`seed-${index}`, folder), text));
}
