// Help while writing, and programs of several files.

import { newProgram } from "../src/programs/program";
import { BOTH, expect, test } from "./student";

test("completion and hover come from the reference", async ({ student, page }) => {
  await student.open("main: nop\n");
  await student.editor.click();
  await page.keyboard.type("sysc");
  await expect(page.getByRole("listbox")).toContainText("syscall");
  // CodeMirror takes no key for a list in its first 75 ms.
  await page.keyboard.press("Shift", { delay: 150 });
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(student.editor).toContainText("syscall");

  await page.keyboard.type("\nli $v0, 5");
  await page.keyboard.press("F1");
  await expect(page.locator(".tip")).toContainText("syscall 5");
  await page.keyboard.press("Home");
  await student.editor.getByText("nop").hover();
  await expect(page.locator(".tip").first()).toContainText("nop");
});

test("an included file has its own errors, labels and steps", async ({ student, page }) => {
  await student.open('jal twice\nli $v0, 10\nsyscall\n.include "library.asm"');
  await expect(student.status).toContainText("error");
  await student.press("New file");
  await page.keyboard.press("Enter");
  await expect(student.editor).toBeFocused();
  await page.keyboard.type("twice: jr $rb");
  await expect(page.getByRole("tab", { name: "library.asm has errors" })).toBeVisible();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("a");
  await expect(student.status).toHaveText("Ready");

  await student.show("main.asm");
  await student.editor.click({ position: { x: 60, y: 16 }, modifiers: ["Control"] });
  await expect(student.editor).toHaveText("twice: jr $ra");
  await student.show("main.asm");
  await student.press("Step");
  await expect(student.nextLine).toHaveText("twice: jr $ra");
});

test("an error is marked at its place after a character of two units", async ({ student, page }) => {
  await student.visit("./");
  await student.editor.fill('.data\n.asciiz "🎲🎲" oops');
  await expect(page.locator(".cm-lintRange-error")).toContainText("oops");
});

test("half a character does not stop the machine", async ({ student }) => {
  await student.open("nop # \ud83c");
  await expect(student.status).toHaveText("Ready");
});

test("a setting changes how the program assembles", async ({ student, page }) => {
  await student.open("li $t0, 1");
  await student.press("Settings");
  await page.getByLabel("Refuse pseudo-instructions").check();
  await expect(student.status).toHaveText("1 error");
});

test("a compiler's assembly runs once its setting is on, which an error names", async ({ student, page }) => {
  const lines = [".data", "n: .4byte 7", ".text", ".set noreorder", "main: lui $2, %hi(n)", "lw $4, %lo(n)($2)"];
  await student.open([...lines, "b $L1", "li $2, 1", "$L1: syscall", "jr $31", "nop"].join("\n"), "main.s");
  await student.show("Problems");
  await expect(page.locator(".problems")).toContainText("“Compilers' assembly”");
  await student.press("Settings");
  await page.getByLabel("Compilers' assembly").check();
  await page.keyboard.press("Escape");
  await student.press("Run");
  await expect(student.console).toHaveText("7");
});

test("a file that is no part of the program says so, and has its own errors", async ({ student, page }) => {
  const library = { name: "library.asm", text: "twice: jr $rb" };
  await student.openProgram(newProgram("Two", [{ name: "main.asm", text: "jal twice" }, library]));
  await expect(page.locator(".first-problem")).toContainText("main.asm:1: ");
  await student.show("Problems");
  await expect(page.locator(".problems")).toContainText("twice is defined in library.asm, which is not part");

  await student.editor.fill("nop");
  await expect(page.locator(".problems")).toHaveText(/^library.asm is no part of the program.*1 problem/);
  await student.show("library.asm has errors");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("$rb");
  await student.press("Run");
  await expect(student.console).toContainText("This runs main.asm");
  await student.press("Assemble all files together");
  await expect(student.status).toHaveText("1 error");
});

test("labels keep to their column, and half a line does not change the machine", BOTH, async ({ student, page }) => {
  await student.open("nop");
  await student.editor.fill(" add");
  await expect(student.status).toHaveText("1 error");
  await expect(page.locator("footer .badge")).toHaveText("MIPS");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("one:    nop\ntwo:    nop\nthree:\nnop");
  const lines = ["one:    nop", "two:    nop", "three:", "        nop"];
  expect(await page.locator(".cm-line").allTextContents()).toEqual(lines);
});

test("the reference is searched by what one wants done", async ({ student, page }) => {
  await student.visit("./");
  await student.show("Reference");
  const wanted = { multiply: "mult", divide: "div", compare: "slt", "print integer": "syscall 1" };
  for (const [words, name] of Object.entries(wanted)) {
    await page.getByRole("searchbox").fill(words);
    await expect(page.locator("summary b").getByText(name, { exact: true }).first()).toBeVisible();
  }
});

test("hints name the page's settings", async ({ student }) => {
  await student.open("main: jr $ra", "a.asm");
  await student.press("Run");
  await expect(student.card.last()).toContainText("the setting “Behave as SPIM”");
});

test("a new file's tab is in sight, and its name is no other's", async ({ student, page }) => {
  const others = Array.from({ length: 12 }, (_, index) => ({ name: `part number ${index}.txt`, text: "" }));
  await student.openProgram(newProgram("Many", [{ name: "main.asm", text: "nop" }, ...others]));
  await student.press("New file");
  await page.keyboard.type("./main.asm");
  await expect(page.getByRole("button", { name: "Create" })).toBeDisabled();
  await page.getByRole("textbox", { name: "Name" }).fill("last.asm");
  await student.press("Create");
  await expect(page.getByRole("tab", { name: "last.asm" })).toBeInViewport({ ratio: 0.9 });
});
