// The games, and each device.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BOTH, expect, test } from "./student";

test("snake moves, turns and crashes", BOTH, async ({ student, page }) => {
  await student.visit("./");
  await student.choose("Examples", /^Snake/);
  await student.press("Run");
  await expect(page.getByPlaceholder("Type keys here")).toBeFocused();
  await page.keyboard.press("w");
  await expect(student.console).toContainText("Score:");
  await page.keyboard.press("q");
  await expect(student.status).toHaveText("The program has ended");
  expect(await student.pixel(0, 31)).toBe(0x3d566e);
});

test("rock, scissors, paper plays as recorded", async ({ student, page }) => {
  const recorded = (extension: string) =>
    readFileSync(join(import.meta.dirname, `../../tests/games/rock-scissors-paper/second-wins.${extension}`), "utf8");
  await student.visit("./#example=rock-scissors-paper");
  await student.press("Run");
  for (const line of recorded("in").trim().split("\n")) await student.answer(line);
  await expect(student.status).toHaveText("The program has ended");
  expect((await page.locator(".console .output").allTextContents()).join("")).toBe(recorded("out"));
});

test("the multiplication game answers a move", async ({ student, page }) => {
  await student.visit("./#example=multiplication");
  await student.press("Run");
  await expect(page.getByPlaceholder(/^type/)).toBeFocused();
  await page.keyboard.type("y\n4\n5\n", { delay: 100 });
  await expect(student.console).toContainText("The computer plays");
  await expect(page.getByRole("button", { name: "Make this pane shorter" })).toBeVisible();
});

test("keys reach the display's program, and its shape can be set by hand", async ({ student, page }) => {
  await student.visit("./#example=paint");
  await student.press("Run");
  await expect(page.getByPlaceholder("Type keys here")).toBeFocused();
  await page.keyboard.press("d");
  await expect.poll(() => student.pixel(17, 16)).toBe(0x4fc4ff);
  await student.press("Display settings");
  await page.getByRole("combobox", { name: "Width", exact: true }).selectOption("512");
  await expect.poll(() => student.pixel(17, 8)).toBe(0x4fc4ff);
  await expect(student.status).toHaveText("Running");
});

test("MARIE paints its display", async ({ student }) => {
  await student.visit("./#example=colours");
  await student.press("Run");
  await expect.poll(() => student.pixel(0, 0)).toBe(0x0000ff);
});

test("dialogs are answered, and notes reach the speaker", async ({ student, page }) => {
  await page.addInitScript(() => {
    AudioBuffer.prototype.copyToChannel = (samples) => {
      if (samples.some((sample) => sample > 0.05)) document.body.dataset.heard = "yes";
    };
  });
  await student.visit("./#example=tune");
  await student.press("Run");
  await page.getByLabel("Answer").fill("19");
  await student.press("OK");
  await student.press("No");
  await expect(student.status).toHaveText("The program has ended");
  await expect(student.value("$s1")).toHaveText("19");
  await expect(page.locator("body")).toHaveAttribute("data-heard", "yes");
});

test("the lab shows the key that is clicked or typed, also in the next run", BOTH, async ({ student, page }) => {
  await student.visit("./#example=keypad");
  await student.press("Run");
  await student.press("7");
  await expect(page.getByRole("img", { name: "Right digit: segments 0x07" })).toBeVisible();
  await page.keyboard.press("1");
  await expect(page.getByRole("img", { name: "Right digit: segments 0x06" })).toBeVisible();
  await student.press("Reset");
  await expect(student.status).toHaveText("Ready");
  await student.press("Run");
  await expect(page.getByRole("img", { name: "Right digit: segments 0x06" })).toBeVisible();
  await expect(page.getByText("Connected by the mariner: comment")).toBeVisible();
});

test("the cache counts hits and misses for its shape", async ({ student, page }) => {
  await student.visit("./#example=locality");
  await student.press("Run");
  await expect(page.locator(".figures dd")).toHaveText(["512", "192", "320", "37.5%"]);
  await page.getByRole("combobox", { name: "Blocks" }).selectOption("64");
  await student.press("Run");
  await expect(page.locator(".figures dd")).toHaveText(["512", "448", "64", "87.5%"]);
});

test("the other lessons give their answers", async ({ student }) => {
  const lessons = {
    hello: ["42", "21"],
    array: ["31"],
    factorial: ["120"],
    multiply: ["42", "6", "7"],
    greet: ["Ahoy"],
  };
  for (const [name, [answer = "", ...input]] of Object.entries(lessons)) {
    await student.visit(`./#example=${name}`);
    await student.press("Run");
    for (const line of input) await student.answer(line);
    await expect(student.status).toHaveText("The program has ended");
    await expect(student.console).toContainText(answer);
  }
});

test("the cache rounds as the command does, and quotes each line", async ({ student, page }) => {
  await student.open("li $t0, 0\nloop: lb $t1, 0x10010000($t0)\naddi $t0, $t0, 3\nblt $t0, 48, loop", "a.asm", {
    "--cache": true,
  });
  await student.press("Run");
  await expect(page.locator(".figures dd")).toHaveText(["16", "13", "3", "81.2%"]);
  const cells = page.locator(".cache tbody").first().locator("td");
  await expect(cells).toHaveText(["a.asm:2 lb $t1, 0x10010000($t0)", "3", "13", "81.2%"]);
});

const DISPLAY = { "--display-unit": "8x8" };
const ECHO = "move $a0, $v0\nli $v0, 11\nsyscall\nj loop";
const NAP = "li $a0, 1000\nli $v0, 32\nsyscall\n";

for (const [where, settings] of Object.entries({ display: DISPLAY, console: {} })) {
  test(`a key before the first poll goes to the ${where}, not the source`, BOTH, async ({ student, page }) => {
    const source = `${NAP}loop: lw $t0, 0xffff0000\nbeqz $t0, loop\nlw $v0, 0xffff0004\n${ECHO}`;
    await student.open(source, "a.asm", settings);
    await student.editor.click();
    await page.keyboard.press("Control+Enter");
    await expect(student.status).toHaveText("Running");
    await page.keyboard.press("w");
    await expect(student.console).toHaveText("w");
    await expect(student.status).toHaveText("Running");
  });
}

test("a game on syscall 12 keeps its keys, and findings do not stop it", BOTH, async ({ student, page }) => {
  await student.open(`addi $t4, $t5, 1\nloop: li $v0, 12\nsyscall\n${ECHO}`, "a.asm", DISPLAY);
  await student.press("Run");
  const keys = page.getByPlaceholder("Type keys here");
  for (const control of [
    page.locator("canvas"),
    page.getByLabel("Mute"),
    page.getByRole("slider", { name: "Speed" }),
  ]) {
    await control.click();
    await expect(keys).toBeFocused();
    await page.keyboard.press("x");
  }
  await expect(student.console).toHaveText("xxx");
  await student.show("Problems");
  await expect(page.getByRole("tabpanel", { name: "Problems" })).toContainText("$t5 is used, but was never set");
});

test("drawing outside the display is pointed out, in the page's words", async ({ student, page }) => {
  await student.open("li $t0, 255\nsw $t0, ($gp)", "a.asm", DISPLAY);
  await student.press("Run");
  await expect(page.locator(".advice")).toContainText("show that with the setting “Base address: $gp”");
});
