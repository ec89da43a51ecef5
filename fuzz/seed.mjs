// Fills fuzz/corpus from the project's own test examples: node fuzz/seed.mjs
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { tarball, zip } from "../tests/support/archives.mjs";

/** @param {string} path */
const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

/** @param {string} path a Rust file, whose longer string literals are returned */
function literals(path) {
  const found = [...read(path).matchAll(/r#+"(.*?)"#(?!\/)|"((?:[^"\\]|\\.)*)"/gs)];
  /** @param {string} text */
  const unescaped = (text) => text.replace(/\\\n\s*/g, "").replace(/\\(.)/g, (_, letter) => (letter === "n" ? "\n" : letter));
  return found.map(([, raw, plain]) => raw ?? unescaped(plain)).filter((text) => text.length > 24);
}

/** @param {string} name */
const examples = (name) => read(`crates/detect/tests/examples/${name}.txt`).split("\n").map((line) => line.split(" | ")[1]).filter(Boolean);

/** For each file name of `tool_extraction`, in its order: the tests to take examples from, and what makes a file of one. */
const SOURCES = [
  ["javascript", "#"],
  ["javascript", "#"],
  ["python", "#"],
  ["go", 'package a\nimport "github.com/mark3labs/mcp-go/mcp"\n#\n'],
  ["rust", "#"],
  ["csharp", "partial class A {\n#\n}"],
  ["java", "class A {\n#\n}"],
  ["openapi", "#"],
  ["openapi", "#"],
];
const sources = SOURCES.flatMap(([tests, file], choice) =>
  literals(`crates/inspect/tests/reading/${tests}.rs`).map((text) => String.fromCharCode(choice) + file.replace("#", () => text)),
);

const server = { type: "node", entry_point: "index.js", mcp_config: { command: "npx", args: ["-y", "tides@1"] } };
const manifest = JSON.stringify({ name: "tides", version: "1.0.0", server, tools: [{ name: "tides" }], prompts: [{ text: "Plan a trip." }] });
const files = { "manifest.json": manifest, "package.json": '{"name": "tides"}', "index.js": "s.tool('tides', 'Gives tides.', {}, h)" };

const seeds = {
  pasted_text: read("fuzz/pasted.txt").split("\n\n"),
  text_scanners: [...examples("attacks"), ...examples("honest"), ...literals("crates/detect/tests/text.rs")],
  tool_extraction: sources,
  archives: [manifest, zip(files), tarball(files), gunzipSync(tarball(files))],
};

for (const [target, texts] of Object.entries(seeds)) {
  const folder = new URL(`corpus/${target}/`, import.meta.url);
  mkdirSync(folder, { recursive: true });
  texts.forEach((text, index) => writeFileSync(new URL(`seed-${index}`, folder), text));
}
