// Everyone can use it: axe's rules, the keyboard alone, small screens and slow lines.

import type { Page } from "@playwright/test";
import axe from "axe-core";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BOTH, expect, test } from "./student";

async function audit(page: Page, view: string): Promise<void> {
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => {
    const results = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
    return results.violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`),
    );
  });
  expect.soft(violations, view).toEqual([]);
  const overflow = await page.evaluate(() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    return [scrollWidth - innerWidth, scrollHeight - innerHeight];
  });
  expect.soft(overflow, `${view} fits the screen`).toEqual([0, 0]);
}

const SCREENS = {
  "a laptop, in light": { colorScheme: "light" },
  "a tablet, in dark": { colorScheme: "dark", viewport: { width: 820, height: 1180 }, hasTouch: true },
} as const;

for (const [name, options] of Object.entries(SCREENS)) {
  test.describe(name, () => {
    test.use(options);

    test("every view passes axe", async ({ student, page }) => {
      test.slow();
      await student.visit("./#example=bug");
      await student.press("Run");
      await expect(student.card).toBeVisible();
      for (const tab of ["Memory", "Stack", "Code", "Display", "Reference"]) {
        await student.show(tab);
        await audit(page, tab);
      }
      for (const button of ["Settings", "Share", "Help", "Examples", "New file"]) {
        await student.press(button);
        await audit(page, button);
        await page.keyboard.press("Escape");
      }
      await student.editor.fill("lw $t0, nowhere");
      await student.press("Run");
      await audit(page, "Problems");
      for (const example of ["add", "tune", "keypad", "locality"]) {
        await student.visit(`./#example=${example}`);
        await student.press("Run");
        await expect(student.status).not.toHaveText("Ready");
        await audit(page, example);
      }
    });
  });
}

test("the keyboard alone is enough", BOTH, async ({ student, page }) => {
  const tabTo = async (name: RegExp, key = "Tab"): Promise<void> => {
    const focused = () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
    for (let presses = 0; !name.test((await focused()) ?? ""); presses++) {
      expect(presses).toBeLessThan(40);
      await page.keyboard.press("Escape");
      await page.keyboard.press(key);
    }
  };
  await student.open("li $t0, 1\nmove $a0, $at\nli $v0, 1\nsyscall");
  await tabTo(/^Source of/);
  for (const key of ["ArrowDown", "F9", "Control+Enter"]) await page.keyboard.press(key);
  await expect(student.status).toHaveText("Paused at a breakpoint");

  await tabTo(/^Registers\./);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("42\n");
  await expect(student.value("$at")).toBeFocused();
  await page.keyboard.press("F8");
  await expect(student.value("$a0")).toHaveText("42");
  await page.keyboard.press("F7");
  await expect(student.value("$a0")).toHaveText("0");

  await tabTo(/^Examples$/, "Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: /^Hello/ })).toBeFocused();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(student.editor).toContainText("Loops and arrays");
});

test("nothing is cut off on a phone, and the step buttons stay in reach", BOTH, async ({ student, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const example of ["factorial", "add", "keypad", "locality"]) {
    await student.visit(`./#example=${example}`);
    await student.press("Run");
    await expect(student.status).not.toHaveText("Ready");
    await page.locator(".pane").scrollIntoViewIfNeeded();
    await expect(page.getByRole("button", { name: "Out", exact: true })).toBeInViewport();
    const cut = await page
      .locator("html, .panel, .bar, .tools, .scrolled, .lab, .value, .fixed")
      .evaluateAll((all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.outerHTML.slice(0, 200)),
      );
    expect(cut, example).toEqual([]);
  }
});

test("the whole page is under 1.5 MB compressed", () => {
  const entries = readdirSync(join(import.meta.dirname, "../dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  expect(files.some((file) => file.endsWith(".wasm"))).toBe(true);
  expect(files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0)).toBeLessThan(1_500_000);
});
