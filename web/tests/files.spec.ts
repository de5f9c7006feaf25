// Files come in and go out with their own bytes.

import { unzipSync, zipSync } from "fflate";
import { newProgram } from "../src/programs/program";
import { edited, plain } from "../src/programs/text";
import { BOTH, expect, test } from "./student";

const latin1 = (text: string): Buffer => Buffer.from(text, "latin1");

test("a file keeps its encoding and line ends through an edit", BOTH, async ({ student, page }) => {
  await student.visit("./");
  const forms = {
    "Windows-1252, CRLF": (text: string) => latin1(text.replaceAll("\n", "\r\n")),
    "UTF-16 LE, LF": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "UTF-8, CR": (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r")}`),
  };
  for (const [name, bytesOf] of Object.entries(forms)) {
    await student.drop({ "a.asm": bytesOf("# áéíóú\nnop") });
    await expect(page.getByRole("button", { name: `Encoding: ${name}` })).toBeVisible();
    await student.append("\n# ñ");
    await page.reload();
    await expect(student.editor).toContainText("áéíóú");
    expect(await student.save()).toEqual(bytesOf("# áéíóú\nnop\n# ñ"));
  }
});

test(
  "a file is reopened in another encoding, and loses no character that it lacks",
  BOTH,
  async ({ student, page }) => {
    await student.visit("./");
    const bytes = latin1("# \xd6\xd0\xce\xc4");
    await student.drop({ "a.asm": bytes });
    await expect(student.editor).toHaveText("# ÖÐÎÄ");
    await student.choose(/^Encoding/, "GBK");
    await expect(student.editor).toHaveText("# 中文");
    expect(await student.save()).toEqual(bytes);
    await student.editor.press("Control+a");
    await page.keyboard.insertText("# 中🎲");
    await expect(page.locator(".advice")).toContainText("has no “🎲”");
    expect((await student.save()).toString()).toBe("# 中🎲");
  },
);

test("an edit leaves the line ends outside it alone", () => {
  expect(edited("a\r\nb\nc\rd", "a\nb\nC\nc\nd")).toBe("a\r\nb\nC\r\nc\rd");
  expect(plain(edited("a\rb\nc", "a\n\nc"))).toBe("a\n\nc");
});

test("a program reads a file's own bytes", async ({ student }) => {
  const source = `.data\nname: .asciiz "in.txt"\nroom: .space 20\n.text\nla $a0, name\nli $a1, 0\nli $a2, 0\nli $v0, 13
    syscall\nmove $a0, $v0\nla $a1, room\nli $a2, 20\nli $v0, 14\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall`;
  await student.open(source);
  await student.give("This file", "Add files…", { "in.txt": latin1("ab\r\ncé\r\n") });
  await expect(student.editor).toHaveText("abcé");
  await student.press("Run");
  await expect(student.console).toHaveText("8");
});

test("files of several encodings make one program", async ({ student, page }) => {
  await student.visit("./");
  const text = latin1('.data\rs: .asciiz "Größe £5"\r');
  await student.give(/^Programs/, "Open files…", {
    "text.asm": text,
    "lab.asm": Buffer.from('\ufeffla $a0, s\r\nli $v0, 4\r\nsyscall\r\n.include "text.asm"', "utf16le"),
    "essay.asm": Buffer.from("%PDF-1.7"),
  });
  await expect(page.getByRole("alert")).toContainText("PDF");
  await student.press("Run");
  await expect(student.console).toHaveText("Größe £5");
  expect(Buffer.from(unzipSync(await student.save())["text.asm"] ?? [])).toEqual(text);
});

test("the page's own archive opens as the program that it was", BOTH, async ({ student, page }) => {
  const program = newProgram(
    "Lab 3",
    [
      { name: "second.asm", text: "nop # ж", encoding: "windows-1251" },
      { name: "main.asm", text: "" },
      { name: "maps/a.bin", base64: "AAH/" },
    ],
    { "--delayed-branching": true },
  );
  await student.openProgram({ ...program, arguments: "x y" });
  const archive = await student.save();
  await student.visit("./#example=add");
  await student.drop({ "download.zip": archive });
  await expect(page).toHaveURL(/#saved=/);
  const stored = await page.evaluate(() => localStorage.getItem(`mariner:program:${location.hash.slice(7)}`));
  expect(JSON.parse(stored ?? "")).toMatchObject({ ...program, arguments: "x y" });
});

test("another's archive opens, unless it is damaged or too large", async ({ student, page }) => {
  await student.visit("./");
  const zip = (name: string, bytes: Buffer) => ({ "a.zip": Buffer.from(zipSync({ [name]: bytes })) });
  await student.give(/^Programs/, "Open files…", zip("a.asm", Buffer.alloc(17 << 20)));
  await expect(page.getByRole("alert")).toContainText("more than 16 MiB");
  await student.drop({ "a.zip": latin1("nonsense") });
  await expect(page.getByRole("alert")).toContainText("no zip archive");
  await student.drop(zip("lab/b.asm", latin1("nop")));
  await expect(page.getByRole("tab", { name: "b.asm", exact: true })).toBeVisible();
  await expect(page.getByRole("alert")).toBeEmpty();
});

test("a newer file replaces the old one only if that is wanted", async ({ student, page }) => {
  await student.open("# old", "a.asm");
  const tabs = page.getByRole("tablist", { name: "Files" }).getByRole("tab");
  await student.give("This file", "Add files…", { "a.asm": latin1("# new") });
  await student.press("Replace");
  await expect(student.editor).toHaveText("# new");
  await expect(tabs).toHaveText(["a.asm"]);
  await student.give("This file", "Add files…", { "a.asm": latin1("# newer") });
  await student.press("Keep both");
  await expect(tabs).toHaveText(["a.asm", "a 2.asm"]);
});

test("a file dropped on the editor opens as a new program", async ({ student, page }) => {
  await student.visit("./");
  await student.editor.fill("# mine");
  await student.drop({ "dropped.mas": latin1("Halt") });
  await expect(page.locator("footer .badge")).toHaveText("MARIE");
  await student.choose(/^Programs/, /^Hello$/);
  await expect(student.editor).toHaveText("# mine");
});
