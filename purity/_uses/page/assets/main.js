// Joins the views to the filters, the keyboard and the address.

function enableTheme() {
  const toggle = byId("theme");
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const label = () => (toggle.textContent = isDark ? "Light" : "Dark");
  toggle.addEventListener("click", () => {
    isDark = !isDark;
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    label();
  });
  label();
}

function toolbarView(report, filters) {
  const search = byId("search");
  search.addEventListener("input", () => {
    const query = search.value.trim();
    if (query) filters.set("search", query, `“${query}”`, searchFor(query));
    else filters.clear("search");
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    byId("list").focus();
  });

  const menus = {
    effect: (method) => method.outcome.effects,
    level: (method) => [method.outcome.level],
    project: (method) => [method.project],
  };
  for (const [name, valuesOf] of Object.entries(menus)) {
    const menu = byId(name);
    const values = [...countsBy(report.methods, valuesOf).keys()].sort();
    menu.append(...values.map((value) => element("option", { value }, value)));
    menu.hidden = values.length < 2;
    menu.addEventListener("change", ({ target: { value } }) => {
      if (!value) return filters.clear(name);
      filters.set(name, value, `${name} ${value}`, (method) => valuesOf(method).includes(value));
    });
  }

  enableArrows(byId("applied"));
  return () => {
    if (!filters.valueOf("search") && search.value.trim()) search.value = "";
    for (const name in menus) byId(name).value = filters.valueOf(name) ?? "";
    const chip = ([name, { label }]) =>
      button(
        { "data-key": name, "aria-label": `Remove filter: ${label}`, onclick: () => filters.clear(name) },
        label,
      );
    refill(byId("applied"), filters.applied.map(chip));
  };
}

function start(report) {
  const filters = new Filters(report.methods, redraw);
  const list = new MethodList((method) => {
    choose(method);
    history.replaceState(null, "", addressOf(method));
  });
  const views = [
    verdictsView(filters),
    mapView(report, filters),
    histogramView(filters),
    rankingView(filters, "causes", (cause) => report.causes[cause]),
    rankingView(filters, "blockers", (member) => member),
    toolbarView(report, filters),
  ];
  let chosen = addressedMethod(report);

  function choose(method) {
    chosen = method;
    list.highlight(method);
    showDetails(method, report);
  }

  function redraw() {
    const methods = filters.passing();
    const total = counted(report.methods.length, "method");
    byId("count").textContent = filters.applied.length ? `${figure(methods.length)} of ${total}` : total;
    for (const draw of views) draw();
    list.fill(methods);
    choose(methods.includes(chosen) ? chosen : methods[0]);
  }

  // The entry that Back returns to must name what was shown, though a filter may have chosen it.
  byId("details").addEventListener("click", ({ target }) => {
    if (target.closest("a")) history.replaceState(null, "", addressOf(chosen));
  });
  addEventListener("hashchange", () => {
    choose(addressedMethod(report) ?? chosen);
    byId("details").focus({ preventScroll: true });
  });
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") filters.clear(...filters.applied.map(([name]) => name));
    if (event.key === "/" && event.target !== byId("search")) {
      event.preventDefault();
      byId("search").focus();
    }
  });

  byId("notices").hidden = !report.notices.length;
  for (const each of report.notices) byId("notices").lastChild.append(element("li", {}, each));
  byId("status").hidden = true;
  document.querySelector("main").hidden = false;
  redraw();
}

enableTheme();
loadReport()
  .then(start)
  .catch((error) => {
    byId("status").hidden = false;
    byId("status").textContent =
      `This report cannot be shown. The file is damaged, or the browser is too old: ${error}`;
  });
