// Something that went wrong outside the program, shown above the page until it is dismissed.

import { signal } from "@preact/signals";

export const notice = signal<string | null>(null);
