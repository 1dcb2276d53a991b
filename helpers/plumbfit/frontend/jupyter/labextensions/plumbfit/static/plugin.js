// The two commands, the Present button, and what happens when the page loads.

import { hasStartButton, markLostFigures, showNextFigure, stayWithVerdicts } from "./running.js";
import { Show, placeBeforeReload } from "./show.js";

const SCREEN = `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 16 16">
  <path class="jp-icon3" fill="#616161" fill-rule="evenodd"
    d="M1 2h14v10H9v1.5h2.5V15h-7v-1.5H7V12H1zm1.5 1.5v7h11v-7zm4 1.2L10.5 7l-4 2.3z"/></svg>`;

export function plugin({ ILabShell }, { ICommandPalette, ISessionContextDialogs }, notebooks, { IStateDB }, ui) {
  function activate(app, tracker, dialogs, palette, shell, state) {
    // Unlike Run All, this leaves the selection and the view where they are.
    async function run({ content, sessionContext }) {
      await sessionContext.ready;
      return notebooks.NotebookActions.runCells(content, content.widgets, sessionContext, dialogs);
    }
    function present(panel, place) {
      if (Show.current) return;
      new Show(panel, place, {
        runAll: () => run(panel),
        runCells: (cells) => notebooks.NotebookActions.runCells(panel.content, cells, panel.sessionContext, dialogs),
        interrupt: () => panel.sessionContext.session?.kernel?.interrupt(),
        restart: () => dialogs.restart(panel.sessionContext),
      });
    }
    function add(command, options, action) {
      const isEnabled = () => tracker.currentWidget !== null;
      app.commands.addCommand(command, { ...options, isEnabled, execute: () => action(tracker.currentWidget) });
      palette?.addItem({ command, category: "plumbfit" });
    }

    const icon = new ui.LabIcon({ name: "plumbfit:present", svgstr: SCREEN });
    add("plumbfit:run", { label: "Run all the cells" }, (panel) => showNextFigure(panel.content, run(panel)));
    add("plumbfit:present", { label: "Present" }, (panel) => present(panel, 0));
    add("plumbfit:present-here", { label: "Present from this cell" }, (panel) => present(panel, panel.content.activeCellIndex));
    app.contextMenu.addItem({ command: "plumbfit:present-here", selector: ".jp-Notebook:not(.pf-show) .jp-Cell", rank: 0 });
    stayWithVerdicts(app.commands, tracker);

    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel) {
        markLostFigures(panel);
        const button = new ui.ToolbarButton({ icon, label: "Present", tooltip: "Present as slides", onClick: () => present(panel, 0) });
        panel.toolbar.insertAfter("cellType", "present", button) || panel.toolbar.addItem("present", button);
      },
    });

    const interrupted = placeBeforeReload();
    async function welcome(panel) {
      await Promise.all([app.restored, panel.revealed, panel.context.ready]);
      if (interrupted?.path === panel.context.path && !interrupted.resumed) {
        interrupted.resumed = true;
        app.shell.activateById(panel.id);
        present(panel, interrupted.place);
      }
      // Once for each workspace: whoever opens the file browser again keeps it.
      if (shell && state && hasStartButton(panel.content) && !(await state.fetch("plumbfit:welcomed"))) {
        shell.collapseLeft();
        await state.save("plumbfit:welcomed", true);
      }
    }
    tracker.forEach(welcome);
    tracker.widgetAdded.connect((_, panel) => welcome(panel));
  }

  return {
    id: "plumbfit:plugin",
    description: "Starts a lesson, and presents a notebook as slides.",
    autoStart: true,
    requires: [notebooks.INotebookTracker, ISessionContextDialogs],
    optional: [ICommandPalette, ILabShell, IStateDB],
    activate,
  };
}
