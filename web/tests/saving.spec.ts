// Work is never lost: reloads, two tabs, full storage and links.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { merge } from "../src/programs/merge";
import { newProgram, type Program } from "../src/programs/program";
import { BOTH, expect, Student, test } from "./student";

const linkOf = (json: string): string => `./#program=${deflateSync(json).toString("base64url")}`;

// These are as version 1 wrote them. They must open in every later release, so they are never to be changed.
const SAVED_1 =
  '{"version":1,"name":"Lab 1","files":[{"name":"a.asm","text":"main: li $v0, 1\\nsyscall\\njr $ra"},' +
  '{"name":"d.bin","base64":"AAE="}],"main":"a.asm","settings":{"--spim":true,"--memory-config":"default"},' +
  '"arguments":"x y"}';
const LINK_1 =
  "eNpNjcEKwjAQRH8lLB5TsSAeAh48ePMPrIdt3ZZIspVsWlpK_91VUDzODO_NAiMl8T2DKy0wRgIHF6xNCRZaH0jAXZfvgFuUqEOmKWuM6NmZ4M" +
  "1m3FlTViyzNBhCxY9kNglhtT_0vq09K1qj0GGvxel0PsJ6sx_Ln1soZ8-d_i5QFPL0EVxOA1lNkWKf5qLpufXdW0otDiHrD2DqhkiclYPJzLC-APAPRPs";
const WHOLE_1 =
  '{"version":1,"name":"Größe 🎲","files":[{"name":"main.asm","text":"la $a0, s\\r\\nli $v0, 4\\nsyscall\\n.' +
  'include \\"lib.asm\\""},{"name":"lib.asm","text":".data\\ns: .asciiz \\"é✓\\""},{"name":"./main.asm","tex' +
  't":"# a second spelling"},{"name":"maps/level 1.bin","base64":"AP8NCg=="},{"name":"empty.txt","text"' +
  ':""}],"main":"main.asm","settings":{"--strict":true,"--keyboard":true,"--delayed-branching":true,"--' +
  'cache":true,"--cache-blocks":"16","--display-size":"256x256"},"arguments":"x y"}';
const WHOLE_LINK_1 =
  "eNplUDtOw0AQvcpqSGk7BIUIWUqBKOgQPaYYr4dklfXa2tlEcaJcgYYWKTUtBRfITTgBR2CMwIlFMcW8N--j2cKKPJvKQTqKwGFJ" +
  "kMKtP3wc9qS-9s_vEMGTscSQPmz_-BKNS5BL4QKtgyAW1QDPI8WZz5w1arCSZZw5blijtZlLjNN2WZDKwJq8FWcAu6iz_AWPjkmB" +
  "AcUgVYJrYzaiPLx9vr70dcnwf5kzhYpJV65QXJO1xs1OJSXWPLS0IqtGSW6cCHNkmoyFu76_uruZTaen91TWoUmCWHcJsHuMfr7Q" +
  "fwZTCBImv9pCHHPwRst18EuKZF9Qk1foiyNSkMWGijj36PS8rdlRGvVcwntrnNtKL8QdRhNJE73hWhxiNpu26MXlZC0j3QH9bFmS" +
  "C-3xWjWw-wZz-aDN";

test("what version 1 saved and shared still opens", BOTH, async ({ student, page }) => {
  await student.visit("./");
  await page.evaluate((json) => localStorage.setItem("mariner:program:old", json), SAVED_1);
  for (const address of ["./#saved=old", `./#program=${LINK_1}`]) {
    await student.visit(address);
    await student.press("Run");
    await expect(student.console).toHaveText("3");
    await expect(page.getByRole("tab", { name: "d.bin" })).toBeVisible();
  }
});

test("every part of what version 1 saved is read, and outlasts an edit", BOTH, async ({ student, page }) => {
  const stored = () => page.evaluate(() => localStorage.getItem(`mariner:program:${location.hash.slice(7)}`) ?? "");
  await student.visit("./");
  await page.evaluate((json) => localStorage.setItem("mariner:program:old", json), WHOLE_1);
  for (const address of ["./#saved=old", `./#program=${WHOLE_LINK_1}`]) {
    await student.visit(address);
    await student.press("Run");
    await expect(student.console).toContainText("é");
    await student.append("#");
    const expected = JSON.parse(WHOLE_1.replace('lib.asm\\"', "$&#")) as Program;
    expect(JSON.parse(await stored())).toMatchObject({ ...expected, name: expect.stringMatching(/^Größe/) });
  }
});

test("typing survives a reload, and reaches another tab", BOTH, async ({ student, page, context }) => {
  await student.visit("./");
  await student.editor.fill("# one");
  await expect(page).toHaveURL(/#saved=/);
  await page.reload();
  await expect(student.editor).toHaveText("# one");

  const other = new Student(await context.newPage());
  await other.page.goto("./");
  await other.append(" two");
  await expect(student.editor).toHaveText("# one two");
  await student.append(" three");
  await expect(other.editor).toHaveText("# one two three");
});

test("a tab that has missed a change overwrites nothing", async ({ student, page }) => {
  await student.visit("./");
  await student.editor.fill("# ours");
  // A tab hears of no change that it makes itself, which is how one that was asleep is left.
  await page.evaluate(() => {
    const key = `mariner:program:${location.hash.replace("#saved=", "")}`;
    localStorage.setItem(key, localStorage.getItem(key)?.replace("ours", "mine") ?? "");
  });
  await page.keyboard.type("!");
  await expect(student.editor).toHaveText("# ours!");
  await expect(page.getByRole("alert")).toContainText("kept as hello (other tab).asm");
  await student.show("hello (other tab).asm");
  await expect(student.editor).toHaveText("# mine");
});

test("a file that one tab deletes and another edits is kept", () => {
  const main = { name: "a.asm", text: "" };
  const base = newProgram("p", [main, { name: "b.asm", text: "old" }]);
  const [deleted, edited] = [newProgram("p", [main]), newProgram("p", [main, { name: "b.asm", text: "new" }])];
  expect([merge(base, deleted, edited).program, merge(base, edited, deleted).program]).toEqual([edited, edited]);
  expect(merge(base, base, deleted).program).toEqual(deleted);
});

test("a failed save is said, and made good when there is room", async ({ student, page }) => {
  await student.visit("./");
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // The next is smaller.
      }
    }
  });
  await student.editor.fill("# precious");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  const download = page.waitForEvent("download");
  await student.press("Download it");
  expect(readFileSync(await (await download).path(), "utf8")).toBe("# precious");

  await page.evaluate(() => localStorage.clear());
  await student.editor.fill("# kept");
  await expect(page.getByRole("alert")).toBeEmpty();
  await page.reload();
  await expect(student.editor).toHaveText("# kept");
});

test("a link carries the program, and neither runs it nor replaces one's own", async ({ student, page }) => {
  await student.visit("./");
  await student.editor.fill("li $v0, 1\nsyscall # é");
  await student.press("Share");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  await student.editor.fill("# mine");

  await student.visit(link);
  await expect(student.editor).toContainText("# é");
  await expect(student.status).toHaveText("Ready");
  await student.editor.fill("# changed");
  await student.choose(/^Programs/, /^Hello$/);
  await expect(student.editor).toHaveText("# mine");
});

test("a bad link says what is wrong", async ({ student, page }) => {
  for (const [link, cause] of [
    [linkOf(SAVED_1).slice(0, -20), "cut short"],
    [linkOf('{"version":2}'), "later version"],
    [linkOf('{"version":1,"files":[]}'), "damaged"],
    [linkOf(" ".repeat(50 << 20)), "more than 4 MiB"],
    ["./#saved=nothing", "not saved in this browser"],
  ] as const) {
    await student.visit(link);
    await expect(page.getByRole("alert")).toContainText(cause);
  }
  await page.evaluate(() => (location.hash = "#example=array"));
  await expect(page.getByRole("alert")).toBeEmpty();
});

/** Puts `text` in storage as a tab would that had last seen the save before the latest. */
async function saveAsRival({ page }: Student, text: string): Promise<void> {
  await page.evaluate((rival) => {
    const key = `mariner:program:${location.hash.replace("#saved=", "")}`;
    const saved = JSON.parse(localStorage.getItem(key) ?? "") as Program & { lineage: string[] };
    const [files, lineage] = [[{ name: saved.main, text: rival }], ["rival", ...saved.lineage.slice(1)]];
    localStorage.setItem(key, JSON.stringify({ ...saved, files, lineage }));
    dispatchEvent(new StorageEvent("storage", { key }));
  }, text);
}

test("two saves at the same moment are joined", async ({ student, page }) => {
  await student.visit("./");
  await student.editor.fill("# one\n# two");
  await page.keyboard.type("!");
  await saveAsRival(student, "# first\n# two");
  await page.reload();
  await expect(page.locator(".cm-line")).toHaveText(["# first", "# two!"]);
});

test("two tabs that type at once lose nothing", async ({ student, page }) => {
  await student.visit("./");
  await student.editor.fill("# \n\n# ");
  const other = await student.inAnotherTab();
  await other.editor.press("End");
  const [digits, letters] = ["0123456789", "abcdefghij"];
  await Promise.all([page.keyboard.type(digits), other.page.keyboard.type(letters)]);
  for (const { editor } of [student, other]) await expect(editor).toHaveText(`# ${letters}# ${digits}`);
});

test("a conflict makes one copy, also when storage is full", async ({ student, page }) => {
  await student.visit("./");
  await student.editor.fill("# one");
  await page.keyboard.type("!");
  await page.evaluate(() => {
    const setItem = localStorage.setItem.bind(localStorage);
    Storage.prototype.setItem = (key, value) => {
      if (value.includes("other tab")) throw new DOMException("", "QuotaExceededError");
      setItem(key, value);
    };
  });
  await saveAsRival(student, "# one?");
  await page.keyboard.type("abc");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await expect(page.getByRole("tab", { name: "other tab" })).toHaveCount(1);
});

test("a rename keeps the undo history, and the other tab's place", BOTH, async ({ student, page }) => {
  await student.openProgram(
    newProgram("Two", [
      { name: "main.asm", text: "nop" },
      { name: "a.txt", text: "" },
    ]),
  );
  await student.show("a.txt");
  await student.editor.fill("ours");
  const other = await student.inAnotherTab();
  await other.show("a.txt");
  await other.rename("b.txt");
  await expect(page.getByRole("tab", { name: "b.txt", selected: true })).toBeVisible();
  await page.bringToFront();
  await student.rename("c.txt");
  await student.editor.press("Control+z");
  await expect(other.editor).not.toContainText("ours");
  await expect(other.page.getByRole("tab", { name: "c.txt", selected: true })).toBeVisible();
});

for (const isGranted of [true, false]) {
  test(`the page says whether storage lasts, when that is ${String(isGranted)}`, async ({ student, page }) => {
    await student.visit("./");
    await page.evaluate((answer) => {
      navigator.storage.persist = () => Promise.resolve(answer);
    }, isGranted);
    await student.editor.fill("# mine");
    await expect(page.getByText(/^Saved in this browser/)).toHaveText(isGranted ? /browser$/ : /may delete it/);
  });
}
