// The worker that holds the machine. It only ever answers, so a busy program cannot flood the page with messages.

import wasmUrl from "./machine.wasm?url";
import type { Fields, Kind } from "./protocol";
import { Runner } from "./runner";
import { Machine } from "./wasm";

export type ToWorker = { [K in Kind]: { kind: K; fields: Fields<K> } }[Kind] | { speed: number | null };

/** The requests after which a waiting program may be able to go on. */
const WAKING: Kind[] = ["input", "answer", "key", "keypad"];

async function start(): Promise<{ machine: Machine; runner: Runner }> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`its code could not be fetched (${response.status})`);
  const machine = await Machine.instantiate(await response.arrayBuffer());
  return { machine, runner: new Runner(machine) };
}

const started = start();

async function serve(message: ToWorker): Promise<void> {
  const { machine, runner } = await started;
  if ("speed" in message) {
    runner.setSpeed(message.speed);
    return;
  }
  const reply = machine.call(message.kind, message.fields);
  if (message.kind === "begin") runner.begin(message.fields.motion === "run");
  else if (WAKING.includes(message.kind)) runner.wake();
  postMessage(reply, { transfer: [reply.pixels, reply.samples] });
}

// A reported error reaches the page as the worker's `error` event.
addEventListener("message", (event: MessageEvent<ToWorker>) => void serve(event.data).catch(reportError));
