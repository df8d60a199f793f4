// One line that is rewritten in place, on a terminal only.
import type { Finding } from '../findings/finding.ts';
import type { Statistics } from '../findings/statistics.ts';
import { counted, percent, printable } from './terminal.ts';

const REFRESH_MS = 250;

export class ProgressLine {
  readonly #isShown = process.stderr.isTTY === true && process.env.TERM !== 'dumb';
  #text = '';
  #timer: NodeJS.Timeout | undefined;

  /** The seconds in front of the text go on counting. A command that is quick shows nothing. */
  show(text: string): void {
    if (!this.#isShown) return;
    this.#text = text;
    this.#timer ??= setInterval(() => this.draw(), REFRESH_MS).unref();
  }

  /** For work that keeps the timer from firing. */
  draw(): void {
    const seconds = process.uptime();
    if (this.#timer && seconds * 1000 > REFRESH_MS) this.#write(`${seconds.toFixed(0)} s: ${this.#text}`);
  }

  /** Call it before printing anything else. */
  erase(): void {
    if (this.#timer) this.#write('');
  }

  close(): void {
    this.erase();
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  /** A line that stays. */
  announce(text: string): void {
    if (this.#isShown) this.#write(text, '\n');
  }

  #write(text: string, end = ''): void {
    process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}${end}`);
  }
}

export function warn(message: string): void {
  process.stderr.write(`refute: ${printable(message)}\n`);
}

/** What a command that fuzzes shows as it goes. */
export function fuzzProgress(line: ProgressLine) {
  const start = performance.now();
  return {
    warn(message: string): void {
      line.erase();
      warn(message);
    },
    onNewFinding({ kind, pass, instructions }: Finding): void {
      line.announce(`Found: ${kind} in ${printable(pass)}, ${counted(instructions, 'instruction')}`);
    },
    onProgress({ programs, changed }: Statistics, findings: number): void {
      const rate = Math.round((1000 * programs) / (performance.now() - start));
      line.show(
        `${counted(programs, 'program')}, ${percent(changed, programs)} changed, ${counted(findings, 'finding')}, ${rate} a second`,
      );
    },
  };
}
