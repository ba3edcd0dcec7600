// Where to draw the places of a map. A song gives no coordinates, so they are put where their
// distances on the page best match the number of paths between them. Names go where they cover
// nothing.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box whose middle is that point */

const ROUNDS = 200;

/**
 * The fewest paths between each two places. Those on different islands count as a little further
 * apart than any others.
 * @param {number} count
 * @param {number[][]} links
 */
function distances(count, links) {
  const table = Array.from({length: count}, () => Array(count).fill(Infinity));
  for (const [a, b] of links) {
    table[a][b] = table[b][a] = 1;
  }
  table.forEach((viaRow, via) => table.forEach((row) => viaRow.forEach((onward, to) => {
    row[to] = Math.min(row[to], row[via] + onward);
  })));
  const far = 1 + Math.max(1, ...table.flat().filter(Number.isFinite));
  return table.map((row) => row.map((distance) => Math.min(distance, far)));
}

/**
 * Moves a place to the weighted mean of where each of the others would have it.
 * @param {Point} point
 * @param {Point[]} points
 * @param {number[]} wanted its distance from each
 */
function settle(point, points, wanted) {
  let [x, y, total] = [0, 0, 0];
  points.forEach((other, index) => {
    const apart = Math.hypot(point.x - other.x, point.y - other.y);
    if (apart > 0) {
      const weight = wanted[index] ** -2;
      x += weight * (other.x + wanted[index] * (point.x - other.x) / apart);
      y += weight * (other.y + wanted[index] * (point.y - other.y) / apart);
      total += weight;
    }
  });
  if (total > 0) {
    [point.x, point.y] = [x / total, y / total];
  }
}

/**
 * Turns the points so that the two furthest apart lie level, and fits them into 0..1.
 * @param {Point[]} points
 */
function level(points) {
  let longest = {x: 0, y: 0};
  points.forEach((a, index) => points.slice(index).forEach((b) => {
    if (Math.hypot(b.x - a.x, b.y - a.y) > 1.01 * Math.hypot(longest.x, longest.y)) {
      longest = {x: b.x - a.x, y: b.y - a.y};
    }
  }));
  const angle = Math.atan2(longest.y, longest.x);
  /** @param {number[]} values */
  const fit = (values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => 0.5 + (value - (low + high) / 2) / Math.max(high - low, 0.8));
  };
  const xs = fit(points.map(({x, y}) => x * Math.cos(angle) + y * Math.sin(angle)));
  const ys = fit(points.map(({x, y}) => x * Math.sin(angle) - y * Math.cos(angle)));
  return xs.map((x, index) => ({x, y: ys[index]}));
}

/**
 * @param {number} count of places
 * @param {number[][]} links the two places of each path
 * @returns {Point[]} within 0..1, and the same every time
 */
export function layOut(count, links) {
  const wanted = distances(count, links);
  const points = wanted.map((_, index) =>
    ({x: Math.cos(2 * Math.PI * index / count), y: Math.sin(2 * Math.PI * index / count)}));
  for (let round = 0; round < ROUNDS; round++) {
    points.forEach((point, index) => settle(point, points, wanted[index]));
  }
  return level(points);
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 &&
    Math.abs(a.y - b.y) < (a.height + b.height) / 2;
}

/**
 * Finds room for a name beside its point: within the map, clear of what is `taken`, and across as
 * few `lines` as it can be.
 * @param {Box} name centred on that point
 * @param {number} gap from the point
 * @param {{width: number, height: number, taken: Box[], lines: Box[]}} map
 * @returns {Box | undefined}
 */
export function findRoom(name, gap, {width, height, taken, lines}) {
  const [dx, dy] = [gap + name.width / 2, gap + name.height / 2];
  const further = 1 + 8 / dy;
  const within = (/** @type {number} */ x) =>
    Math.max(name.width / 2, Math.min(width - name.width / 2, x));
  const crossings = (/** @type {Box} */ box) => lines.filter((line) => overlap(box, line)).length;
  return [[0, 1], [0, -1], [1, 0], [-1, 0], [0, further], [0, -further],
    [0.7, 0.8], [-0.7, 0.8], [0.7, -0.8], [-0.7, -0.8]]
    .map(([across, down]) => ({...name, x: within(name.x + across * dx), y: name.y + down * dy}))
    .filter((box) => box.width <= width && Math.abs(2 * box.y - height) <= height - box.height &&
      !taken.some((other) => overlap(box, other)))
    .map((box) => ({box, cost: crossings(box)}))
    .sort((a, b) => a.cost - b.cost)
    .map(({box}) => box)[0];
}
