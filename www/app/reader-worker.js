// The worker around one parser, or the verifier. Its name is the module's.
const ready = import(`./${self.name}.js`).then(async (module) => {
  await module.default();
  return module;
});

addEventListener("message", async ({ data: { bytes, digest, subject }, ports: [reply] }) => {
  reply.postMessage(
    await ready.then((module) => module.inspect(bytes, digest, subject)).catch(() => undefined),
  );
});
