// A real Redis or Valkey server on loopback, for the length of one test.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../support/command.js";

export const isInstalled = (program, flag) => spawnSync(program, [flag]).status === 0;

const PROGRAM = ["redis-server", "valkey-server"].find((program) => isInstalled(program, "--version"));

/** Skips the running test and says why, unless CI has promised a server. */
export function skipForWantOf(context, what) {
  if (process.env.BITPRUNE_TEST_REDIS === "required") throw new Error(`this test needs ${what}`);
  process.stderr.write(`Skipped, for want of ${what}: ${context.task.name}\n`);
  context.skip();
}

export async function listening(server = createServer()) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, port: server.address().port };
}

export async function freePort() {
  const { server, port } = await listening();
  await once(server.close(), "close");
  return port;
}

export async function startServer(context, { settings = [], password = undefined } = {}) {
  if (!PROGRAM) skipForWantOf(context, "redis-server or valkey-server");
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--dir", scratchFolder(), "--save", "", ...settings];
  if (password) args.push("--requirepass", password);
  let child: ChildProcess;
  const start = () =>
    new Promise((resolve, reject) => {
      let log = "";
      child = spawn(PROGRAM, args);
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => {
          log += text;
          if (/ready to accept connections/i.test(log)) resolve();
        });
      }
      child.on("close", () => reject(new Error(log)));
    });
  const kill = async () => child.kill("SIGKILL") && once(child, "close");
  await start();
  const redis = new Redis({ host: "127.0.0.1", port, password, retryStrategy: () => 20, maxRetriesPerRequest: null });
  redis.on("error", () => {});
  onTestFinished(async () => {
    redis.disconnect();
    await kill();
  });
  return { url: `redis://127.0.0.1:${port}`, port, redis, start, kill };
}
