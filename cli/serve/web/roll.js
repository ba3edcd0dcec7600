// The scrolling piano roll: pitches above, a lane for each drum below, and now at the right.
import {byId, trackColour} from './dom.js';

/**
 * @typedef {import('./api.js').SongEvent} SongEvent
 * @typedef {{track: string, key: number, drum: boolean, colour: string, strength: number,
 *            start: number, end: number}} Note
 * @typedef {{beat: number, text: string, isBar: boolean}} Mark
 * @typedef {{pen: CanvasRenderingContext2D, width: number, top: number, floor: number,
 *            height: number, x: (beat: number) => number, ink: (name: string) => string}} Sheet
 */

const KEPT_BEATS = 48;
const MOST_NOTES = 4000;
const CALM_MS = 500;
const GUTTER = 34;
const RULER = 24;

// These outlive a panel, so that the picture carries on through a reload.
/** @type {Note[]} */
let notes = [];
/** @type {Mark[]} */
let marks = [];
const clock = {beat: 0, at: 0, tempo: 120, shown: 0, drawnAt: 0};
const keys = {low: 54, high: 78};
const calm = matchMedia('(prefers-reduced-motion: reduce)');
const canvas = /** @type {HTMLCanvasElement} */ (byId('roll'));

/**
 * Events come in bunches, so the picture glides towards their time and does not jump to it.
 * @param {number} time
 */
function advance(time) {
  const beatsIn = (/** @type {number} */ since) => (time - since) * clock.tempo / 60000;
  const target = clock.beat + beatsIn(clock.at);
  const next = clock.shown + beatsIn(clock.drawnAt);
  const jumps = calm.matches || Math.abs(target - next) > 1;
  clock.shown = jumps ? target : next + 0.05 * (target - next);
  clock.drawnAt = time;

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
  const {pen, x, ink, width, height} = sheet;
  for (let key = 12 * Math.ceil(keys.low / 12); key < keys.high; key += 12) {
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
  for (const {beat, text, isBar} of marks) {
    pen.fillStyle = ink('--line');
    pen.fillRect(x(beat), 0, isBar ? 1 : 0, height);
    pen.fillStyle = ink(isBar ? '--soft' : '--accent');
    const numbers = marks.filter((bar) => !isBar && bar.isBar && bar.beat <= beat)
      .map((bar) => x(bar.beat) + pen.measureText(bar.text).width + 12);
    pen.fillText(text, Math.max(x(beat) + 6, ...numbers), 15, 110);
  }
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

/** @param {number} now */
function draw(now) {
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
    top: RULER,
    floor: height - (drums.length && Math.min(height / 3, 8 + 9 * drums.length)),
    x: (beat) => width - 28 - (now - beat) * pixelsPerBeat,
    ink: (name) => inks.get(name) || inks.set(name, style.getPropertyValue(name)).get(name),
  };
  drawGrid(sheet);
  drawNotes(sheet, drums, now);
  pen.restore();
}

/** @param {number} time */
function frame(time) {
  requestAnimationFrame(frame);
  // For those who have asked for less motion, it steps on twice a second.
  const rests = calm.matches && time - clock.drawnAt < CALM_MS;
  if (!rests && document.body.matches('.playing:not(.offline)')) {
    advance(time);
    draw(clock.shown);
  }
}
requestAnimationFrame(frame);

/** @param {number} beat */
function setClock(beat) {
  if (beat < clock.beat - 1) { // the service has started again
    [notes, marks] = [[], []];
  }
  [clock.beat, clock.at] = [beat, performance.now()];
}

/** @param {SongEvent} event */
function mark(event) {
  const isBar = event.type === 'bar';
  const text = isBar ? String(event.bar) : event.name || event.place || 'new mix';
  const recent = event.beat - KEPT_BEATS;
  // Of labels that would overlap, the last is shown.
  marks = marks.filter((old) =>
    old.beat > recent && (old.isBar || isBar || old.beat < event.beat - 1.5));
  marks.push({beat: event.beat, text, isBar});
  notes = notes.filter((note) => note.end > recent);
}

/**
 * @param {import('./api.js').Song} song
 * @returns {import('./api.js').Panel}
 */
export function rollPanel(song) {
  const voices = new Map([...song.tracks, ...song.cues].map(({name, drums}, index) =>
    [name, {drum: drums, colour: index < song.tracks.length ? trackColour(index) : '--ink'}]));
  return {
    show(state) {
      clock.tempo = state.tempo;
      setClock(state.beat);
    },
    hear(event) {
      const {track, key, beat} = event;
      const voice = voices.get(track);
      if (event.type === 'note' && voice) {
        const strength = 0.35 + 0.65 * Math.min(1, event.velocity / 96) * event.gain;
        notes.push({track, key, ...voice, strength, start: beat, end: beat + event.beats});
        notes.splice(0, notes.length - MOST_NOTES);
      } else if (event.type === 'note_off') {
        notes.filter((note) => note.track === track && note.key === key && note.end > beat)
          .forEach((note) => { note.end = beat; });
      } else if (['bar', 'section', 'mix', 'arrive'].includes(event.type)) {
        mark(event);
      }
    },
  };
}
