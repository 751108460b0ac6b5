// The workbench's entry point. Commands update the EditorStore synchronously, views subscribe to its events, and the
// Outbox sends the writes to the server in the background.

import { createCommandRunner } from "./commands.js";
import { DocumentCache } from "./document-cache.js";
import { EditorStore } from "./editor-store.js";
import { bindKeyboard, bindMouse } from "./input.js";
import { DocumentNavigator } from "./navigator.js";
import { Outbox } from "./outbox.js";
import { SyntaxClient } from "./syntax-client.js";
import { mountSyntaxEditor } from "./syntax-editor.js";
import { mountBanners } from "./views/banners.js";
import { mountDocumentEnd } from "./views/document-end.js";
import { mountGrid } from "./views/grid.js";
import { mountHeader } from "./views/header.js";
import { mountInspector } from "./views/inspector.js";
import { NotesPanel } from "./views/notes.js";
import { mountPendingProposals } from "./views/pending-proposals.js";
import { PhrasePicker } from "./views/phrase-picker.js";
import { mountSaveStatus } from "./views/save-status.js";
import { mountText } from "./views/text.js";
import { mountTutorial } from "./views/tutorial.js";

const outbox = new Outbox();
const cache = new DocumentCache(outbox);
const store = new EditorStore(outbox);
const syntaxClient = new SyntaxClient(store, cache);
const documentNavigator = new DocumentNavigator(store, cache, syntaxClient);

// Views that only write to the DOM subscribe before those that measure it, so that a key causes one layout.
mountHeader(store, documentNavigator);
mountBanners(store);
mountInspector(store);
mountDocumentEnd(store, outbox);
const notesPanel = new NotesPanel(store, outbox);
mountGrid(store);
mountText(store);
mountPendingProposals(store, documentNavigator);
mountTutorial(store);
mountSaveStatus(store, outbox, cache);
const picker = new PhrasePicker(store);
const openSyntaxEditor = mountSyntaxEditor(store, syntaxClient, documentNavigator);

const runCommand = createCommandRunner({ store, documentNavigator, picker, notesPanel, openSyntaxEditor });
bindKeyboard(store, picker, runCommand);
bindMouse(store, picker, runCommand);

// Opening a document triggers htmx requests, and htmx initializes on DOMContentLoaded.
addEventListener("DOMContentLoaded", () => {
  documentNavigator.openInitialDocument();
  outbox.flush();
});
