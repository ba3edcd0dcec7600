// The scrolling piano roll: pitches above, a lane for each drum below, and now at the right.
import {playedAt, playedBy} from './clock.js';
import {byId, trackColour} from './dom.js';

/**
 * @typedef {import('./model.js').SongEvent} SongEvent
 * @typedef {{track: string, key: number, drum: boolean, colour: string, strength: number,
 *            start: number, end: number}} Note
 * @typedef {{beat: number, text: string, row: number}} Mark
 * @typedef {{pen: CanvasRenderingContext2D, width: number, top: number, floor: number,
 *            height: number, x: (beat: number) => number, ink: (name: string) => string}} Sheet
 */

const KEPT_BEATS = 48;
const MOST_NOTES = 4000;
const CALM_MS = 500;
const GUTTER = 34;
const LEAD = 72; // to the right of now, where a new name is first read
const ROW = 13; // of the ruler, in which bars, sections and places each have their own
const BAR_ROW = 0;

// These outlive a panel, so that the picture carries on through a reload.
/** @type {Note[]} */
let notes = [];
/** @type {Mark[]} */
let marks = [];
const keys = {low: 54, high: 78};
const calm = matchMedia('(prefers-reduced-motion: reduce)');
const canvas = /** @type {HTMLCanvasElement} */ (byId('roll'));

function fitKeys() {
  const pitches = notes.filter((note) => !note.drum).map((note) => note.key);
  if (pitches.length > 0) {
    const [low, high] = [Math.min(...pitches) - 2, Math.max(...pitches) + 2];
    const spare = Math.max(0, 24 - (high - low)) / 2;
    const ease = calm.matches ? 1 : 0.15;
    keys.low += ease * (low - spare - keys.low);
    keys.high += ease * (high + spare - keys.high);
  }
}

/**
 * @param {Sheet} sheet
 * @param {number} key
 */
function keyY(sheet, key) {
  return sheet.floor - (key - keys.low) / (keys.high - keys.low) * (sheet.floor - sheet.top);
}

/** @param {Sheet} sheet */
function drawGrid(sheet) {
  const {pen, ink, width, height} = sheet;
  for (let key = 12 * Math.ceil((keys.low + 1) / 12); key < keys.high; key += 12) {
    pen.fillStyle = ink('--panel');
    pen.fillRect(GUTTER, Math.round(keyY(sheet, key)), width, 1);
    pen.fillStyle = ink('--soft');
    pen.fillText(`C${key / 12 - 1}`, 10, keyY(sheet, key) + 3);
  }
  pen.fillStyle = ink('--line');
  pen.fillRect(GUTTER, sheet.floor, sheet.floor < height ? width : 0, 1);
  pen.beginPath();
  pen.rect(GUTTER, 0, width, height);
  pen.clip();
}

/**
 * A name stays at the left edge until the next one in its row comes, and is cut short before that.
 * @param {Sheet} sheet
 */
function drawMarks({pen, x, ink, width, height}) {
  marks.forEach(({beat, text, row}, index) => {
    const next = marks.find((other, later) => later > index && other.row === row);
    const left = row === BAR_ROW ? x(beat) + 5 : Math.max(x(beat) + 5, GUTTER);
    const room = (next ? x(next.beat) - 4 : width) - left;
    pen.fillStyle = ink('--line');
    pen.fillRect(x(beat), 0, row === BAR_ROW ? 1 : 0, height);
    pen.fillStyle = ink(row === BAR_ROW ? '--soft' : '--accent');
    const letters = room > 0 ? [...text] : [];
    let shown = letters.join('');
    while (next && letters.length > 0 && pen.measureText(shown).width > room) {
      letters.pop();
      shown = letters.length > 1 ? `${letters.join('')}…` : '';
    }
    pen.fillText(shown, left, ROW * (row + 1));
  });
}

/**
 * @param {Sheet} sheet
 * @param {number[]} drums the keys that have lanes
 * @param {number} now
 */
function drawNotes(sheet, drums, now) {
  const {pen, x, ink} = sheet;
  const thickness = Math.min(7, Math.max(3, keyY(sheet, 0) - keyY(sheet, 1)));
  const lane = (sheet.height - sheet.floor - 8) / drums.length;
  for (const note of notes) {
    const left = x(Math.min(note.start, now));
    pen.globalAlpha = note.strength;
    pen.fillStyle = ink(note.colour);
    if (note.drum) {
      const y = sheet.height - 4 - lane * (drums.indexOf(note.key) + 1);
      pen.fillRect(left, y + 1, 3, Math.max(1, lane - 2));
    } else {
      const length = Math.max(2, x(Math.min(note.end, now)) - left - 1);
      pen.fillRect(left, keyY(sheet, note.key) - thickness / 2, length, thickness);
    }
  }
  pen.globalAlpha = 1;
  pen.fillStyle = ink('--accent');
  pen.fillRect(x(now), 0, 1.5, sheet.height);
}

/**
 * @param {number} now
 * @param {number} rows of the ruler
 */
function draw(now, rows) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) {
    [canvas.width, canvas.height] = pixels;
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const style = getComputedStyle(canvas);
  pen.save();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.clearRect(0, 0, width, height);
  pen.font = `10px ${style.fontFamily}`;

  const drums = [...new Set(notes.filter((note) => note.drum).map((note) => note.key))]
    .sort((a, b) => a - b);
  const pixelsPerBeat = Math.max(26, width / 26);
  const inks = new Map();
  /** @type {Sheet} */
  const sheet = {
    pen, width, height,
    top: ROW * rows + 6,
    floor: height - (drums.length && Math.min(height / 3, 8 + 9 * drums.length)),
    x: (beat) => width - LEAD - (now - beat) * pixelsPerBeat,
    ink: (name) => inks.get(name) || inks.set(name, style.getPropertyValue(name)).get(name),
  };
  drawGrid(sheet);
  drawMarks(sheet);
  drawNotes(sheet, drums, now);
  pen.restore();
}

export function clearRoll() {
  [notes, marks] = [[], []];
}

/**
 * @param {number} row
 * @param {number} beat
 * @param {string} text
 */
function addMark(row, beat, text) {
  const recent = beat - KEPT_BEATS;
  const old = marks.filter((mark) => mark.row === row && mark.beat < recent).slice(0, -1);
  const twin = marks.find((mark) => mark.row === row && mark.beat === beat);
  marks = marks.filter((mark) => mark !== twin && !old.includes(mark));
  // A mix begins on a bar line, and is named after its number, whichever comes first.
  const both = twin && row === BAR_ROW ? [twin.text, text].sort().join(' · ') : text;
  marks.push({beat, row, text: both});
  notes = notes.filter((note) => note.end > recent);
}

/**
 * @param {import('./model.js').Song} song
 * @returns {import('./model.js').Panel}
 */
export function rollPanel(song) {
  const voices = new Map([...song.tracks, ...song.cues].map(({name, drums}, index) =>
    [name, {drum: drums, colour: index < song.tracks.length ? trackColour(index) : '--ink'}]));
  const sectionRow = BAR_ROW + Number(song.sections.length > 0);
  const placeRow = sectionRow + Number(song.places.length > 0);
  let drawnAt = -Infinity;
  return {
    show({section}) {
      if (section !== null && !marks.some(({row}) => row === sectionRow)) {
        addMark(sectionRow, -Infinity, section); // it began before the page was opened
      }
    },
    hear(event) {
      const {type, track, key} = event;
      const [voice, beat] = [voices.get(track), playedAt(event)];
      if (type === 'note' && voice) {
        const strength = 0.35 + 0.65 * Math.min(1, event.velocity / 96) * event.gain;
        notes.push({track, key, ...voice, strength, start: beat, end: beat + event.beats});
        notes.splice(0, notes.length - MOST_NOTES);
      } else if (type === 'note_off') {
        notes.filter((note) => note.track === track && note.key === key && note.end > beat)
          .forEach((note) => { note.end = beat; });
      } else if (type === 'bar' || type === 'mix') {
        addMark(BAR_ROW, beat, type === 'bar' ? String(event.bar) : 'new mix');
      } else if (type === 'section') {
        addMark(sectionRow, beat, event.name);
      } else if (type === 'arrive') {
        addMark(placeRow, beat, event.place);
      }
    },
    draw(time) {
      // For those who have asked for less motion, it steps on twice a second.
      if (!calm.matches || time - drawnAt >= CALM_MS) {
        drawnAt = time;
        fitKeys();
        draw(playedBy(time), placeRow + 1);
      }
    },
  };
}
