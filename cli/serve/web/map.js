// The path map. Choosing a place or a path sends the walker there.
import {send, word} from './api.js';
import {byId, html, setText, svg} from './dom.js';
import {layOut} from './layout.js';

/**
 * @typedef {import('./api.js').Song} Song
 * @typedef {import('./api.js').Path} Path
 * @typedef {import('./api.js').Walker} Walker
 * @typedef {import('./layout.js').Point} Point
 */

// A larger map would be a tangle, and is offered as a list.
const MOST_PLACES = 60;
const MOST_PATHS = 150;
const MOST_DOTS = 32;
const MOST_PLACES_BESIDE = 6; // the tap pad; more need the width of the tracks
const MARGIN = 32;

/** @type {ResizeObserver | undefined} */
let resizing;

function clearGoal() {
  document.querySelectorAll('#map .goal').forEach((old) => old.classList.remove('goal'));
}

/**
 * @param {string} kind "place" or "path"
 * @param {string} name
 * @param {SVGElement[]} shapes
 */
function target(kind, name, ...shapes) {
  const label = kind === 'place' ? `Go to ${name}` : `Go along ${name}`;
  const group = svg('g',
    {id: `${kind}:${name}`, class: kind, role: 'button', tabindex: 0, 'aria-label': label},
    ...shapes);
  const go = async () => {
    if (await send(`go ${word(name)}`)) {
      clearGoal();
      group.classList.add('goal');
    }
  };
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
  // The name stands off the middle, on the upper side.
  const [before, middle, after] = [0.45, 0.5, 0.55].map((share) => pointAt(share * path.slots));
  const slope = Math.atan((after.y - before.y) / (after.x - before.x || 1e-6));
  const label = svg('text',
    {x: middle.x + 9 * Math.sin(slope), y: middle.y - 9 * Math.cos(slope) + 1}, path.name);
  label.style.textAnchor = Math.abs(slope) < 0.4 ? 'middle' : slope > 0 ? 'start' : 'end';
  const element = target('path', path.name, svg('path', {d, class: 'reach'}), line, ...dots, label);
  return {element, pointAt};
}

/**
 * Whether a place's name is further from its paths above it than below.
 * @param {string} place
 * @param {Path[]} paths
 * @param {(place: string) => Point} pointOf
 */
function isFreeAbove(place, paths, pointOf) {
  const here = pointOf(place);
  const dips = paths.filter(({from, to}) => from === place || to === place).map(({from, to}) => {
    const there = pointOf(from === place ? to : from);
    return from === to ? -1 : Math.sin(Math.atan2(there.y - here.y, there.x - here.x));
  });
  return Math.max(...dips) + Math.min(...dips) > 0.1;
}

/**
 * @param {Song} song
 * @param {Point[]} layout
 * @returns {(walker: Walker) => void}
 */
function drawMap(song, layout) {
  const width = byId('map').clientWidth;
  const height = Math.min(480, 170 + 12 * song.places.length);
  const across = Math.min(width - 2 * MARGIN, 150 * song.places.length);
  const points = new Map(song.places.map((name, index) => [name, {
    x: width / 2 + (layout[index].x - 0.5) * across,
    y: 40 + layout[index].y * (height - 76),
  }]));
  const pointOf = (/** @type {string} */ name) => /** @type {Point} */ (points.get(name));
  const paths = new Map(song.paths.map((path) =>
    [path.name, drawPath(path, curve(path, song.paths, pointOf(path.from), pointOf(path.to)))]));
  const places = [...points].map(([name, {x, y}]) => target('place', name,
    svg('circle', {cx: x, cy: y, r: 12, class: 'reach'}), svg('circle', {cx: x, cy: y, r: 10}),
    svg('text', {x, y: y + (isFreeAbove(name, song.paths, pointOf) ? -18 : 28)}, name)));
  const dot = svg('circle', {class: 'walker', r: 6.5});
  byId('map').replaceChildren(svg('svg', {height},
    ...[...paths.values()].map((path) => path.element), ...places, dot));
  return (walker) => {
    const path = paths.get(walker.path || '');
    const point = points.get(walker.place || '') || (path && path.pointAt(walker.offset || 0));
    dot.style.transform = point ? `translate(${point.x}px, ${point.y}px)` : 'scale(0)';
  };
}

/** @param {Song} song */
function listPlaces(song) {
  const select = html('select');
  song.places.forEach((value) => select.append(html('option', {value}, value)));
  select.onchange = () => send(`go ${word(select.value)}`);
  byId('map').replaceChildren(html('label', {class: 'field'}, 'Go to', select));
}

/**
 * @param {Song} song
 * @returns {import('./api.js').Panel}
 */
export function mapPanel(song) {
  /** @type {Walker} */
  let walker = {place: null, path: null, offset: null};
  /** @type {(walker: Walker) => void} */
  let showWalker = () => {};
  if (resizing) {
    resizing.disconnect();
  }
  byId('map-panel').hidden = song.paths.length === 0;
  const beside = song.places.length <= MOST_PLACES_BESIDE;
  byId(beside ? 'tap-panel' : 'console').before(byId('map-panel'));
  byId('turn').onclick = () => send('turn').then(clearGoal);
  if (song.places.length > MOST_PLACES || song.paths.length > MOST_PATHS) {
    listPlaces(song);
  } else if (song.paths.length > 0) {
    const layout = layOut(song.places.length,
      song.paths.map(({from, to}) => [song.places.indexOf(from), song.places.indexOf(to)]));
    let width = byId('map').clientWidth;
    showWalker = drawMap(song, layout);
    resizing = new ResizeObserver(() => {
      if (width !== byId('map').clientWidth) {
        width = byId('map').clientWidth;
        showWalker = drawMap(song, layout);
        showWalker(walker);
      }
    });
    resizing.observe(byId('map'));
  }
  return {
    show(state) {
      walker = state.walker || walker;
      showWalker(walker);
      const where = walker.place ? `At ${walker.place}.` : `On ${walker.path}.`;
      const how = song.moves_on_tap && !state.auto ? ', then tap to take each step' : '';
      setText(byId('whereabouts'), `${where} Choose a place or a path to walk there${how}.`);
    },
    hear(event) {
      if (event.type === 'arrive' && !document.querySelector('#map .place.goal')) {
        clearGoal();
      }
    },
  };
}
