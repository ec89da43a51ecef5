// `mcp-vet mcp`, as the official client meets it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARIES, scratchFile, settingsFile, vet } from "../support/programs.mjs";
import { tool } from "../support/replies.mjs";
import { POISON, healthy } from "../support/servers.mjs";
import { StandIn } from "../support/stand-in.mjs";

test("an agent learns outcomes, and none of a server's words or of a local file", async (t) => {
  const standIn = await StandIn.start(t);
  standIn.publish(healthy());
  standIn.publish(healthy("poisoned", { tools: [tool("convert", POISON)] }));
  const client = new Client({ name: "test", version: "1" });
  const args = ["mcp", "--config", settingsFile(t, standIn.settings())];
  await client.connect(new StdioClientTransport({ command: join(BINARIES, "mcp-vet"), args }));
  t.after(() => client.close());
  const ask = (target) => client.callTool({ name: "check_server", arguments: { target } });

  const answer = await ask("npm:@invented/weather\nnpm:@invented/poisoned");
  assert.deepEqual(
    answer.structuredContent.servers.map(({ server, outcome }) => [server, outcome]),
    [
      ["@invented/weather", "verified"],
      ["@invented/poisoned", "serious"],
    ],
  );
  assert.doesNotMatch(JSON.stringify(answer), /id_rsa|convert/);

  standIn.requests.length = 0;
  await ask(scratchFile(t, "list.txt", "npm:@invented/weather"));
  assert.deepEqual(standIn.requests, []);

  const input = JSON.stringify(await client.listTools());
  const { reports } = await vet(t, standIn.settings(), ["check", "-", "--format", "json"], {
    input,
  });
  const text = reports[0].checks.find(({ id }) => id === "hidden_instructions");
  assert.deepEqual([text.status, reports[0].warnings], ["pass", []]);
});
