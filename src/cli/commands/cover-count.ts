import type { Command } from "commander";
import { coverCountJob } from "../../cover/count.js";
import { runCount } from "../../run/count.js";
import { addCoverInput, type CoverFlags, readCoverInput } from "../cover-input.js";
import type { ExitCode } from "../exit.js";
import { addCommonFlags } from "../flags.js";
import { Session } from "../session.js";

export function define(command: Command): void {
  command.summary("count the exact covers of a problem").description("Print how many exact covers a problem has.");
  addCoverInput(command);
  addCommonFlags(command, "bitprune cover count tiling.dlx");
}

export function run(command: Command): Promise<ExitCode> {
  const flags = command.opts<CoverFlags>();
  return Session.around(flags, async (session) => {
    const { flat } = await readCoverInput(session, command.args[0], flags.from);
    const job = await coverCountJob(flat, { ...session.run, engine: flags.engine });
    const count = String(await runCount(job, session.run));
    await session.write(
      `${flags.format === "json" ? JSON.stringify({ count, engine: job.spec.hint.engine }) : count}\n`,
    );
  });
}
