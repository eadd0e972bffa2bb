// What a checkpoint and the queue cost. The peer is bitprune without them.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { bitprune, type Contender, type Contest, type Venue } from "./contest.js";
import { ours as queens } from "./queens.js";

const SIZE = 19;
const PRINT_FREE_PORT = `const server = net.createServer().listen(0, "127.0.0.1", () => {
  process.stdout.write(String(server.address().port));
  server.close();
})`;
const START_MS = 2000;

/** It runs until the benchmark ends. */
function keepRunning([program = "", ...args]: readonly string[]): void {
  const child = spawn(program, args, { stdio: "ignore" });
  child.unref();
  process.on("exit", () => child.kill("SIGKILL"));
}

function waitForStart(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, START_MS);
}

/** Starts a server and two one-thread workers, and gives the URL. Gives nothing if no server is installed. */
function startQueue(folder: string): string | undefined {
  const server = ["redis-server", "valkey-server"].find((name) => spawnSync(name, ["--version"]).status === 0);
  if (server === undefined) return undefined;
  const port = execFileSync(process.execPath, ["-e", PRINT_FREE_PORT], { encoding: "utf8" });
  const url = `redis://127.0.0.1:${port}`;
  keepRunning([server, "--bind", "127.0.0.1", "--port", port, "--dir", folder, "--appendonly", "yes"]);
  waitForStart();
  for (let worker = 0; worker < 2; worker++) keepRunning(bitprune("worker", "--queue", url, "--threads", "1"));
  waitForStart();
  return url;
}

function withCheckpoint(file: string, threads: string): Contender {
  const contender = queens(SIZE, "--threads", threads, "--checkpoint", file);
  return {
    ...contender,
    check(printed) {
      // The next round must start from nothing.
      rmSync(file);
      return contender.check(printed);
    },
  };
}

export function longRunContests(venue: Venue): Contest[] {
  const checkpoints = ["1", "2"].map(
    (threads): Contest => ({
      name: `long runs checkpoint ${SIZE}, threads ${threads}`,
      prepare: () => ({
        ours: withCheckpoint(join(venue.scratch, "count.ckpt"), threads),
        peers: [{ ...queens(SIZE, "--threads", threads), name: "no checkpoint" }],
      }),
    }),
  );
  const queue: Contest = {
    name: `long runs queue ${SIZE}, two workers`,
    prepare() {
      const url = startQueue(venue.scratch);
      if (url === undefined) return undefined;
      return {
        // Without workers the count would wait for ever.
        ours: queens(SIZE, "--queue", url, "--timeout", "10m"),
        peers: [{ ...queens(SIZE, "--threads", "2"), name: "the local pool of two" }],
      };
    },
  };
  return [...checkpoints, queue];
}
