// Calls the WebAssembly module. A request and its answer are JSON, copied through the module's memory.

import type { Answer, Fields, Kind, Reply } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer(length: number): number;
  serve(): void;
  reply_start(part: number): number;
  reply_length(part: number): number;
}

export class Machine {
  readonly #exports: Exports;

  private constructor(exports: Exports) {
    this.#exports = exports;
  }

  static async instantiate(bytes: BufferSource): Promise<Machine> {
    const { instance } = await WebAssembly.instantiate(bytes);
    return new Machine(instance.exports as unknown as Exports);
  }

  call<K extends Kind>(kind: K, fields: Fields<K>): Reply<K> {
    // A Rust string cannot hold half of a surrogate pair.
    const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
    const request = new TextEncoder().encode(JSON.stringify({ [kind]: fields }, wellFormed));
    const start = this.#exports.request_buffer(request.length) >>> 0;
    new Uint8Array(this.#exports.memory.buffer, start, request.length).set(request);
    this.#exports.serve();
    const result = JSON.parse(new TextDecoder().decode(this.#part(0))) as { Ok: Answer<K> } | { Err: string };
    if ("Err" in result) throw new Error(result.Err);
    return { answer: result.Ok, pixels: this.#part(1), samples: this.#part(2) };
  }

  #part(index: number): ArrayBuffer {
    const start = this.#exports.reply_start(index) >>> 0;
    return this.#exports.memory.buffer.slice(start, start + this.#exports.reply_length(index));
  }
}
