// Starts the page.

import { render } from "preact";
import { editorHeight, theme } from "./preferences";
import { followAddress } from "./programs/address";
import { followOtherTabs, workspace } from "./programs/workspace";
import { followWorkspace } from "./run/loading";
import { isLowerTall } from "./run/state";
import "./styles/index.css";
import { listenForKeys } from "./ui/Controls";
import { Page } from "./ui/Page";

theme.subscribe((name) => (document.documentElement.dataset.theme = name));
workspace.subscribe(({ program }) => (document.title = `${program.name} · mariner`));
editorHeight.subscribe(() => (isLowerTall.value = false));
followWorkspace();
followOtherTabs();
listenForKeys();
await followAddress();
render(<Page />, document.getElementById("page") ?? document.body);
