// The map: a tile's area is its number of methods, and its bands are their verdicts. What would be
// too small for its name is listed beneath. Choosing one filters to it, as far as single types.

const MOST_TILES = 24;
const MOST_LISTED = 200;
/** Names are wide, so tiles are laid out as if the map were this many times taller. */
const TILE_ASPECT = 2.2;
/** The tiles' share of the height, where others are listed beneath them. */
const TILED_SHARE = 0.66;
/** In pixels: a line of a label, and what its tile takes around it. */
const LABEL = { line: 16, across: 20, down: 9 };

/** A region is a type, a namespace's own types, or a `branch`: several regions. */
function region(name, parts, isBranch, namespace = name) {
  const owners = parts.flatMap((part) => part.owners);
  return { name, parts, isBranch, owners, fields: { namespace, type: null } };
}

/** The region of the namespace that the owners share the first `depth` names of. */
function regionOf(owners, depth = 0) {
  const names = (owner) => (owner.namespace ? owner.namespace.split(".") : []);
  const name = names(owners[0]).slice(0, depth).join(".");
  const parts = [...Map.groupBy(owners, (owner) => names(owner)[depth])].map(([next, group]) => {
    if (next !== undefined) return regionOf(group, depth + 1);
    const namespace = name || GLOBAL;
    const types = group.map((owner) => ({
      name: owner.name,
      parts: [],
      owners: [owner],
      fields: { namespace, type: owner.name },
    }));
    return region(namespace, types, false);
  });
  if (!depth) return region("All", parts, true, null);
  return parts.length === 1 ? parts[0] : region(`${name}.*`, parts, true);
}

/** The regions from this one down to the one that the address names, if it is within. */
function trailTo(area, address) {
  const { namespace, type } = area.fields;
  if (namespace === address.get("namespace") && type === address.get("type")) return [area];
  for (const part of area.parts) {
    const trail = trailTo(part, address);
    if (trail) return [area, ...trail];
  }
  return null;
}

/** Opens the largest branches while there is room. The largest tile comes first. */
function tilesOf(scope, countsOf) {
  const tile = (area) => {
    const counts = countsOf(area);
    return { area, counts, size: sum(counts) };
  };
  const inside = (area) => area.parts.map(tile).filter(({ size }) => size);
  const largestFirst = (a, b) => b.size - a.size;

  let tiles = scope.parts.length ? inside(scope) : [tile(scope)].filter(({ size }) => size);
  const canOpen = ({ area }) =>
    tiles.length === 1
      ? area.parts.length
      : area.isBranch && tiles.length + inside(area).length <= MOST_TILES + 1;
  for (let opened; (opened = tiles.sort(largestFirst).find(canOpen)); ) {
    tiles = [...tiles.filter((other) => other !== opened), ...inside(opened.area)];
  }
  return tiles;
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

/** Whether a tile's label and count fit in a rectangle, on as many lines as they need. */
function labelFits({ label, size }, { width, height }, ruler) {
  const room = width - LABEL.across;
  let [lines, used] = [1, 0];
  for (const word of [...segments(label), ` ${figure(size)}`]) {
    const length = ruler.measureText(word).width;
    if (length > room) return false;
    [lines, used] = used + length > room ? [lines + 1, length] : [lines, used + length];
  }
  return lines * LABEL.line + LABEL.down <= height;
}

/** Rectangles for as many of the first tiles as can each show its whole label. */
function layOut(tiles, width, fullHeight, ruler) {
  for (let count = Math.min(tiles.length, MOST_TILES); count > 0; count--) {
    const height = count === tiles.length ? fullHeight : Math.floor(fullHeight * TILED_SHARE);
    const sizes = tiles.slice(0, count).map(({ size }) => size);
    const rectangles = squarify(sizes, width, height * TILE_ASPECT).map((tall) => ({
      ...tall,
      top: tall.top / TILE_ASPECT,
      height: tall.height / TILE_ASPECT,
    }));
    if (rectangles.every((rectangle, i) => labelFits(tiles[i], rectangle, ruler))) {
      return { rectangles, height };
    }
  }
  return { rectangles: [], height: 0 };
}

function mapView(report, address) {
  const [map, nav] = [byId("map"), byId("trail")];
  const whole = report.owners.length ? regionOf(report.owners) : region("All", [], true, null);
  const ruler = element("canvas").getContext("2d");
  let shown;

  function drawTile({ area, counts, size, label }, rectangle, trail) {
    const pixels = Object.entries(rectangle ?? {}).map(([side, length]) => [side, `${length}px`]);
    return button(
      {
        class: rectangle ? "tile" : "tile small",
        title: `${area.name}: ${described(counts)}`,
        "data-key": area.name,
        style: Object.fromEntries(pixels),
        onclick: () => address.go((area === trail.at(-1) ? trail.at(-2) : area).fields),
      },
      bands(counts),
      span("label", element("b", {}, breakable(label)), " ", span("size", figure(size))),
    );
  }

  function draw() {
    if (!shown || !map.clientWidth) return;
    const trail = trailTo(whole, address) ?? [whole];
    const countsOf = (area) => {
      const total = noCounts();
      for (const owner of area.owners) shown.get(owner)?.forEach((n, i) => (total[i] += n));
      return total;
    };
    const tiles = tilesOf(trail.at(-1), countsOf);
    const prefix = commonPrefix(tiles);
    for (const tile of tiles) {
      const { name } = tile.area;
      tile.label = prefix && name.startsWith(prefix) ? name.slice(prefix.length - 1) : name;
    }
    ruler.font = `600 12px ${getComputedStyle(map).fontFamily}`;
    const { rectangles, height } = layOut(tiles, map.clientWidth, map.clientHeight, ruler);
    const drawn = tiles.slice(0, MOST_LISTED).map((tile, i) => drawTile(tile, rectangles[i], trail));
    const unlisted = tiles.length - drawn.length;
    const parts = [
      element("div", { style: { height: `${height}px` } }, drawn.slice(0, rectangles.length)),
      ...drawn.slice(rectangles.length),
      ...(unlisted ? [span("size", `and ${figure(unlisted)} smaller`)] : []),
    ];
    refill(map, tiles.length ? parts : []);

    const crumb = ({ name, fields }, depth) =>
      button({ "data-key": depth, onclick: () => address.go(fields) }, name);
    refill(nav, trail.map(crumb));
  }

  [map, nav].forEach(enableArrows);
  new ResizeObserver(draw).observe(map, { box: "border-box" });
  return (sieve) => {
    shown = countsBy(sieve.passing(), (member) => [member.owner]);
    draw();
  };
}
