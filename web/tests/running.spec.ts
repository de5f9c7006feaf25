// Moving a program, and seeing and changing its state.

import { BOTH, expect, test } from "./student";

test("breakpoints, frames, and stepping over and out", async ({ student, page }) => {
  await student.visit("./#example=factorial");
  await student.toggleBreakpoint(20);
  await student.show("Stack");
  for (const [verb, n] of [
    ["Run", "5"],
    ["Continue", "4"],
  ] as const) {
    await student.press(verb);
    await expect(student.value("$a0")).toHaveText(n);
  }
  await expect(page.locator(".frame-title b")).toHaveText(["fact", "fact", "main"]);
  await expect(page.locator(".frame").first()).toContainText("saved $ra");

  await student.toggleBreakpoint(20);
  for (const line of ["addi    $a0", "jal     fact", "lw      $a0"]) {
    await student.press("Over");
    await expect(student.nextLine).toContainText(line);
  }
  await expect(student.value("$v0")).toHaveText("6");
  await student.press("Out");
  await expect(student.value("$v0")).toHaveText("24");
});

test("a breakpoint moves with its line, and lasts through a reload", BOTH, async ({ student, page }) => {
  await student.open("li $t0, 1\nli $t1, 2\nli $t2, 3");
  await student.toggleBreakpoint(2);
  await student.editor.press("Control+Home");
  await page.keyboard.type("nop\nnop\n");
  await page.reload();
  await student.press("Run");
  await expect(student.status).toHaveText("Paused at a breakpoint");
  await expect(student.nextLine).toHaveText("li $t1, 2");

  // Also when the address does not name the program.
  await student.visit("./");
  await student.press("Run");
  await expect(student.nextLine).toHaveText("li $t1, 2");
});

test("registers, words, bytes and floats can be edited", async ({ student, page }) => {
  await student.open(
    '.data\ntext: .asciiz "cat"\nn: .word 1\n.text\nlw $t1, n\nadd $a0, $t0, $t1\nli $v0, 1\nsyscall\n' +
      "la $a0, text\nli $v0, 4\nsyscall\nli $v0, 3\nsyscall",
  );
  await student.edit("$t0", "4294967296");
  await expect(page.getByText("Give a number that fits")).toBeVisible();
  await page.keyboard.press("Escape");
  await student.edit("$t0", "-2");
  await student.edit("0x10010004", "0x2c");
  await page.getByRole("radio", { name: "Text" }).check();
  await student.edit("0x10010000", "h");
  await page.getByRole("radio", { name: "Double" }).check();
  await student.edit("$f12", "0.1");
  await expect(student.value("$f12")).toHaveText("0.1");
  await student.press("Run");
  await expect(student.console).toHaveText("42hat0.1");
});

test("a strict finding stops on its line, and the checks can be left for one run", async ({ student, page }) => {
  await student.open("nop\nadd $a0, $t1, $zero\nadd $a0, $t2, $zero\nli $v0, 1\nsyscall");
  await student.press("Run");
  await expect(student.card).toContainText("never set");
  await student.press("Go on without strict checks");
  await expect(student.status).toHaveText("The program has ended");
  await student.press("Run");
  await expect(student.card).toContainText("never set");
  await student.press("Settings");
  await page.getByLabel("Strict checks").uncheck();
  await expect(page.locator("footer")).toContainText("Strict checks are off");
});

test("one can step back from a fault that comes after millions of steps", async ({ student }) => {
  await student.open("li $t0, 5000000\nloop: addi $t0, $t0, -1\nbnez $t0, loop\nlw $t1, ($t0)");
  await student.press("Run");
  await student.press("Step back");
  await expect(student.status).toHaveText("Paused");
  await expect(student.nextLine).toContainText("lw");
  await student.press("Back");
  await expect(student.nextLine).toContainText("bnez");
  await student.press("Back");
  await expect(student.value("$t0")).toHaveText("1");
});

test("a program that is left running leaves nothing in the next", async ({ student, page }) => {
  await student.open("li $v0, 1\nloop: syscall\nj loop");
  await student.press("Run");
  await expect(student.console).toContainText("0");
  await student.choose(/^Programs/, "New MIPS program");
  await page.keyboard.type("nop");
  await expect(student.value("$v0")).toHaveText("0");
  await expect(student.console).toBeEmpty();
});

test("a slow run shows each line", async ({ student, page }) => {
  await student.open("li $t0, 1\nli $t0, 2\nloop: j loop");
  await page.getByRole("slider", { name: "Speed" }).press("Home");
  await student.press("Run");
  await expect(student.nextLine).toContainText("loop");
  await expect(student.status).toHaveText("Running");
});

test("endless output is bounded, and the run can be paused", async ({ student, page }) => {
  await student.open("li $a0, 0\nloop: li $v0, 1\nsyscall\naddiu $a0, $a0, 1\nj loop");
  await student.press("Run");
  await expect(page.getByText("Earlier output is no longer shown.")).toBeVisible();
  await student.press("Pause");
  await expect(student.status).toHaveText("Paused");
  expect((await student.console.textContent())?.length).toBe(100_000);
});

test("a program whose every step turns slow can still be reset", async ({ student, page }) => {
  // The slices have grown long by the time that each step prints 3 MB.
  await student.open(
    "li $a0, 0x10040000\nli $t0, 0\nli $t1, 'x'\nfill: sb $t1, 0x10040000($t0)\naddi $t0, $t0, 1\n" +
      "blt $t0, 3000000, fill\nli $v0, 4\nloop: syscall\nj loop",
  );
  await student.press("Run");
  await expect(page.getByText("Strict checks covered")).toBeVisible();
  await page.waitForTimeout(2000);
  await student.press("Reset");
  await expect(student.status).toHaveText("Ready");
});

test("a program's text and output stay text", async ({ student, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await student.open(
    `.data\ns: .asciiz "${markup}"\n.text\nla $a0, s\nli $v0, 4\nsyscall\nli $v0, 55\nsyscall`,
    markup,
  );
  await student.press("Run");
  await expect(student.console).toHaveText(markup);
  await expect(page.getByRole("dialog")).toContainText(markup);
  await expect(page.getByRole("tab", { name: markup })).toBeVisible();
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("MARIE asks again for what is no number", async ({ student }) => {
  await student.visit("./#example=add");
  await student.press("Run");
  for (const line of ["three", "3", "4"]) await student.answer(line);
  await expect(student.console).toContainText(/4\s7\s$/);
});

test("a mistyped number is asked for again, and half a line outlasts a pause", BOTH, async ({ student, page }) => {
  await student.open("li $v0, 5\nsyscall");
  await student.press("Run");
  await student.answer("l2");
  await student.press("Step back");
  await student.press("Continue");
  await page.getByPlaceholder(/^type/).pressSequentially("1");
  await student.press("Pause");
  await student.press("Continue");
  await student.answer("2");
  await expect(student.value("$v0")).toHaveText("12");
});

test("a typed value is taken however its field is left, in the base that shows", BOTH, async ({ student, page }) => {
  await student.open("nop\nmove $s0, $t0\nmove $s1, $t1");
  await student.press("Step");
  await page.getByRole("radio", { name: "Hex" }).check();
  await student.value("$t0").click();
  await page.keyboard.type("10010004");
  await page.keyboard.press("F8");
  await expect(student.value("$s0")).toHaveText("0x10010004");
  await student.value("$t1").click();
  await page.keyboard.type("9");
  await page.keyboard.press("Escape");
  await expect(student.value("$t1")).toHaveText("0x00000000");
  await student.value("$t1").click();
  await page.keyboard.type("7");
  await student.press("Continue");
  await expect(student.value("$s1")).toHaveText("0x00000007");
});

test("memory shows data as it was declared, goes where it is told, and stays there", async ({ student, page }) => {
  await student.open(".data\nb: .byte 1, -2\nh: .half -300\nd: .double 2.5\n.text\nnop");
  await student.edit("0x10010001", "-128");
  for (const [address, text] of Object.entries({ 0: "1", 1: "-128", 2: "-300", 8: "2.5" })) {
    await expect(student.value(`0x1001000${address}`)).toHaveText(text);
  }
  const first = page.locator(".memory-address").first();
  for (const [place, row] of [
    ["10010014", "0x10010010"],
    ["4($sp)", "0x7ffff000"],
    ["d + 32", "0x10010020"],
  ] as const) {
    await page.getByPlaceholder("Go to").fill(place);
    await page.keyboard.press("Enter");
    await expect(first).toHaveText(row);
  }
  await student.show("Stack");
  await student.show("Memory");
  await expect(first).toHaveText("0x10010020");
});
