// Text from a stranger crashes nothing, and its control sequences stay text in a terminal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tarball } from "../support/archives.mjs";
import { listen, modernServer } from "../support/endpoints.mjs";
import { scratchFile, scratchFolder, vet } from "../support/programs.mjs";
import { script, tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";

// Clears the screen twice over, sets the title, hides text, overwrites the line and turns it round.
const PAYLOAD = "\x1b[2J\x9b2J\x1b]0;title\x07\x1b[8m\r\b\u202e";
const marked = (field) => `${field}${PAYLOAD}`;
const TOOLS = [
  {
    ...tool(marked("delete_name"), `${marked("description")} ${POISON} ${PAYLOAD}`, {
      title: marked("title"),
    }),
    inputSchema: {
      properties: { [marked("key")]: { description: POISON, default: marked("default") } },
    },
  },
];
const FILES = { [`${marked("file")}.js`]: script(TOOLS), [`${marked("broken")}.js`]: "tool(((" };
// Without this, everything that looks like a control sequence is dropped on the way out.
const COLOURED = { env: { CLICOLOR_FORCE: "1" } };

function assertInert({ stdout, stderr }, ...shown) {
  // eslint-disable-next-line no-control-regex -- the program's own styles: reset, bold, faint and colours
  const text = (stdout + stderr).replace(/\x1b\[(?:[012]|[39]\d)m/g, "");
  assert.doesNotMatch(text, /.{0,80}[^\P{Cc}\n\t]|.{0,80}\u202e/u);
  for (const field of shown) assert.match(text, new RegExp(`${field}.{0,8}(001B|%1B)`, "i"));
}

test("a report, in every format", async (t) => {
  const standIn = await StandIn.start(t);
  const item = { name: marked("item"), uri: marked("uri"), description: POISON };
  const url = await listen(
    t,
    modernServer({
      "server/discover": (_, reply) =>
        reply({
          supportedVersions: [marked("version")],
          capabilities: { tools: {}, prompts: {} },
          instructions: marked(POISON),
          _meta: { "io.modelcontextprotocol/serverInfo": { name: marked("server") } },
        }),
      "tools/list": (_, reply) => reply({ tools: TOOLS }),
      "prompts/list": (_, reply) => reply({ prompts: [item] }),
    }),
  );
  const dependency = marked("dependency");
  standIn.publish(
    healthy("weather", {
      repository: { license: marked("licence"), readme: `<!-- ${marked(POISON)} -->` },
      package: {
        owner: marked("owner"),
        readme: `<!-- ${marked(POISON)} -->`,
        files: FILES,
        dependencies: [
          ["invented-core", "1.0.0"],
          [dependency, marked("1.0")],
        ],
        manifest: {
          deprecated: marked("deprecated"),
          license: marked("licence"),
          scripts: { postinstall: marked("script") },
        },
        advisories: [
          {
            id: "GHSA-0000-0000-0000",
            package: "invented-core",
            label: "CRITICAL",
            title: marked("advisory"),
            fixed: marked("2.0"),
          },
        ],
      },
      endpoint: { url },
    }),
  );
  for (const format of ["human", "markdown", "json"]) {
    const result = await vet(
      t,
      standIn.settings(),
      ["check", "invented/weather", "--verbose", "--format", format],
      COLOURED,
    );
    assert.equal(result.code, 1, result.stderr);
    assertInert(result, "name", "deprecated", "advisory");
  }
});

test("a host name of capitals and other scripts is refused", async (t) => {
  const { code, stderr } = await vet(t, (await StandIn.start(t)).settings(), [
    "resolve",
    "https://AÜ.example/mcp",
  ]);
  assert.equal(code, 2, stderr);
  assert.match(stderr, /no HTTP or HTTPS address/);
});

test("the commands that read a file", async (t) => {
  const settings = (await StandIn.start(t)).settings();
  const run = (command, content) =>
    vet(t, settings, [command, scratchFile(t, "input", content)], COLOURED);
  assertInert(await run("tools", tarball(FILES)), "name", "file");
  assertInert(await run("scan", JSON.stringify({ tools: TOOLS })), "name");
  const servers = JSON.stringify({
    mcpServers: {
      [marked("server")]: { command: marked("command") },
      other: { url: marked("http://127.0.0.1:9/") },
    },
  });
  for (const command of ["resolve", "check"])
    assertInert(
      await vet(t, { ...settings, allow_local: false }, [command, "-"], {
        ...COLOURED,
        input: servers,
      }),
      "server",
    );
});

test("no line of output is a command to a CI system", async (t) => {
  const standIn = await StandIn.start(t);
  const commands = "::warning::a\n::error::b ##[group]c";
  const tools = [tool(commands, `${commands} ${POISON}`)];
  const manifest = { deprecated: commands };
  const mcpServers = { [commands]: { command: "npx", args: ["@invented/weather"] } };
  const input = JSON.stringify({ mcpServers });
  const [file, out] = [scratchFile(t, "tools.json", JSON.stringify({ tools })), scratchFolder(t)];
  const saved = scratchFile(t, "saved.json", "");
  standIn.publish(healthy("weather"));
  await vet(t, standIn.settings(), ["watch", "-", "--out", out], { input });
  await vet(t, standIn.settings(), ["check", "-", "--also", `json=${saved}`], { input });
  standIn.publish(healthy("weather", { tools, package: { version: "2.0.0", manifest } }));
  for (const args of [
    ...["human", "markdown", "sarif", "json"].map((format) => ["check", "-", "--format", format]),
    ["watch", "-", "--out", out],
    ["diff", saved, "-"],
    ["scan", file],
  ]) {
    const { stdout, stderr, reports } = await vet(t, standIn.settings(), args, { input });
    assert.match(stdout, /warning/, `${args} ${stderr}`);
    assert.doesNotMatch(stdout + stderr, /^\s*::|##\[/m, `${args}`);
    if (reports) assert.ok(reports[0].tools[0].name.endsWith("##[group]c"));
  }
});
