// Packages of 14 MB times `scale`, for benchmarks: a 3.6 MB bundle, and the rest in files of 50 kB. All of it is code.
import { tarball } from "./archives.mjs";
import { script, tool } from "./replies.mjs";

export const TOOL_COUNT = 25;
const numbers = Array.from({ length: TOOL_COUNT }, (_, n) => n);

const LANGUAGES = {
  js: {
    server: script(numbers.map((n) => tool(`get_item_${n}`, `Gives item number ${n}.`))),
    unit: (n) => `function step${n}(input, options = {}) {
  const rows = input.items.filter((item) => item.size > ${n % 97});
  if (!rows.length) throw new Error("Nothing to do in step ${n}");
  return { id: "s${n}", total: rows.reduce((sum, row) => sum + row.size, options.start ?? 0) };
}
`,
  },
  py: {
    server: `from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("large")\n${numbers.map((n) => `@mcp.tool()\ndef get_item_${n}():\n    """Gives item number ${n}."""\n`).join("")}`,
    unit: (n) => `def step${n}(source, start=0):
    rows = [item for item in source.items if item.size > ${n % 97}]
    if not rows:
        raise ValueError("Nothing to do in step ${n}")
    return {"id": "s${n}", "total": start + sum(row.size for row in rows)}
`,
  },
};

/** With `allRelevant`, every file speaks of tools, so that none can be left unparsed. */
export function largePackage(extension, scale, { allRelevant = false, extra = {} } = {}) {
  const { server, unit } = LANGUAGES[extension];
  let count = 0;
  const heading = allRelevant ? "toolCount = 0\n" : "";
  const code = (bytes) =>
    heading +
    Array.from({ length: Math.ceil(bytes / unit(99_999).length) }, () => unit(count++)).join("");
  const files = { [`index.${extension}`]: server, ...extra };
  for (let n = 0; n < scale; n++) files[`lib/bundle${n}.${extension}`] = code(3.6e6);
  for (let n = 0; n < 208 * scale; n++) files[`lib/part${n}.${extension}`] = code(50_000);
  return tarball(files);
}
