// How the page calls the WebAssembly machine. The types of the requests and answers are made from its Rust.

import type { Answers, Request } from "./wire";

export type * from "./wire";

type Keys<Union> = Union extends unknown ? keyof Union : never;

export type Kind = Keys<Request>;
export type Fields<K extends Kind> = { [Each in Kind]: Extract<Request, Record<Each, unknown>>[Each] }[K];
export type Answer<K extends Kind> = K extends keyof Answers ? Answers[K] : null;

export interface Reply<K extends Kind> {
  answer: Answer<K>;
  /** With a view: the display as RGBA if it has changed, and 16-bit samples of sound. */
  pixels: ArrayBuffer;
  samples: ArrayBuffer;
}

export const SAMPLE_RATE = 22_050;
