// The verdict counts, the histogram and the rankings. Every bar is also a filter.
// Each view is a function that draws what a sieve lets through.

const MOST_RANKED = 30;

function verdictsView(address) {
  const group = byId("verdicts");
  enableArrows(group);
  return (sieve) => {
    const members = sieve.passing("verdict");
    const counts = noCounts();
    for (const member of members) counts[member.outcome.group]++;
    const chosen = address.get("verdict")?.split(",") ?? [];
    const toggled = (label) =>
      GROUPS.map((other) => other.label).filter(
        (other) => chosen.includes(other) !== (other === label),
      );
    const card = ({ label, paint }, index) =>
      button(
        {
          "data-key": label,
          "aria-pressed": chosen.includes(label),
          onclick: () => address.go({ verdict: toggled(label).join() }),
        },
        element("i", { class: paint }),
        element("b", {}, figure(counts[index])),
        span("share", percentage(counts[index], members.length)),
        span("name", label),
      );
    refill(group, GROUPS.map(card));
  };
}

function histogramView(address) {
  const group = byId("histogram");
  enableArrows(group);
  return (sieve) => {
    const asked = sieve.passing("bin").filter((member) => member.outcome.bin !== null);
    const bins = countsBy(asked, (member) => [member.outcome.bin]);
    const tallest = Math.max(...[...bins.values()].map(sum));
    const peak = [...bins.values()].find((counts) => sum(counts) === tallest);
    const column = ([bin, counts]) => {
      const label = `${binRange(bin)}: ${described(counts)}`;
      return button(
        {
          title: label,
          "aria-label": label,
          "data-key": bin,
          "aria-pressed": address.get("bin") === String(bin),
          style: { gridColumn: bin + 1 },
          onclick: () => address.toggle("bin", bin),
        },
        counts === peak && span("peak", figure(tallest)),
        bands(counts, { height: `${(86 * sum(counts)) / tallest}%` }),
      );
    };
    refill(group, [...bins].sort(([a], [b]) => a - b).map(column));
  };
}

/** `name` is a list in each outcome: `causes` or `blockers`. */
function rankingView(address, name, describe) {
  const group = byId(name);
  enableArrows(group);
  return (sieve) => {
    const ranked = [...countsBy(sieve.passing(name), (member) => member.outcome[name])]
      .map(([key, counts]) => ({ key, counts, size: sum(counts) }))
      .sort((a, b) => b.size - a.size || (a.key < b.key ? -1 : 1))
      .slice(0, MOST_RANKED);
    const row = ({ key, counts, size }) =>
      button(
        {
          title: `${describe(key)}; ${described(counts)}`,
          "data-key": key,
          "aria-pressed": address.get(name) === key,
          onclick: () => address.toggle(name, key),
        },
        span("name", breakable(key)),
        span("size", figure(size)),
        bands(counts, { width: `${(100 * size) / ranked[0].size}%` }),
      );
    refill(group, ranked.map(row));
  };
}
