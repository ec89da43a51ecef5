import { after } from "node:test";
import { launch, openPage, staticHost, visit } from "../support/browser.mjs";
import { serve } from "../support/programs.mjs";
import { StandIn } from "../support/stand-in.mjs";

export const browser = await launch();
after(() => browser.close());

// The page, open, on a static host or behind `mcp-vet serve`, with all its sources on a loopback stand-in.
export async function start(
  test,
  { servers = [], proxy = false, settings, context, query = "", before } = {},
) {
  const standIn = await StandIn.start(test);
  servers.forEach((server) => standIn.publish(server));
  const host = await (proxy ? serve : staticHost)(test, standIn.settings(settings));
  const page = await openPage(test, browser, context);
  await before?.({ page, standIn, host });
  await visit(page, host.url + query);
  return { page, standIn, host };
}
