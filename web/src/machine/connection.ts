// The page's end of the worker. Answers come back in the order of the requests.

import { signal } from "@preact/signals";
import type { Answer, Fields, Kind, Reply } from "./protocol";
import type { ToWorker } from "./worker";

interface Pending {
  resolve: (reply: Reply<Kind>) => void;
  reject: (reason: Error) => void;
}

/** How a request fails when its worker has been ended. */
export class Abandoned extends Error {}

/** Why the worker last broke down. The next request starts another. */
export const breakdown = signal<Error | null>(null);

let worker: Worker | undefined;
let pending: Pending[] = [];
let speed: number | null = null;

function start(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = (event: MessageEvent<Reply<Kind>>) => pending.shift()?.resolve(event.data);
  started.onerror = (event) => {
    end();
    breakdown.value = new Error(event.message || "it could not be started");
  };
  started.postMessage({ speed } satisfies ToWorker);
  return started;
}

function end(): void {
  worker?.terminate();
  worker = undefined;
  for (const request of pending) request.reject(new Abandoned());
  pending = [];
}

export function exchange<K extends Kind>(kind: K, fields: Fields<K>): Promise<Reply<K>> {
  worker ??= start();
  worker.postMessage({ kind, fields });
  const reply = new Promise<Reply<Kind>>((resolve, reject) => pending.push({ resolve, reject }));
  return reply as Promise<Reply<K>>;
}

export async function ask<K extends Kind>(kind: K, fields: Fields<K>): Promise<Answer<K>> {
  return (await exchange(kind, fields)).answer;
}

export function tellSpeed(stepsPerSecond: number | null): void {
  speed = stepsPerSecond;
  worker?.postMessage({ speed } satisfies ToWorker);
}

/** Gives the worker a moment to answer, and ends one that does not, as when each step of a slice moves megabytes. */
export async function ensureAnswering(): Promise<void> {
  const timer = setTimeout(end, 1500);
  await ask("pause", {}).catch(() => null);
  clearTimeout(timer);
}

// Whoever ends a worker also puts the page in order, so what was waiting on it just stops.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Abandoned) event.preventDefault();
});
