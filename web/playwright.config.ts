import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const PORT = 4179;

/** The system's browser, or the one that the variable names. Without either, Playwright looks for its own. */
function installed(variable: string, ...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] ?? paths.find((path) => existsSync(path));
}

const chromium = { launchOptions: { executablePath: installed("CHROMIUM", "chromium"), args: ["--disable-quic"] } };

// This channel drives a stock Firefox, through WebDriver BiDi. Playwright 1.65 needs a command that ESR 153 lacks.
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: installed("FIREFOX", "firefox-esr", "firefox") },
} as const;

export default defineConfig({
  projects: [
    { name: "chromium", testDir: "tests", use: chromium },
    { name: "firefox", testDir: "tests", use: firefox, grep: /@firefox/ },
    { name: "bench", testDir: "bench", use: chromium },
  ],
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    // In a folder, as on a teacher's site.
    baseURL: `http://127.0.0.1:${PORT}/course/`,
    viewport: { width: 1280, height: 720 },
  },
  webServer: { command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base /course/`, port: PORT },
});
