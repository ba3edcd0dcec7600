// The path map. Choosing a place or a path sends the walker there.
import {send, word} from './commands.js';
import {byId, html, setText, svg} from './dom.js';
import {findRoom, layOut} from './layout.js';

/**
 * @typedef {import('./model.js').Song} Song
 * @typedef {import('./model.js').Path} Path
 * @typedef {import('./model.js').Walker} Walker
 * @typedef {import('./layout.js').Point} Point
 */

// A larger map would be a tangle, and only its menu is offered.
const MOST_PLACES = 60;
const MOST_PATHS = 150;
const MOST_DOTS = 32;
const MARGIN = 32;
const UPRIGHT_BELOW = 480;
const PLACE_SIZE = 22;

/** @type {ResizeObserver | undefined} */
let resizing;

/**
 * @param {string} kind "place" or "path"
 * @param {string} name
 * @param {SVGElement[]} shapes
 */
function target(kind, name, ...shapes) {
  const label = kind === 'place' ? `Go to ${name}` : `Go along ${name}`;
  const group = svg('g',
    {id: `${kind}:${name}`, class: kind, role: 'button', tabindex: 0, 'aria-label': label},
    svg('title', {}, name), ...shapes, svg('text', {}, name));
  const go = () => send(`go ${word(name)}`);
  group.onclick = go;
  group.onkeydown = (event) => {
    if (event.key === 'Enter' || event.key === ' ') {
      event.preventDefault();
      go();
    }
  };
  return group;
}

/**
 * Paths between the same two places bow apart, and one that returns to its own makes a loop.
 * @param {Path} path
 * @param {Path[]} paths
 * @param {Point} a
 * @param {Point} b
 */
function curve(path, paths, a, b) {
  const ends = (/** @type {Path} */ {from, to}) => [from, to].sort().join('"');
  const twins = paths.filter((other) => ends(other) === ends(path));
  const rank = twins.indexOf(path);
  if (path.from === path.to) {
    const size = 44 + 14 * rank;
    return `M${a.x} ${a.y}c${-size} ${-size} ${size} ${-size} 0 0`;
  }
  const bow = (rank - (twins.length - 1) / 2) * (path.from < path.to ? 70 : -70) /
    (Math.hypot(b.x - a.x, b.y - a.y) || 1);
  const [x, y] = [(a.x + b.x) / 2 + bow * (b.y - a.y), (a.y + b.y) / 2 - bow * (b.x - a.x)];
  return `M${a.x} ${a.y}Q${x} ${y} ${b.x} ${b.y}`;
}

/**
 * @param {Path} path
 * @param {string} d its curve
 */
function drawPath(path, d) {
  const line = svg('path', {d});
  const pointAt = (/** @type {number} */ offset) =>
    line.getPointAtLength(line.getTotalLength() * offset / path.slots);
  const dots = Array.from({length: path.slots > MOST_DOTS ? 0 : path.slots - 1}, (_, index) => {
    const {x, y} = pointAt(index + 1);
    return svg('circle', {cx: x, cy: y, r: 2.5});
  });
  const element = target('path', path.name, svg('path', {d, class: 'reach'}), line, ...dots);
  const samples = Array.from({length: 11}, (_, tenth) => pointAt(tenth / 10 * path.slots));
  return {element, pointAt, samples};
}

/**
 * Places are named first. A name that finds no room shows only while it is pointed at.
 * @param {{element: SVGElement, point: Point}[]} places
 * @param {{element: SVGElement, samples: Point[]}[]} paths
 * @param {{width: number, height: number}} size
 */
function arrangeNames(places, paths, size) {
  const square = (/** @type {Point} */ {x, y}, /** @type {number} */ side) =>
    ({x, y, width: side, height: side});
  const taken = places.map(({point}) => square(point, PLACE_SIZE));
  const lines = paths.flatMap(({samples}) => samples.map((point) => square(point, 4)));
  const names = [
    ...places.map(({element, point}) => ({element, point, gap: PLACE_SIZE / 2 + 2})),
    ...paths.map(({element, samples}) => ({element, point: samples[5], gap: 5})),
  ].map(({element, point: {x, y}, gap}) => {
    const text = /** @type {SVGTextElement} */ (element.lastChild);
    const {width, height} = text.getBBox();
    return {text, gap, box: {x, y, width: width + 6, height}};
  });
  for (const {text, gap, box} of names) {
    const room = findRoom(box, gap, {...size, taken, lines});
    text.setAttribute('x', String((room || box).x));
    text.setAttribute('y', String(room ? room.y : box.y - gap - box.height / 2));
    text.classList.toggle('crowded', !room);
    taken.push(...(room ? [room] : []));
  }
}

/**
 * @param {Song} song
 * @param {Point[]} layout
 * @returns {(walker: Walker) => void}
 */
function drawMap(song, layout) {
  const width = byId('map').clientWidth;
  const count = song.places.length;
  // On a narrow screen it stands upright, which leaves room for names at the sides.
  const upright = width < UPRIGHT_BELOW && count > 2;
  const height = upright ? Math.min(560, 72 * count) : Math.min(420, 130 + 12 * count);
  const across = Math.min(width - 2 * MARGIN, (upright ? 30 : 170) * count);
  const points = new Map(song.places.map((name, index) => {
    const {x, y} = upright ? {x: layout[index].y, y: layout[index].x} : layout[index];
    return [name, {x: width / 2 + (x - 0.5) * across, y: 40 + y * (height - 76)}];
  }));
  const pointOf = (/** @type {string} */ name) => /** @type {Point} */ (points.get(name));
  const paths = new Map(song.paths.map((path) =>
    [path.name, drawPath(path, curve(path, song.paths, pointOf(path.from), pointOf(path.to)))]));
  const places = [...points].map(([name, point]) => ({point, element: target('place', name,
    svg('circle', {cx: point.x, cy: point.y, r: 12, class: 'reach'}),
    svg('circle', {cx: point.x, cy: point.y, r: 10}))}));
  const targets = [...paths.values(), ...places].map(({element}) => element);
  const dot = svg('circle', {class: 'walker', r: 6.5});
  byId('map').replaceChildren(svg('svg', {height}, ...targets, dot));
  arrangeNames(places, [...paths.values()], {width, height});
  return (walker) => {
    const path = paths.get(walker.path || '');
    const point = points.get(walker.place || '') || (path && path.pointAt(walker.offset || 0));
    const {goal_place: toPlace, goal_path: toPath} = walker;
    const goal = toPlace ? `place:${toPlace}` : toPath && `path:${toPath}`;
    dot.style.transform = point ? `translate(${point.x}px, ${point.y}px)` : 'scale(0)';
    targets.forEach((element) => element.classList.toggle('goal', element.id === goal));
  };
}

/**
 * The menu always goes back to its heading, so that any entry can be chosen, and chosen again.
 * @param {Song} song
 */
function fillMenu({places, paths}) {
  const menu = /** @type {HTMLSelectElement} */ (byId('go'));
  /** @type {(label: string, names: string[]) => HTMLElement} */
  const group = (label, names) =>
    html('optgroup', {label}, ...names.map((name) => new Option(name, name)));
  menu.replaceChildren(new Option('Go to…', ''), group('Places', places),
    group('Paths', paths.map(({name}) => name)));
  menu.onchange = () => {
    send(`go ${word(menu.value)}`);
    menu.selectedIndex = 0;
  };
}

/**
 * @param {Song} song
 * @returns {import('./model.js').Panel}
 */
export function mapPanel(song) {
  /** @type {Walker} */
  let walker = {place: null, path: null, offset: null, goal_place: null, goal_path: null};
  /** @type {(walker: Walker) => void} */
  let showWalker = () => {};
  if (resizing) {
    resizing.disconnect();
  }
  byId('map-panel').hidden = song.paths.length === 0;
  byId('map').replaceChildren();
  byId('turn').onclick = () => send('turn');
  fillMenu(song);
  if (song.paths.length > 0 && song.places.length <= MOST_PLACES &&
      song.paths.length <= MOST_PATHS) {
    const layout = layOut(song.places.length,
      song.paths.map(({from, to}) => [song.places.indexOf(from), song.places.indexOf(to)]));
    let width = 0;
    const fit = () => {
      if (width !== byId('map').clientWidth) {
        width = byId('map').clientWidth;
        showWalker = drawMap(song, layout);
        showWalker(walker);
      }
    };
    fit();
    resizing = new ResizeObserver(() => requestAnimationFrame(fit));
    resizing.observe(byId('map'));
  }
  return {
    show(state) {
      walker = state.walker || walker;
      showWalker(walker);
      const goal = walker.goal_place || walker.goal_path;
      const where = walker.place ? `At ${walker.place}` : `On ${walker.path}`;
      const how = song.moves_on_tap && !state.auto ? ' Tap to take each step.' : '';
      setText(byId('whereabouts'), goal ? `${where}, heading for ${goal}.${how}`
        : `${where}. Choose a place or a path to walk there.`);
    },
  };
}
