// A whole lab for each machine: from an empty file, through mistakes, to the right answer.

import { BOTH, expect, test } from "./student";

test("a MIPS lab", BOTH, async ({ student, page }) => {
  await student.visit("./");
  await student.choose(/^Programs/, "New MIPS program");
  await expect(student.editor).toBeFocused();
  await page.keyboard.type(
    [
      ".data",
      "marks:\t.word 70, 85, 94",
      ".text",
      "la $t0, makrs",
      "li $t1, 3",
      "next:\tlw $t2, ($t0)",
      "add $a0, $a0, $t2",
      "addi $t0, $t0, 2",
      "addi $t1, $t1, -1",
      "bnez $t1, next",
      "li $v0, 1",
      "syscall",
    ].join("\n"),
  );
  await expect(page.locator(".cm-lintRange-error")).toHaveText("makrs");
  await student.press("Run");
  await expect(page.getByRole("tabpanel", { name: "Problems" })).toContainText("Did you mean marks?");

  await student.replace("makrs", "marks");
  await student.press("Run");
  await expect(student.card).toContainText("$a0 is used, but was never set");

  await student.replace("li $t1, 3", "li $t1, 3\nli $a0, 0");
  await student.press("Run");
  await expect(student.card).toContainText("0x10010002");
  await expect(page.locator(".cm-error-line")).toContainText("lw $t2");
  for (const line of ["lw $t2", "bnez", "addi $t1", "addi $t0"]) {
    await student.press("Back");
    await expect(student.nextLine).toContainText(line);
  }
  await expect(student.value("$t0")).toHaveAccessibleName("$t0: 0x10010000, changed");

  await student.replace("$t0, 2", "$t0, 4");
  await student.press("Run");
  await expect(student.console).toHaveText("249");
  await expect(student.status).toHaveText("The program has ended");
});

test("a MARIE lab", BOTH, async ({ student, page }) => {
  await student.visit("./");
  await student.choose(/^Programs/, "New MARIE program");
  await expect(student.editor).toBeFocused();
  await page.keyboard.type("\tInput\nStore X\nAdd X\nOutput\n/ stop\nX, DEC 0");
  await student.press("Run");
  await student.answer("21");
  await expect(student.card).toContainText("data");

  await student.replace("/ stop", "Halt");
  await student.press("Step");
  await student.answer("21");
  await expect(student.nextLine).toContainText("Store X");
  await student.press("Step");
  await expect(page.locator(".transfers li").last()).toHaveText("M[MAR] ← MBR");
  await expect(student.value("0x5").last()).toHaveAccessibleName("0x5: 0015, changed");
  for (const transfer of ["MAR ← PC", "MBR ← M[MAR]", "IR ← MBR"]) {
    await student.press("Step one transfer");
    await expect(page.locator(".transfers [aria-current=true]")).toHaveText(transfer);
  }
  await expect(page.locator(".part.target")).toHaveText("IR3005");
  await student.press("Continue");
  await expect(student.console).toHaveText("21\n42");
  await expect(page.locator(".part").filter({ hasText: /^(PC|IR)/ })).toHaveText(["PC005", "IR7000"]);
});
