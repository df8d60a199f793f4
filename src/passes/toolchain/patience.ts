// How long a tool may take on programs that come in batches. A hang is met again and again while it is fuzzed and shrunk, so
// only the first gets the usual time.
const BRIEF_SECONDS = { batch: 3, afterHang: 1, perByte: 1e-5 };

export class Patience {
  #hasHung = false;

  /** Undefined for the usual time. A batch gets less, since one that runs out of it is only split. */
  secondsFor(text: string, isBatch: boolean): number | undefined {
    if (!isBatch && !this.#hasHung) return undefined;
    return (this.#hasHung ? BRIEF_SECONDS.afterHang : BRIEF_SECONDS.batch) + text.length * BRIEF_SECONDS.perByte;
  }

  /** The tool has hung on a program that was alone. */
  lose(): void {
    this.#hasHung = true;
  }
}
