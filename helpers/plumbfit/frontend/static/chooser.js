// The form for a student's table. Python reads the table; this carries the bytes and shows the result.

const PART = 4e6; // Jupyter Server refuses a message above 10 MB.
const MENUS = { x: "x column", y: "y column", sheet: "Sheet", header: "Header", decimal: "Decimal mark", dates: "Dates", encoding: "Encoding", answer: "What to do" };

function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showRows(table, { head, rows, unit }) {
  const roles = head.map(([, role]) => (role ? "pf-chosen" : ""));
  const top = make("tr");
  top.append(make("th", unit));
  for (const [name, role] of head) {
    const cell = top.appendChild(make("th", name, role ? "pf-chosen" : ""));
    if (role) cell.prepend(make("b", role), " ");
  }
  table.tHead.replaceChildren(top);
  table.tBodies[0].replaceChildren(
    ...rows.map((row) => {
      if (!Array.isArray(row)) {
        const gap = make("tr", "", "pf-gap");
        const cell = Object.assign(gap.appendChild(make("td")), { colSpan: head.length + 1 });
        cell.append(make("span", `⋮ ${row.toLocaleString("en")} more`));
        return gap;
      }
      const [line, reason, ...cells] = row;
      const tr = make("tr", "", reason ? "pf-unused" : "");
      const label = tr.appendChild(make("th", line));
      if (reason) label.append(" ", make("small", reason));
      tr.append(...cells.map((cell, i) => make("td", cell, roles[i])));
      return tr;
    }),
  );
}

function showMenu(select, menu, asked) {
  select.parentElement.hidden = !menu;
  select.classList.toggle("pf-asked", asked);
  if (!menu) return;
  const options = menu.value === null ? [[null, asked || select.name === "answer" ? "choose…" : "automatic"], ...menu.options] : menu.options;
  select.replaceChildren(...options.map(([value, label]) => new Option(label, JSON.stringify(value))));
  select.value = JSON.stringify(menu.value);
}

function render({ model, el }) {
  el.innerHTML = `<div class="pf-form">
    <div class="pf-sources">
      <label class="pf-upload">Upload a file<input type="file"></label>
      <div class="pf-paste"><textarea rows="1" spellcheck="false" wrap="off" aria-label="Paste cells" placeholder="or paste cells here"></textarea><button hidden>Read</button></div>
      <input type="text" spellcheck="false" aria-label="Name a file" placeholder="or name a file, then Enter">
      <button>Back to the penguins</button>
    </div>
    <div class="pf-menus">${Object.entries(MENUS).map(([name, label]) => `<label><span>${label}</span><select name="${name}" aria-label="${label}"></select></label>`).join("")}</div>
    <p role="alert"></p>
    <div class="pf-rows" tabindex="0" role="region" aria-label="The rows that were read"><table><thead></thead><tbody></tbody></table></div>
    <p role="status"></p><p class="pf-code"></p></div>`;
  const find = (selector) => el.querySelector(selector);
  const [file, name] = el.querySelectorAll("input");
  const [read, example] = el.querySelectorAll("button");
  const [paste, problem, status] = ["textarea", "[role=alert]", "[role=status]"].map(find);
  // Otherwise JupyterLab takes Enter, Space and the arrow keys for itself.
  for (const control of el.querySelectorAll("input, textarea, select, button, .pf-rows")) control.dataset.lmSuppressShortcuts = "true";

  let awaited;
  function ask(message) {
    status.textContent = "Reading…";
    awaited = Math.random();
    model.send({ ...message, id: awaited });
  }

  async function carry(blob, message) {
    const most = model.get("most_bytes");
    if (blob.size > most) {
      problem.textContent = `That is ${blob.size.toLocaleString("en")} bytes, and the limit is ${most.toLocaleString("en")}. Keep only the columns that you need.`;
      return;
    }
    const bytes = await blob.arrayBuffer();
    for (let at = 0; at < bytes.byteLength; at += PART) model.send({ do: "part", at }, undefined, [bytes.slice(at, at + PART)]);
    ask(message);
  }

  function fitToText() {
    paste.rows = Math.min(6, paste.value.split("\n").length);
    read.hidden = !paste.value.trim();
  }
  // The byte-order mark tells Python that this is UTF-8.
  const readText = (text) => text.trim() && carry(new Blob(["\ufeff", text]), { do: "paste" });
  paste.onpaste = (event) => {
    event.preventDefault();
    event.stopPropagation();
    paste.value = "";
    fitToText();
    readText(event.clipboardData.getData("text/plain"));
  };
  paste.oninput = fitToText;
  paste.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault(); // JupyterLab does so anyway, so the new line is ours to add
    event.stopPropagation();
    paste.setRangeText("\n", paste.selectionStart, paste.selectionEnd, "end");
    fitToText();
  };
  read.onclick = () => readText(paste.value);
  name.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && name.value.trim() && ask({ do: "name", name: name.value }));
  file.onclick = () => (file.value = ""); // so that a mended file can be chosen again
  file.onchange = () => file.files[0] && carry(file.files[0], { do: "upload", name: file.files[0].name });
  find(".pf-menus").onchange = ({ target }) => ask({ do: "change", settings: { [target.name]: JSON.parse(target.value) } });
  example.onclick = () => ask({ do: "example" });

  function show() {
    const shown = model.get("shown");
    // An answer to an earlier key press would move a menu back under the next one.
    if (awaited && shown.answers !== awaited) return;
    awaited = undefined;
    for (const select of el.querySelectorAll("select")) showMenu(select, shown.menus[select.name], shown.asked === select.name);
    showRows(find("table"), shown);
    const [box, last] = [find(".pf-rows"), [...el.querySelectorAll("thead .pf-chosen")].at(-1)];
    if (last && box.clientWidth) box.scrollLeft = last.offsetLeft + last.offsetWidth - box.clientWidth;
    problem.textContent = shown.problem || shown.note || "";
    status.textContent = shown.summary;
    find(".pf-code").replaceChildren(...(shown.code ? ["In code: ", make("code", shown.code)] : []));
  }
  show();
  requestAnimationFrame(show); // it has a width only once it is in the page
  model.on("change:shown", show);
  return () => model.off("change:shown", show);
}

export default { render };
