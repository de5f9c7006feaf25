// Keeps a move going at the chosen speed, in slices short enough for the worker to answer between them.

import type { Machine } from "./wasm";

/** Milliseconds of work between two polls of the worker's messages. */
const TURN = 8;
const SMALLEST_SLICE = 500;
const LARGEST_SLICE = 1_000_000;
/** Up to this speed a step is a whole line, which the eye can follow. */
export const FASTEST_BY_LINE = 100;
/** Up to this speed every instruction is remembered and checked. */
const FASTEST_WATCHED = 100_000;

export class Runner {
  /** Steps a second. Null is flat out. */
  #speed: number | null = null;
  #isPaced = false;
  #slice = SMALLEST_SLICE;
  /** When the work done so far should have finished. */
  #due = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** A timer of 0 is held back for 4 ms, and a message is not. */
  readonly #channel = new MessageChannel();
  #isQueued = false;
  readonly #machine: Machine;

  constructor(machine: Machine) {
    this.#machine = machine;
    this.#channel.port1.onmessage = () => {
      this.#isQueued = false;
      this.wake();
    };
  }

  setSpeed(speed: number | null): void {
    this.#speed = speed;
    this.#due = 0;
    this.wake();
  }

  /** Only a run is paced: stepping goes as fast as it can. */
  begin(isPaced: boolean): void {
    this.#isPaced = isPaced;
    this.#slice = SMALLEST_SLICE;
    this.#due = 0;
    this.wake();
  }

  /** Goes on with the move, if there is one and it is due. */
  wake(): void {
    clearTimeout(this.#timer);
    if (this.#isQueued) return;
    const end = performance.now() + TURN;
    let rest: number | null = 0;
    while (rest === 0 && performance.now() < end) rest = this.#advance();
    if (rest === 0) {
      this.#isQueued = true;
      this.#channel.port2.postMessage(null);
    } else if (rest !== null) {
      // A timer overflows at 2^31 ms, and a program can sleep for that long.
      this.#timer = setTimeout(() => this.wake(), Math.min(Math.ceil(rest), 1000));
    }
  }

  /** Runs one slice, and gives the milliseconds until the next. */
  #advance(): number | null {
    const speed = (this.#isPaced ? this.#speed : null) ?? Infinity;
    const start = performance.now();
    if (start < this.#due) return this.#due - start;
    const byLine = speed <= FASTEST_BY_LINE;
    const steps = byLine ? this.#slice : Math.min(this.#slice, Math.ceil(speed / 250));
    const mayFastForward = speed > FASTEST_WATCHED;
    const progress = this.#machine.call("advance", { steps, byLine, mayFastForward, now: Date.now() }).answer;

    const took = performance.now() - start;
    if (took > TURN) this.#slice = Math.max(SMALLEST_SLICE, this.#slice >> 2);
    else if (took < TURN / 4 && progress.steps >= this.#slice) this.#slice = Math.min(LARGEST_SLICE, this.#slice * 2);

    // A late timer is made up for, but time spent waiting is not.
    const done = byLine ? Math.min(progress.steps, 1) : progress.steps;
    this.#due = Math.max(this.#due, start - 2 * TURN) + (1000 * done) / speed;
    return progress.rest;
  }
}
