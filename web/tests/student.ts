// The page as a student uses it. Every test also fails on an uncaught error, or a request to another host.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { linkTo } from "../src/programs/link";
import { newProgram, type Program, type Settings } from "../src/programs/program";

export class Student {
  readonly page: Page;
  readonly editor: Locator;
  readonly console: Locator;
  readonly status: Locator;
  readonly card: Locator;
  readonly nextLine: Locator;

  constructor(page: Page) {
    this.page = page;
    this.editor = page.locator(".cm-content");
    this.console = page.getByRole("log");
    this.status = page.locator("footer .status");
    this.card = page.locator(".card");
    this.nextLine = page.locator(".cm-next-line");
  }

  async visit(address: string): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.page.locator(".value, .status.faulted").first().waitFor();
  }

  async open(text: string, name = "main.asm", settings?: Settings): Promise<void> {
    await this.openProgram(newProgram("Given", [{ name, text }], settings));
  }

  async openProgram(program: Program): Promise<void> {
    await this.visit(linkTo(program, "./") ?? "");
  }

  /** Answers the chooser that a menu's item opens. */
  async give(menu: string | RegExp, item: string, files: Record<string, Buffer>): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.choose(menu, item);
    const all = Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "application/octet-stream" }));
    await (await chooser).setFiles(all);
  }

  async drop(files: Record<string, Buffer>): Promise<void> {
    const all = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...bytes] }));
    await this.editor.evaluate((editor, dropped) => {
      const dataTransfer = new DataTransfer();
      for (const { name, bytes } of dropped) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, all);
  }

  /** The file that Ctrl+S gives. */
  async save(): Promise<Buffer> {
    if (this.page.context().browser()?.browserType().name() === "firefox") return this.#savedBlob();
    const download = this.page.waitForEvent("download");
    await this.page.keyboard.press("Control+s");
    return readFileSync(await (await download).path());
  }

  /** Firefox gives the download of a blob no id, so Playwright does not tell of it. */
  async #savedBlob(): Promise<Buffer> {
    const caught = await this.page.evaluateHandle(() => {
      const [create, blobs] = [URL.createObjectURL.bind(URL), [] as Blob[]];
      URL.createObjectURL = (blob) => {
        blobs.push(blob as Blob);
        return create(blob);
      };
      return blobs;
    });
    await this.page.keyboard.press("Control+s");
    return Buffer.from(
      await caught.evaluate(async (blobs) => [...new Uint8Array(await new Blob(blobs).arrayBuffer())]),
    );
  }

  /** Opens the program in a second tab, once it has been saved. */
  async inAnotherTab(): Promise<Student> {
    await expect(this.page).toHaveURL(/#saved=/);
    const other = new Student(await this.page.context().newPage());
    await other.visit(this.page.url());
    return other;
  }

  /** Types at the end of the source. */
  async append(text: string): Promise<void> {
    await this.page.bringToFront();
    await this.editor.click();
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.type(text);
  }

  async rename(name: string): Promise<void> {
    await this.choose("This file", "Rename…");
    await this.page.getByRole("textbox", { name: "Name" }).fill(name);
    await this.page.keyboard.press("Enter");
  }

  async press(name: string | RegExp): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async choose(menu: string | RegExp, item: string | RegExp): Promise<void> {
    await this.press(menu);
    await this.page.locator(".menu:popover-open").getByRole("button", { name: item }).click();
  }

  async show(tab: string): Promise<void> {
    await this.page.getByRole("tab", { name: tab }).click();
  }

  async answer(line: string): Promise<void> {
    await expect(this.page.getByPlaceholder(/^type .*Enter$/)).toBeFocused();
    await this.page.keyboard.type(`${line}\n`);
  }

  /** A register, or the word at an address. */
  value(name: string): Locator {
    return this.page.locator(`.value[aria-label^="${name}:"]`);
  }

  async edit(name: string, text: string): Promise<void> {
    await this.value(name).click();
    await this.page.keyboard.type(`${text}\n`);
  }

  async toggleBreakpoint(line: number): Promise<void> {
    await this.page.locator(".cm-lineNumbers").getByText(String(line), { exact: true }).last().click();
  }

  async replace(old: string, text: string): Promise<void> {
    await this.editor.click();
    await this.page.keyboard.press("Control+f");
    await this.page.getByRole("textbox", { name: "Find" }).clear();
    await this.page.keyboard.type(old);
    await this.page.keyboard.press("Enter");
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.insertText(text);
  }

  /** The display's colour at a unit, as 0xRRGGBB. */
  pixel(x: number, y: number): Promise<number> {
    return this.page.locator("canvas").evaluate(
      (canvas: HTMLCanvasElement, at) => {
        const [red = 0, green = 0, blue = 0] = canvas.getContext("2d")?.getImageData(at.x, at.y, 1, 1).data ?? [];
        return (red << 16) | (green << 8) | blue;
      },
      { x, y },
    );
  }
}

export const test = base.extend<{ student: Student }>({
  student: async ({ page, context, baseURL }, use) => {
    const troubles: string[] = [];
    context.on("weberror", (error) => troubles.push(error.error().stack ?? ""));
    context.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    context.on("request", (request) => request.url().startsWith(String(baseURL)) || troubles.push(request.url()));
    await use(new Student(page));
    expect(troubles).toEqual([]);
  },
});

/** Marks a test that Firefox runs too: one of keys, focus, storage, files or layout, in which browsers differ. */
export const BOTH = { tag: "@firefox" };

export { expect };
