// The squarified treemap layout: rows are filled while that keeps their boxes near to squares.

/** @typedef {{ x: number, y: number, width: number, height: number }} Rectangle */

/**
 * Divides `space` in proportion to `sizes`, which are positive and largest first.
 * @param {number[]} sizes
 * @param {Rectangle} space
 * @returns {Rectangle[]}
 */
export function squarify(sizes, space) {
  const scale = (space.width * space.height) / sizes.reduce((sum, size) => sum + size, 0);
  const areas = sizes.map((size) => size * scale);
  const boxes = [];
  let { x, y, width, height } = space;
  while (boxes.length < areas.length) {
    const upright = width >= height;
    const side = upright ? height : width;
    const row = nextRow(areas, boxes.length, side);
    const thickness = row.reduce((sum, area) => sum + area, 0) / side;
    let along = 0;
    for (const length of row.map((area) => area / thickness)) {
      boxes.push(
        upright
          ? { x, y: y + along, width: thickness, height: length }
          : { x: x + along, y, width: length, height: thickness },
      );
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}

/**
 * @param {number[]} areas
 * @param {number} first
 * @param {number} side
 */
function nextRow(areas, first, side) {
  let [end, sum, best] = [first, 0, Infinity];
  for (; end < areas.length; end++) {
    sum += areas[end];
    const square = (sum / side) ** 2;
    const worst = Math.max(areas[first] / square, square / areas[end]);
    if (worst > best) break;
    best = worst;
  }
  return areas.slice(first, end);
}
