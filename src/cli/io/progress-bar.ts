import { createRequire } from "node:module";
import type * as CliProgress from "cli-progress";
import type { Progress } from "../../run/options.js";
import { Pace } from "../pace.js";
import { isTerminal, STDERR, standardStream } from "./streams.js";

/** Work that ends sooner needs no bar. */
const QUIET_MS = 1000;
const REDRAW_MS = 200;
const BAR_WIDTH = 24;

/** To the second, so that a bar is seen to move. */
function describeClock(seconds: number): string {
  const whole = Math.ceil(seconds);
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  const hours = Math.floor(whole / 3600);
  return hours < 48 ? `${hours}h ${Math.floor((whole % 3600) / 60)}m` : `${Math.round(hours / 24)} days`;
}

/** A bar on standard error, if that is a terminal. */
export class ProgressBar {
  readonly #timer: NodeJS.Timeout | undefined;
  #bar: CliProgress.SingleBar | undefined;
  readonly #pace: Pace = new Pace();
  #status: string | undefined;
  #hiddenUntil: number = performance.now() + QUIET_MS;

  constructor() {
    if (isTerminal(STDERR)) this.#timer = setInterval(() => this.#draw(), REDRAW_MS).unref();
  }

  get isShown(): boolean {
    return this.#bar !== undefined;
  }

  update(progress: Progress): void {
    this.#pace.update(progress);
  }

  /** Shows this text in place of the bar. */
  showStatus(status: string): void {
    this.#status = status;
  }

  /** Clears the bar's line for other text. It comes back once the terminal has been quiet for a moment. */
  hide(): void {
    this.#bar?.stop();
    this.#bar = undefined;
    this.#hiddenUntil = Math.max(this.#hiddenUntil, performance.now() + REDRAW_MS);
  }

  close(): void {
    clearInterval(this.#timer);
    this.hide();
  }

  #draw(): void {
    if (performance.now() < this.#hiddenUntil) return;
    if (!this.#bar) {
      const { SingleBar, Format, Presets }: typeof CliProgress = createRequire(import.meta.url)("cli-progress");
      const format: CliProgress.GenericFormatter = (options) => {
        if (this.#status !== undefined) return `${describeClock(process.uptime())}: ${this.#status}`;
        const { done, fraction } = this.#pace.latest;
        if (fraction === undefined) return `${done.toLocaleString("en")} done in ${describeClock(process.uptime())}`;
        return `${Format.BarFormat(fraction, options)} ${(100 * fraction).toFixed(1)}%  ${this.#timeLeft()}`;
      };
      const options = {
        format,
        stream: standardStream("stderr"),
        barsize: BAR_WIDTH,
        clearOnComplete: true,
        linewrap: true,
        gracefulExit: false,
      };
      this.#bar = new SingleBar(options, Presets.shades_classic);
      this.#bar.start(1, 0);
    }
    this.#bar.render();
  }

  #timeLeft(): string {
    const seconds = this.#pace.secondsLeft();
    return seconds === undefined ? "estimating the time" : `about ${describeClock(seconds)} left`;
  }
}
