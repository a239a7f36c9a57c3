// Draws what the address describes, and joins the keyboard and the buttons to it.

const THEME_KEY = "purity-theme";

/** The theme is the reader's own, so the browser keeps it, and a shared address does not. */
function enableTheme() {
  const toggle = byId("theme");
  let theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const storing = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // A sandboxed frame has no storage.
    }
  };
  function apply(chosen) {
    if (chosen) document.documentElement.style.colorScheme = theme = chosen;
    toggle.textContent = theme === "dark" ? "Light" : "Dark";
  }
  toggle.addEventListener("click", () => {
    apply(theme === "dark" ? "light" : "dark");
    storing((storage) => storage.setItem(THEME_KEY, theme));
  });
  apply(storing((storage) => storage.getItem(THEME_KEY)));
}

/** Where a row is, in the view that has it. The filters stay as they are. */
function linksOf(views, address) {
  const viewing = (name) => ({
    ...NO_CHOICE,
    view: name === "methods" ? null : name,
    ...(name !== (address.get("view") ?? "methods") && { sort: null }),
  });
  const row = (view, chosen) => address.with({ ...viewing(view.name), ...fieldsFor(view, chosen) });
  return {
    row,
    view: (name) => address.with(viewing(name)),
    method: (method) => row(views.get("methods"), method),
    endpoint: (endpoint) => row(views.get("endpoints"), endpoint),
    having: (effect, name) => address.with({ ...viewing(name), effect }),
  };
}

function start(report) {
  const address = new Address(draw);
  const search = searchIn(report.owners);
  const filters = filtersOf(search);
  const views = viewsOf(report, filters, address);
  const links = linksOf(views, address);
  const table = new Table(choose, (sort) => address.go({ sort, ...NO_CHOICE }));
  const charts = [
    verdictsView(address),
    mapView(report, address),
    histogramView(address),
    rankingView(address, "causes", (cause) => report.causes[cause]),
    rankingView(address, "blockers", (member) => member),
    toolbarView(report, address, filters, search),
  ];
  const pane = byId("details");
  let view, rows, chosen;

  function draw(isReadersChange) {
    const hadFocus = document.activeElement !== document.body;
    view = views.get(address.get("view")) ?? views.get("methods");
    document.body.dataset.view = view.name;
    rows = sorted(view.rows(), view.columns, address.get("sort"));
    drawTabs();
    if (view.sieve) for (const drawChart of charts) drawChart(view.sieve);
    table.fill(rows, view.columns, address.get("sort"));

    const addressed = addressedRows(view, address);
    const named = addressed?.length === 1 ? addressed[0] : undefined;
    if (isReadersChange) {
      show(rows.includes(named) ? named : rows[0]);
      nameChosen();
    } else if (addressed && !named) showAbsence(addressed);
    else show(named ?? rows[0]);
    // The link that had the focus is gone.
    if (hadFocus && document.activeElement === document.body) pane.focus({ preventScroll: true });
  }

  function drawTabs() {
    for (const { name, all } of views.values()) {
      const tab = byId(`tab-${name}`);
      tab.hidden = !all.length && name !== "methods" && name !== view.name;
      tab.setAttribute("aria-current", name === view.name ? "page" : "false");
      tab.href = links.view(name);
    }
    byId("list").setAttribute("aria-label", view.name);
    const isPart = view.name !== "kinds" && rows.length < view.all.length;
    byId("count").textContent = isPart
      ? `${figure(rows.length)} of ${counted(view.all.length, view.noun)}`
      : counted(rows.length, view.noun);
  }

  function show(row) {
    chosen = row;
    table.highlight(row);
    const isHidden = row && !rows.includes(row);
    const remark = isHidden && element("p", { class: "hint" }, `The filters leave this ${view.noun} out of the list.`);
    pane.replaceChildren(...[remark, ...(row ? view.details(row, report, links) : [])].filter(Boolean));
    pane.scrollTop = 0;
  }

  function showAbsence(candidates) {
    const [field] = view.key;
    const name = address.get(field);
    const stem = (text) => text.split("(")[0];
    const like = view.all
      .filter((row) => stem(choiceOf(row)[field]) === stem(name))
      .map((row) => ({
        text: [row.route, row.name, row.place && `${placeText(row.place)}, in ${row.project}`].filter(Boolean).join(" · "),
        href: links.row(view, row),
      }));
    show(undefined);
    pane.replaceChildren(...absenceDetails(view.noun, name, like, candidates.length > 1));
  }

  function nameChosen() {
    address.amend(chosen ? fieldsFor(view, chosen) : NO_CHOICE);
  }

  function choose(row, event) {
    show(row);
    // Browsers refuse to change the address as often as a held key repeats.
    if (!event.repeat) nameChosen();
    const isBelowList = pane.offsetLeft === byId("lists").offsetLeft;
    if (event.type === "click" && isBelowList) pane.scrollIntoView({ block: "nearest" });
  }

  byId("list").addEventListener("keyup", () => chosen && nameChosen());
  byId("save").addEventListener("click", () => saveCsv(`purity-${view.name}.csv`, rows, view.fields));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") {
      address.go(Object.fromEntries(Object.keys(filters).map((name) => [name, null])));
    }
    if (event.key === "/" && event.target !== byId("search")) {
      event.preventDefault();
      byId("search").focus();
    }
  });

  byId("notices").hidden = !report.notices.length;
  for (const notice of report.notices) byId("notices").lastChild.append(element("li", {}, notice));
  byId("status").hidden = true;
  document.querySelector("main").hidden = false;
  draw(false);
}

enableTheme();
loadReport()
  .then(start)
  .catch((error) => {
    byId("status").hidden = false;
    byId("status").textContent =
      `This report cannot be shown. The file is damaged, or the browser is too old: ${error}`;
  });
