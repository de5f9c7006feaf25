// Runs the recordings of MARS and MARIE.js through the WebAssembly that the page ships.

import { expect, test } from "@playwright/test";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Source } from "../src/machine/protocol";
import { Machine } from "../src/machine/wasm";

interface Recording {
  files?: string[];
  flags?: string[];
  args?: string[];
  stdin?: string;
  end: "exit" | "reject" | "fault" | "limit";
  status?: number;
  stdout?: string;
  line?: number;
  steps?: number;
  writes?: Record<string, string>;
}

const ROOT = join(import.meta.dirname, "../../tests/recorded");
const WASM = join(import.meta.dirname, "../src/machine/machine.wasm");

function filesUnder(folder: string): string[] {
  const all = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return all.filter((path) => statSync(path).isFile());
}

function sourceOf(path: string, recording: Recording): Source {
  const beside = ["asm", "mas"].map((extension) => path.replace(/json$/, extension)).filter((it) => existsSync(it));
  const files = (basename(path) === "case.json" ? filesUnder(dirname(path)) : beside).map((file) => ({
    name: relative(dirname(path), file),
    base64: readFileSync(file, "base64"),
  }));
  return { files, paths: recording.files ?? files.map(({ name }) => name), flags: recording.flags ?? [] };
}

function check(machine: Machine, path: string): void {
  const recording = JSON.parse(readFileSync(path, "utf8")) as Recording;
  const source = sourceOf(path, recording);
  const agrees = (value: unknown) => expect.soft(value, relative(ROOT, path));
  const loaded = machine.call("load", { source, args: recording.args ?? [], cache: null, seed: 0, isWindow: false });
  agrees(loaded.answer === null).toBe(recording.end === "reject");
  if (!loaded.answer) {
    const places = machine.call("analyse", { source }).answer.messages.flatMap((message) => message.places);
    if (recording.line) agrees(places.map(({ place }) => place.line)).toContain(recording.line);
    return;
  }

  machine.call("input", { text: recording.stdin ?? "" });
  machine.call("input", { text: null });
  machine.call("begin", { motion: "run" });
  for (let now = Date.now(), rest: number | null = 0; rest !== null; now += rest ?? 0) {
    rest = machine.call("advance", { steps: 100_000, byLine: false, mayFastForward: true, now: now++ }).answer.rest;
  }
  const view = machine.call("view", { wanted: { pane: "none" }, samples: 0 }).answer;
  const exit = `The program has ended${recording.status ? `, with status ${recording.status}` : ""}`;
  agrees(view?.note).toBe(
    { exit, fault: "Stopped by a fault", limit: "Stopped at a limit", reject: "" }[recording.end],
  );
  agrees(view?.output).toBe(recording.stdout ?? "");
  if (recording.steps !== undefined) agrees(view?.steps).toBe(recording.steps);
  if (recording.line) agrees(view?.messages[0]?.places.map(({ place }) => place.line)).toContain(recording.line);
  for (const [name, text] of Object.entries(recording.writes ?? {})) {
    agrees(atob(machine.call("written", { name }).answer)).toBe(text);
  }
}

for (const isa of ["mips", "marie"]) {
  test(`the recorded ${isa} cases agree`, async () => {
    const machine = await Machine.instantiate(readFileSync(WASM));
    const cases = filesUnder(join(ROOT, isa)).filter((path) => path.endsWith(".json"));
    expect(cases.length).toBeGreaterThan(0);
    for (const path of cases) check(machine, path);
  });
}
