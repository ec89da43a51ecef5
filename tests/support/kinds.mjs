// One invented, healthy server of each kind.
import { zip } from "./archives.mjs";
import { script } from "./replies.mjs";
import { TOOLS, healthy } from "./servers.mjs";

const GO = `package main

import "github.com/mark3labs/mcp-go/mcp"

var forecast = mcp.NewTool("get_forecast", mcp.WithDescription("Gives the forecast."))
`;
const RUST = `#[tool(description = "Gives the forecast.")]\nfn get_forecast() {}\n`;
const CSHARP = `class Tools {
  [McpServerTool, Description("Gives the forecast.")]
  public static string GetForecast() => "";
}
`;
const PYTHON = `@mcp.tool()\ndef get_forecast():\n    """Gives the forecast."""\n`;
const PROJECT = `<Project><PropertyGroup><PackAsTool>true</PackAsTool>
<PackageId>invented.dunes</PackageId></PropertyGroup><ItemGroup>
<PackageReference Include="invented.sand" Version="1.0.0" /></ItemGroup></Project>`;

const goFiles = (name, dependency) => ({
  "go.mod": `module github.com/invented/${name}\n\nrequire ${dependency} v1.0.0\n`,
  "main.go": GO,
});

// What deps.dev says of a package that no other source is asked about.
function described({ bases }, system, name, version, repository) {
  const route = `${bases.deps_dev}/v3/systems/${system}/packages/${encodeURIComponent(name)}`;
  const versionKey = { name, version };
  const links = [{ label: "SOURCE_REPO", url: `https://github.com/invented/${repository}` }];
  return [
    { url: route, json: { versions: [{ versionKey, isDefault: true }] } },
    { url: `${route}/versions/${version}`, json: { versionKey, links, licenses: ["MIT"] } },
    {
      url: `${route}/versions/${version}:dependencies`,
      json: { nodes: [{ versionKey, errors: [] }], edges: [] },
    },
  ];
}

// Gives { kind: { target, repository, installs } }. `installs` is a name that OSV is asked about.
export function publishEveryKind(standIn) {
  const repository = (name, more) => ({ repository: { name: `invented/${name}`, ...more } });
  const bundle = "invented/reefs/releases/download/v1.0.0/reefs.mcpb";
  const endpoint = { url: `${standIn.origin}/mcp`, tools: TOOLS };
  const cargo = { "Cargo.toml": '[package]\nname = "invented-cliffs"\n', "src/main.rs": RUST };
  const python = { registry: "pypi", name: "invented-tides", files: { "tides.py": PYTHON } };
  [
    healthy("weather"),
    healthy("tides", { package: python }),
    {
      ...repository("stars", { files: goFiles("stars", "go.example/lens") }),
      image: { name: "invented/stars", tag: "latest" },
    },
    repository("reefs"),
    repository("winds", { files: goFiles("winds", "go.example/vane") }),
    repository("cliffs", { files: cargo }),
    repository("dunes", { files: { "src/Dunes.csproj": PROJECT, "src/Tools.cs": CSHARP } }),
    repository("moors", { readme: "", files: { "index.js": script(TOOLS) }, refs: ["v1"] }),
    { ...repository("bays"), endpoint, listing: "example.invented/bays" },
  ].forEach((server) => standIn.publish(server));
  standIn.reply(
    ...described(standIn, "go", "github.com/invented/winds", "v1.0.0", "winds"),
    ...described(standIn, "cargo", "invented-cliffs", "1.0.0", "cliffs"),
    ...described(standIn, "nuget", "invented.dunes", "1.0.0", "dunes"),
    {
      url: `${standIn.settings().mirrors["github.com"]}/${bundle}`,
      bytes: zip({
        "manifest.json": JSON.stringify({
          manifest_version: "0.3",
          name: "reefs",
          version: "1.0.0",
          server: { type: "node", entry_point: "index.js" },
        }),
        "index.js": script(TOOLS),
        "node_modules/invented-coral/package.json": '{"name":"invented-coral","version":"1.0.0"}',
      }),
    },
  );
  const kinds = {
    npm: ["npm:@invented/weather", "weather", "@invented/weather"],
    pypi: ["pypi:invented-tides", "tides", "invented-tides"],
    image: ["docker run ghcr.io/invented/stars", "stars", "go.example/lens"],
    bundle: [`https://github.com/${bundle}`, "reefs", "invented-coral"],
    go: ["go run github.com/invented/winds@latest", "winds", "go.example/vane"],
    cargo: ["cargo install invented-cliffs", "cliffs", "pkg:cargo/invented-cliffs"],
    nuget: ["dnx invented.dunes", "dunes", "invented.sand"],
    git: ["npx github:invented/moors#v1", "moors"],
    hosted: ["example.invented/bays", "bays"],
  };
  return Object.fromEntries(
    Object.entries(kinds).map(([kind, [target, name, installs]]) => [
      kind,
      { target, repository: `invented/${name}`, installs },
    ]),
  );
}
