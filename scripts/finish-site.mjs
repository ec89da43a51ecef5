// Trunk's post-build hook. In the staged site it names the code's folder by its digest, lists the files for
// the service worker, compresses the small build, and writes empty settings.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this script; see Trunk.toml");
const isSmall = process.env.TRUNK_PROFILE === "release";
// What is kept between builds and not shipped: compressed files, and the modules' types for tsc.
const kept = "target/wasm/site";

/** @param {string | Buffer} content */
const digest = (content) => createHash("sha256").update(content).digest("hex").slice(0, 12);

/**
 * @param {string} folder
 * @param {string} prefix
 * @returns {[string, Buffer][]}
 */
function filesIn(folder, prefix) {
  const shipped = readdirSync(folder)
    .filter((name) => /\.(html|css|js|svg|wasm)$/.test(name))
    .sort();
  return shipped.map((name) => [prefix + name, readFileSync(join(folder, name))]);
}

/**
 * Compressing a module takes seconds, so the result is kept for the next build.
 * @param {Buffer} content
 */
async function compressed(content) {
  const file = join(kept, `${digest(content)}.br`);
  // The default window is smaller than the engine.
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  if (!existsSync(file)) writeFileSync(file, await promisify(brotliCompress)(content, { params }));
  return readFileSync(file);
}

mkdirSync(kept, { recursive: true });
for (const name of readdirSync(join(site, "app")).filter((name) => name.endsWith(".d.ts"))) {
  copyFileSync(join(site, "app", name), join(kept, name));
}

// Each release's code has a folder of its own, so that no cache can mix two releases.
const sources = [...filesIn(site, ""), ...filesIn(join(site, "app"), "app/")];
const app = `app-${digest(Buffer.concat(sources.map(([, content]) => content)))}/`;
const paths = sources.map(([path]) => path.replace(/^app\//, app));

rmSync(join(site, "app"), { recursive: true });
await Promise.all(
  sources.map(async ([, source], index) => {
    const path = paths[index];
    let content = source;
    if (path.endsWith(".html"))
      content = Buffer.from(source.toString().replaceAll('"app/', `"${app}`));
    if (path === "sw.js") {
      const release = { name: app, files: paths.filter((file) => file !== path) };
      content = Buffer.from(
        source
          .toString()
          .replace(/^const RELEASE = .*$/m, `const RELEASE = ${JSON.stringify(release)};`),
      );
    }
    mkdirSync(dirname(join(site, path)), { recursive: true });
    writeFileSync(join(site, path), content);
    if (isSmall) writeFileSync(join(site, `${path}.br`), await compressed(content));
  }),
);

writeFileSync(join(site, "config.json"), "{}\n");
