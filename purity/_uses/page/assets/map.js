// The map: a tile's area is its number of methods, and its bands are their verdicts.
// Choosing a tile filters to it, and zooms in as far as single types.

const MOST_TILES = 24;
/** Names are wide, so tiles are laid out as if the map were this many times taller. */
const TILE_ASPECT = 2.2;

/** A region is a type, a namespace's own types, or a `branch`: several regions. */
function region(name, parts, isBranch) {
  return { name, parts, isBranch, owners: parts.flatMap((each) => each.owners) };
}

/** The region of the namespace that the owners share the first `depth` names of. */
function regionOf(owners, depth = 0) {
  const names = (owner) => (owner.namespace ? owner.namespace.split(".") : []);
  const name = names(owners[0]).slice(0, depth).join(".");
  const parts = [...Map.groupBy(owners, (owner) => names(owner)[depth])].map(([next, group]) => {
    if (next !== undefined) return regionOf(group, depth + 1);
    const types = group.map((owner) => ({ name: owner.name, parts: [], owners: [owner] }));
    return region(name || "(global)", types, false);
  });
  return parts.length === 1 ? parts[0] : region(name ? `${name}.*` : "All", parts, true);
}

/** Opens the largest branches while there is room, and gathers what is too small to see. */
function tilesOf(scope, countsOf) {
  const tile = (area) => {
    const counts = countsOf(area);
    return { area, counts, size: sum(counts) };
  };
  const inside = (area) => area.parts.map(tile).filter((each) => each.size);
  const largestFirst = (a, b) => b.size - a.size;

  let tiles = scope.parts.length ? inside(scope) : [tile(scope)].filter((each) => each.size);
  const canOpen = ({ area }) =>
    tiles.length === 1
      ? area.parts.length
      : area.isBranch && tiles.length + inside(area).length <= MOST_TILES + 1;
  for (let opened; (opened = tiles.sort(largestFirst).find(canOpen)); ) {
    tiles = [...tiles.filter((each) => each !== opened), ...inside(opened.area)];
  }
  const rest = tiles.length > MOST_TILES ? tiles.splice(MOST_TILES - 1) : [];
  if (rest.length) {
    tiles.push(tile(region(`${figure(rest.length)} more`, rest.map((each) => each.area), true)));
  }
  return tiles.sort(largestFirst);
}

/** The dotted prefix that most tiles share, and that their labels can do without. */
function commonPrefix(tiles) {
  const shares = (prefix) => tiles.filter(({ area }) => area.name.startsWith(prefix)).length;
  let prefix = "";
  for (const name of tiles[0]?.area.name.split(".") ?? []) {
    if (shares(`${prefix}${name}.`) * 2 <= Math.max(tiles.length, 2)) break;
    prefix += `${name}.`;
  }
  return prefix;
}

function mapView(report, filters) {
  const [map, nav] = [byId("map"), byId("trail")];
  const whole = report.owners.length ? regionOf(report.owners) : region("All", [], true);

  function zoom(trail) {
    if (!trail.length) return filters.clear("map");
    const owners = new Set(trail.at(-1).owners);
    filters.set("map", trail, `in ${trail.at(-1).name}`, (method) => owners.has(method.owner));
  }

  function drawTile({ area, counts, size }, { left, top, width, height }, prefix, trail) {
    const label = `${area.name}: ${counted(size, "method")}; ${described(counts)}`;
    const short = prefix && area.name.startsWith(prefix) && area.name.slice(prefix.length - 1);
    return button(
      {
        class: "tile",
        title: label,
        "aria-label": label,
        "data-key": area.name,
        style: {
          left: `${left}px`,
          top: `${top / TILE_ASPECT}px`,
          width: `${width}px`,
          height: `${height / TILE_ASPECT}px`,
        },
        onclick: () => zoom(area === trail.at(-1) ? trail.slice(0, -1) : [...trail, area]),
      },
      bands(counts),
      span("label", element("b", {}, short || area.name), span("size", figure(size))),
    );
  }

  function draw() {
    const trail = filters.valueOf("map") ?? [];
    const byOwner = countsBy(filters.passing(), (method) => [method.owner]);
    const countsOf = (area) => {
      const total = noCounts();
      for (const owner of area.owners) byOwner.get(owner)?.forEach((n, i) => (total[i] += n));
      return total;
    };
    const tiles = tilesOf(trail.at(-1) ?? whole, countsOf);
    const sizes = tiles.map((each) => each.size);
    const rectangles = squarify(sizes, map.clientWidth || 1, (map.clientHeight || 1) * TILE_ASPECT);
    const prefix = commonPrefix(tiles);
    refill(map, tiles.map((each, i) => drawTile(each, rectangles[i], prefix, trail)));

    const crumb = ({ name }, depth) =>
      button({ "data-key": depth, onclick: () => zoom(trail.slice(0, depth)) }, name);
    refill(nav, [whole, ...trail].map(crumb));
  }

  [map, nav].forEach(enableArrows);
  new ResizeObserver(draw).observe(map);
  return draw;
}
