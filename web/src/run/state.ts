// What the page knows of the program and its run.

import { signal } from "@preact/signals";
import type { Analysis, Entry, Loaded, Message, Place, View, Wanted } from "../machine/protocol";
import { FASTEST_BY_LINE } from "../machine/runner";

export const analysis = signal<Analysis>({ isa: "mips", messages: [], labels: [], unused: [] });
export const reference = signal<Entry[]>([]);

/** Of the last source that assembled. */
export const loaded = signal<Loaded | null>(null);
export const view = signal<View | null>(null);
export const picture = signal<ImageData | null>(null);

/** Whether the source has changed since the machine was loaded. What it showed stays, to help with the mending. */
export const isStale = signal(true);

/** What has been typed in the console and not yet entered. */
export const halfTyped = signal("");

/** Where the Memory pane has been sent. */
export const memoryPlace = signal<number | undefined>(undefined);

/** Steps a second. Null is flat out. */
export const speed = signal<number | null>(null);

export type Pane = "memory" | "stack" | "code" | "display" | "lab" | "cache" | "reference";
export const pane = signal<Pane>("memory");
export const wanted = signal<Wanted>({ pane: "none" });
export const lowerPane = signal<"console" | "problems">("console");

/** Whether the lower pane has most of its column, until the source is next changed. */
export const isLowerTall = signal(false);

/** A place for the editor to go to. Each request is a new object. */
export const destination = signal<Place | null>(null);

/** What is wrong with the program, and with `file` too if that is no part of it. */
export function messagesAbout(file: string): Message[] {
  const { messages, unused } = analysis.value;
  return [...messages, ...(unused.find(({ name }) => name === file)?.messages ?? [])];
}

export function goTo(place: Place): void {
  destination.value = { ...place };
}

export function isMoving(shown: View | null): boolean {
  return shown?.status === "running" || shown?.status === "rewinding";
}

/** Whether there is a move to pause. */
export function isUnderWay(shown: View | null): boolean {
  return isMoving(shown) || shown?.status === "waiting";
}

/** Whether the run goes too fast for the eye to follow its line. */
export function isBlur(shown: View | null, stepsPerSecond: number | null): boolean {
  return isMoving(shown) && (stepsPerSecond ?? Infinity) > FASTEST_BY_LINE;
}
