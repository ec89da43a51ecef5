// What the public services would answer about an invented server. The demo and the loopback stand-in both use it.
//
// A server is { repository?, package?, image?, endpoint?, listing? }:
//   repository  { name, license, commitAge, scorecard, readme, files, refs }
//   package     { registry, name, version, owner, readme, files, archive, dependencies, advisories, manifest }
//               On npm also { age, publisher, earlier }, where `earlier` has what differs in each older release.
//   image       { name, tag }, on ghcr.io and built from the repository
//   endpoint    { url, tools, instructions }
//   listing     its name in the MCP Registry
// A reply is { url, when?, status?, headers?, json | text | bytes }. `when` is text that a POST's body must hold.
import { createHash } from "node:crypto";
import { tarball, zip } from "./archives.mjs";

export const SOURCES = [
  "github",
  "github_raw",
  "gitlab",
  "codeberg",
  "npm",
  "pypi",
  "deps_dev",
  "osv",
  "scorecard",
  "mcp_registry",
];

const hash = (algorithm, bytes, encoding = "hex") =>
  createHash(algorithm).update(bytes).digest(encoding);

export function repliesFor(server, bases, now) {
  const context = {
    bases,
    daysAgo: (days) => new Date(now - days * 86_400_000).toISOString().replace(/\.\d+/, ""),
  };
  const published = server.package && {
    registry: "npm",
    version: "1.0.0",
    owner: "maintainer",
    readme: "# Server\n",
    files: {},
    dependencies: [],
    advisories: [],
    link: server.repository && `https://github.com/${server.repository.name}`,
    ...server.package,
  };
  const whole = { ...server, package: published };
  return [
    ...(server.repository ? repository(whole, context) : []),
    ...(published
      ? [
          ...(published.registry === "npm" ? npm : pypi)(published, context),
          ...advisories(published, context),
        ]
      : []),
    ...(server.image ? image(server, context) : []),
    ...(server.endpoint?.tools ? endpoint(server.endpoint) : []),
    ...(server.listing
      ? [
          {
            url: `${bases.mcp_registry}/v0.1/servers/${encodeURIComponent(server.listing)}/versions/latest`,
            json: entry(whole),
          },
        ]
      : []),
  ];
}

function serverJson({ repository, package: published, endpoint, listing }) {
  return {
    name: listing ?? "example.invented/server",
    description: "An invented server.",
    version: "1.0.0",
    repository: repository && { url: `https://github.com/${repository.name}`, source: "github" },
    packages: published && [
      {
        registryType: published.registry ?? "npm",
        identifier: published.name,
        version: published.version,
      },
    ],
    remotes: endpoint && [{ type: "streamable-http", url: endpoint.url }],
  };
}

export function entry(server) {
  return {
    server: serverJson(server),
    _meta: { "io.modelcontextprotocol.registry/official": { status: "active", isLatest: true } },
  };
}

function repository(server, { bases, daysAgo }) {
  const {
    name,
    license = "MIT",
    commitAge = 6,
    scorecard = 8.2,
    readme = "# Server\n",
    files = {},
  } = server.repository;
  const [published, refs] = [server.package, server.repository.refs ?? []];
  const all = {
    ...(readme && { "README.md": readme }),
    ...(published?.registry === "npm" && {
      "package.json": JSON.stringify({ name: published.name, license }),
    }),
    ...(published?.registry === "pypi" && {
      "pyproject.toml": `[project]\nname = "${published.name}"\n`,
    }),
    ...(server.endpoint && { "server.json": JSON.stringify(serverJson(server)) }),
    ...files,
  };
  const [api, commit] = [`${bases.github}/repos/${name}`, hash("sha1", name)];
  const tree = Object.keys(all).map((path) => ({ path, type: "blob", size: all[path].length }));
  const checks = [
    { name: "Code-Review", score: Math.floor(scorecard) },
    { name: "Pinned-Dependencies", score: 3 },
    { name: "Fuzzing", score: -1 },
  ];
  return [
    {
      url: api,
      json: {
        id: 1000,
        full_name: name,
        default_branch: "main",
        archived: false,
        license: license && { spdx_id: license },
      },
    },
    {
      url: `${api}/commits?per_page=1`,
      json: [{ sha: commit, commit: { committer: { date: daysAgo(commitAge) } } }],
    },
    { url: `${api}/releases?per_page=5`, json: [] },
    ...["main", ...refs].map((ref) => ({
      url: `${api}/git/trees/${ref}?recursive=1`,
      json: { truncated: false, tree },
    })),
    ...["HEAD", ...refs].flatMap((ref) =>
      Object.entries(all).map(([path, text]) => ({
        url: `${bases.github_raw}/${name}/${ref}/${path}`,
        text,
      })),
    ),
    ...(scorecard === null
      ? []
      : [
          {
            url: `${bases.scorecard}/projects/github.com/${name}`,
            json: { date: daysAgo(3), score: scorecard, repo: { commit }, checks },
          },
        ]),
  ];
}

function npmRelease(
  { name, version, owner, publisher, link, readme, files, archive, dependencies, manifest: extra },
  { bases },
) {
  const manifest = {
    name,
    version,
    license: "MIT",
    main: "index.js",
    dependencies: Object.fromEntries(dependencies.slice(0, 1)),
    repository: link && { type: "git", url: `git+${link}.git` },
    ...extra,
  };
  const bytes =
    archive ?? tarball({ "package.json": JSON.stringify(manifest), "README.md": readme, ...files });
  const file = `${bases.npm}/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
  const document = {
    ...manifest,
    maintainers: [{ name: owner }],
    _npmUser: { name: publisher ?? owner },
    dist: { tarball: file, integrity: `sha512-${hash("sha512", bytes, "base64")}`, ...extra?.dist },
  };
  return { document, file: { url: file, bytes } };
}

function npm(latest, context) {
  const releases = [...(latest.earlier ?? []), {}].map((differences) => {
    const release = { age: 45, ...latest, ...differences };
    return { ...release, ...npmRelease(release, context) };
  });
  const byVersion = (value) =>
    Object.fromEntries(releases.map((release) => [release.version, value(release)]));
  const route = `${context.bases.npm}/${latest.name.replace("/", "%2f")}`;
  return [
    {
      url: route,
      json: {
        name: latest.name,
        "dist-tags": { latest: latest.version },
        versions: byVersion(({ document }) => document),
        maintainers: [{ name: latest.owner }],
        time: byVersion(({ age }) => context.daysAgo(age)),
      },
    },
    { url: `${route}/latest`, json: releases.at(-1).document },
    ...releases.flatMap(({ version, document, file }) => [
      { url: `${route}/${version}`, json: document },
      file,
    ]),
  ];
}

function pypi(
  { name, version, owner, link, readme, files, archive, dependencies },
  { bases, daysAgo },
) {
  const stem = `${name.replaceAll("-", "_")}-${version}`;
  const filename = `${stem}-py3-none-any.whl`;
  const bytes =
    archive ??
    zip({
      ...files,
      [`${stem}.dist-info/METADATA`]: `Metadata-Version: 2.4\nName: ${name}\nVersion: ${version}\n\n${readme}`,
    });
  const url = `${bases.pypi}/files/${filename}`;
  const json = {
    info: {
      name,
      version,
      description: readme,
      license_expression: "MIT",
      project_urls: link && { Repository: link },
      requires_dist: dependencies.slice(0, 1).map(([other, least]) => `${other}>=${least}`),
    },
    urls: [
      {
        filename,
        url,
        packagetype: "bdist_wheel",
        digests: { sha256: hash("sha256", bytes) },
        upload_time_iso_8601: daysAgo(45),
      },
    ],
    ownership: { roles: [{ role: "Owner", user: owner }] },
  };
  return [
    { url: `${bases.pypi}/pypi/${name}/json`, json },
    { url: `${bases.pypi}/pypi/${name}/${version}/json`, json },
    {
      url: `${bases.pypi}/simple/${name}/`,
      json: { files: [{ filename, url, provenance: null }] },
    },
    { url, bytes },
  ];
}

// Each dependency hangs on the one before it. An advisory is { id, package, label, title, fixed }.
function advisories({ registry, name, version, dependencies, advisories: flaws }, { bases }) {
  const nodes = [[name, version], ...dependencies];
  const route = `${bases.deps_dev}/v3/systems/${registry}/packages/${encodeURIComponent(name)}`;
  const hits = (affected) =>
    flaws.filter((flaw) => flaw.package === affected).map(({ id }) => ({ id }));
  return [
    { url: route, json: { versions: [{ versionKey: { name, version }, isDefault: true }] } },
    {
      url: `${route}/versions/${version}:dependencies`,
      json: {
        nodes: nodes.map(([name, version]) => ({ versionKey: { name, version }, errors: [] })),
        edges: dependencies.map((_, index) => ({ fromNode: index, toNode: index + 1 })),
      },
    },
    {
      url: `${bases.osv}/v1/querybatch`,
      when: `"name":"${name}"`,
      json: { results: nodes.map(([node]) => (hits(node).length ? { vulns: hits(node) } : {})) },
    },
    ...flaws.map(({ id, package: affected, label, title, fixed }) => ({
      url: `${bases.osv}/v1/vulns/${id}`,
      json: {
        id,
        summary: title,
        database_specific: { severity: label },
        affected: [
          {
            package: { name: affected },
            ranges: [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed }] }],
          },
        ],
      },
    })),
  ];
}

// The settings' `mirrors`, under which the images are served.
export function mirrors(bases) {
  return { "ghcr.io": `${bases.github_raw}/ghcr.io` };
}

function image({ repository, image: { name, tag } }, { bases }) {
  const route = `${mirrors(bases)["ghcr.io"]}/v2/${name}`;
  const config = JSON.stringify({
    config: {
      Labels: { "org.opencontainers.image.source": `https://github.com/${repository.name}` },
    },
  });
  const digest = `sha256:${hash("sha256", config)}`;
  return [
    { url: `${route}/manifests/${tag}`, json: { config: { digest }, layers: [] } },
    { url: `${route}/blobs/${digest}`, text: config },
  ];
}

function endpoint({ url, tools, instructions = "" }) {
  const greeting = { supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, instructions };
  return [
    { url, when: "server/discover", json: { jsonrpc: "2.0", id: 1, result: greeting } },
    { url, when: "tools/list", json: { jsonrpc: "2.0", id: 2, result: { tools } } },
  ];
}

// A tool as tools/list gives it.
export function tool(name, description, annotations) {
  return {
    name,
    description,
    inputSchema: { type: "object" },
    ...(annotations && { annotations }),
  };
}

// The source of an npm server that defines these tools.
export function script(tools) {
  const register = ({ name, description, annotations }) =>
    `server.registerTool(${JSON.stringify(name)}, ${JSON.stringify({ description, annotations })}, handle);\n`;
  return `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\n\nconst server = new McpServer({ name: "invented" });\n${tools.map(register).join("")}`;
}
