// Tapping, on the grid or in the lanes of a chart, and the grade that it gets.
import {commandDelay} from './api.js';
import {beatsIn, playedAt, playedBy} from './clock.js';
import {send, toggleButton} from './commands.js';
import {byId, html, setText} from './dom.js';

/**
 * @typedef {import('./model.js').SongEvent} SongEvent
 * @typedef {{lane: number, bar: HTMLElement, announced: number, due: number,
 *            beats: number}} ChartNote
 */

const GAUGE_MS = 150;
const FALL_MS = 1000;

// Keys are named by where they lie, so these are the top two rows of any layout.
const LANE_KEYS = [...'1234567890'].map((digit) => `Digit${digit}`)
  .concat([...'QWERTYUIOP'].map((letter) => `Key${letter}`));

/** @type {ChartNote[]} These outlive a panel, as a new song's first notes come before it does. */
let notes = [];

/**
 * @param {?number} lane
 * @param {Event} cause
 */
function tap(lane, cause) {
  const age = Math.min(1000, Math.max(0, performance.now() - cause.timeStamp) + commandDelay());
  return send(`tap ${lane === null ? '' : `${lane} `}ago ${age.toFixed(1)}ms`);
}

/**
 * What is printed on a key. Only some browsers can tell, and the others get QWERTY's.
 * @param {string} code
 */
function keyLabel(code) {
  const label = html('kbd', {}, code.slice(-1));
  const {keyboard} = /** @type {any} */ (navigator);
  if (keyboard && code.startsWith('Key')) {
    keyboard.getLayoutMap().then((/** @type {Map<string, string>} */ layout) =>
      setText(label, (layout.get(code) || code.slice(-1)).toUpperCase()), () => {});
  }
  return label;
}

/** @param {?number} lane null for the grid */
function makePad(lane) {
  const code = lane === null ? 'KeyT' : LANE_KEYS[lane];
  const button = lane === null ? html('button', {id: 'tap'}, 'Tap', keyLabel(code))
    : html('button', {id: `tap:${lane}`, 'aria-label': `Lane ${lane}`}, keyLabel(code));
  /** @type {?Promise<unknown>} */
  let held = null;
  /** @param {Event} cause */
  const press = (cause) => {
    held = held || tap(lane, cause);
    button.classList.add('lit');
  };
  const release = () => {
    if (held && lane !== null) {
      held.then(() => send(`release ${lane}`));
    }
    held = null;
    button.classList.remove('lit');
  };
  // A click comes when the finger lifts, which is too late to be judged. It counts only when
  // nothing was pressed first, as from a screen reader or voice control.
  let pressedFirst = false;
  button.onpointerdown = (event) => {
    pressedFirst = event.button === 0;
    if (pressedFirst) {
      press(event);
    }
  };
  button.onclick = (event) => {
    if (!pressedFirst || event.detail === 0) {
      press(event);
      release();
    }
    pressedFirst = false;
  };
  button.onpointerup = button.onpointerleave = button.onpointercancel = button.onblur = release;
  button.onkeydown = button.onkeyup = (event) => {
    if (event.key === ' ' || event.key === 'Enter') {
      event.preventDefault(); // or it would click as well
      (event.type === 'keydown' ? press : release)(event);
    }
  };
  return {button, code, press, release};
}

/** @param {(note: ChartNote) => boolean} isOver */
function removeNotes(isOver) {
  notes.filter(isOver).forEach(({bar}) => bar.remove());
  notes = notes.filter((note) => !isOver(note));
}

/** @param {ChartNote} note */
function putOnPad({lane, bar}) {
  const pad = byId('tap-pads').children[lane];
  if (pad) {
    pad.append(bar);
  }
}

/** @param {SongEvent} event */
function followChart(event) {
  const now = playedAt(event);
  if (event.type === 'chart') {
    const {lane, beat, beats} = event;
    const note = {lane, beats, bar: html('i'), announced: beat, due: now + event.due - beat};
    removeNotes((old) => old.due + old.beats < now);
    notes.push(note);
    putOnPad(note);
  } else if (event.type === 'end' || (event.type === 'transport' && event.jumped)) {
    removeNotes(({announced}) => announced < event.beat);
  }
}

/**
 * A bar's foot reaches its pad's when the note is due, and its height is the note's length.
 * @param {number} time
 */
function drawChart(time) {
  const [now, visible] = [playedBy(time), beatsIn(FALL_MS)];
  for (const {bar, due, beats} of notes) {
    bar.style.bottom = `${100 * (due - now) / visible}%`;
    bar.style.height = `calc(${100 * beats / visible}% - 3px)`;
  }
}

/** @param {KeyboardEvent} event */
function isShortcut(event) {
  const typing = event.target instanceof Element &&
    event.target.matches('select, textarea, [contenteditable], ' +
      'input:not([type=range], [type=radio], [type=checkbox])');
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** @param {number} error in milliseconds */
function lateness(error) {
  const size = Math.round(Math.abs(error));
  return size === 0 ? 'on time' : `${size} ms ${error < 0 ? 'early' : 'late'}`;
}

/** @param {Partial<SongEvent>} judgement */
function showGrade({grade = '–', error_ms: error}) {
  const measured = typeof error === 'number';
  byId('grade').className = grade;
  setText(byId('grade'), grade);
  setText(byId('lateness'), measured ? lateness(error) : '');
  byId('needle').hidden = !measured;
  byId('needle').style.left = `${50 + 50 * Math.max(-1, Math.min(1, error / GAUGE_MS))}%`;
}

export function clearTaps() {
  removeNotes(() => true);
  showGrade({});
}

/**
 * @param {import('./model.js').Song} song
 * @returns {import('./model.js').Panel}
 */
export function tapPanel(song) {
  const pads = song.lanes ? Array.from({length: song.lanes}, (_, lane) => makePad(lane))
    : [makePad(null)];
  const padFor = (/** @type {KeyboardEvent} */ event) =>
    pads.find(({code}) => code === event.code.replace('Numpad', 'Digit'));
  const showAuto = toggleButton(byId('auto'), (on) => on ? 'auto on' : 'auto off');
  byId('tap-pads').replaceChildren(...pads.map((pad) => pad.button));
  notes.forEach(putOnPad);
  document.onkeydown = document.onkeyup = (event) => {
    const pad = padFor(event);
    if (pad && event.type === 'keyup') {
      pad.release();
    } else if (pad && isShortcut(event)) {
      event.preventDefault(); // AZERTY's 4 is an apostrophe, which starts a search in Firefox
      pad.press(event);
    }
  };
  window.onblur = () => pads.forEach((pad) => pad.release());
  return {
    show({streak, level, score, auto, paused}) {
      setText(byId('tally'), paused ? 'Taps do not count in a pause'
        : `Streak ${streak} · level ${level} · score ${score}`);
      showAuto(auto);
    },
    hear(event) {
      followChart(event);
      if (event.type === 'judge') {
        showGrade(event);
      }
    },
    draw: drawChart,
  };
}
