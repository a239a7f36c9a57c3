// The verdict counts, the histogram and the rankings. Every bar is also a filter.

const MOST_RANKED = 30;

function verdictsView(filters) {
  const group = byId("verdicts");

  function choose(chosen) {
    if (!chosen.length) return filters.clear("verdict");
    const label = chosen.map((each) => GROUPS[each].label).join(" or ");
    filters.set("verdict", chosen, label, (method) => chosen.includes(method.outcome.group));
  }

  enableArrows(group);
  return () => {
    const methods = filters.passing("verdict");
    const counts = noCounts();
    for (const method of methods) counts[method.outcome.group]++;
    const chosen = filters.valueOf("verdict") ?? [];
    const card = ({ label, paint }, index) => {
      const isChosen = chosen.includes(index);
      const others = chosen.filter((each) => each !== index);
      return button(
        {
          "data-key": label,
          "aria-pressed": isChosen,
          onclick: () => choose(isChosen ? others : [...others, index].sort()),
        },
        element("i", { class: paint }),
        element("b", {}, figure(counts[index])),
        span("share", percentage(counts[index], methods.length)),
        span("name", label),
      );
    };
    refill(group, GROUPS.map(card));
  };
}

function histogramView(filters) {
  const group = byId("histogram");
  enableArrows(group);
  return () => {
    const asked = filters.passing("bin").filter((method) => method.outcome.bin !== null);
    const bins = countsBy(asked, (method) => [method.outcome.bin]);
    const tallest = Math.max(...[...bins.values()].map(sum));
    const column = ([bin, counts]) => {
      const range = `${(100 * bin) / BINS}–${(100 * (bin + 1)) / BINS}% likely pure`;
      const label = `${range}: ${described(counts)}`;
      return button(
        {
          title: label,
          "aria-label": label,
          "data-key": bin,
          "aria-pressed": filters.valueOf("bin") === bin,
          style: { gridColumn: bin + 1 },
          onclick: () => filters.toggle("bin", bin, range, (method) => method.outcome.bin === bin),
        },
        sum(counts) === tallest && span("peak", figure(tallest)),
        bands(counts, { height: `${(88 * sum(counts)) / tallest}%` }),
      );
    };
    refill(group, [...bins].sort(([a], [b]) => a - b).map(column));
  };
}

/** `name` is a list in each outcome: `causes` or `blockers`. */
function rankingView(filters, name, describe) {
  const group = byId(name);
  enableArrows(group);
  return () => {
    const ranked = [...countsBy(filters.passing(name), (method) => method.outcome[name])]
      .map(([key, counts]) => ({ key, counts, size: sum(counts) }))
      .sort((a, b) => b.size - a.size || (a.key < b.key ? -1 : 1))
      .slice(0, MOST_RANKED);
    const row = ({ key, counts, size }) =>
      button(
        {
          title: `${describe(key)}; ${described(counts)}`,
          "data-key": key,
          "aria-pressed": filters.valueOf(name) === key,
          onclick: () =>
            filters.toggle(name, key, key, (method) => method.outcome[name].includes(key)),
        },
        span("name", element("bdi", {}, key)),
        span("size", figure(size)),
        bands(counts, { width: `${(100 * size) / ranked[0].size}%` }),
      );
    refill(group, ranked.map(row));
  };
}
