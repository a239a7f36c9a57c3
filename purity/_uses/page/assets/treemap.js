// The squarified treemap of Bruls, Huizing and van Wijk: rectangles that stay close to squares.

/** A rectangle for each of the sizes, which are positive and descending. They tile the area. */
function squarify(sizes, width, height) {
  const scale = (width * height) / sum(sizes);
  const areas = sizes.map((size) => size * scale);
  const free = { left: 0, top: 0, width, height };
  const rectangles = [];
  while (rectangles.length < areas.length) {
    const isColumn = free.width >= free.height;
    const side = isColumn ? free.height : free.width;
    const strip = bestStrip(areas.slice(rectangles.length), side);
    const thickness = sum(strip) / side;
    let { left, top } = free;
    for (const area of strip) {
      const length = area / thickness;
      if (isColumn) {
        rectangles.push({ left, top, width: thickness, height: length });
        top += length;
      } else {
        rectangles.push({ left, top, width: length, height: thickness });
        left += length;
      }
    }
    free[isColumn ? "left" : "top"] += thickness;
    free[isColumn ? "width" : "height"] -= thickness;
  }
  return rectangles;
}

/** The first few areas: as many as improve the worst aspect ratio in a strip along the side. */
function bestStrip(areas, side) {
  function worst(count) {
    const square = (sum(areas.slice(0, count)) / side) ** 2;
    return Math.max(areas[0] / square, square / areas[count - 1]);
  }
  let count = 1;
  while (count < areas.length && worst(count + 1) <= worst(count)) count++;
  return areas.slice(0, count);
}
