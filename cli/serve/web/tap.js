// Tapping, on the grid or in the lanes of a chart, and the grade that it gets.
import {send} from './api.js';
import {byId, html, setPressed, setText, toggle} from './dom.js';

const GAUGE_MS = 150;
const FALL_MS = 900;
const LANE_KEYS = '1234567890';

/** How long the last taps took to be answered. Half the quickest passes before one arrives. */
const roundTrips = [0];

/**
 * @param {?number} lane
 * @param {Event} cause
 */
async function tap(lane, cause) {
  const sentAt = performance.now();
  const age = Math.min(1000, sentAt - cause.timeStamp + Math.min(...roundTrips) / 2);
  await send(`tap ${lane === null ? '' : `${lane} `}ago ${age.toFixed(1)}ms`);
  roundTrips.unshift(performance.now() - sentAt);
  roundTrips.splice(8);
}

/** @param {?number} lane null for the grid */
function makePad(lane) {
  const key = lane === null ? 't' : LANE_KEYS.charAt(lane);
  const button = lane === null ? html('button', {id: 'tap'}, 'Tap', html('kbd', {}, 'or press T'))
    : html('button', {id: `tap:${lane}`, 'aria-label': `Lane ${lane}`}, html('kbd', {}, key));
  button.setAttribute('aria-keyshortcuts', key);
  /** @type {?Promise<void>} */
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
  // A click comes when the finger lifts, which is too late to be judged.
  button.onpointerdown = press;
  button.onpointerup = button.onpointerleave = button.onpointercancel = button.onblur = release;
  button.onkeydown = (event) => {
    if (event.key === ' ' || event.key === 'Enter') {
      press(event);
    }
  };
  button.onkeyup = release;
  return {button, key, press, release};
}

/**
 * A bar falls through the pad, and reaches its foot when the note is due.
 * @param {Element} pad
 * @param {number} milliseconds until then
 */
function announce(pad, milliseconds) {
  const bar = pad.appendChild(html('i'));
  const fall = bar.animate({top: ['-4px', 'calc(100% - 4px)']},
    {delay: milliseconds - FALL_MS, duration: FALL_MS});
  fall.onfinish = () => bar.remove();
}

/** @param {KeyboardEvent} event */
function isShortcut(event) {
  const typing = event.target instanceof Element &&
    event.target.matches('select, input:not([type=range], [type=radio], [type=checkbox])');
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** @param {number} error in milliseconds */
function lateness(error) {
  const size = Math.round(Math.abs(error));
  return size === 0 ? 'on time' : `${size} ms ${error < 0 ? 'early' : 'late'}`;
}

/** @param {import('./api.js').SongEvent} judgement */
function showGrade({grade, error_ms: error}) {
  const measured = typeof error === 'number';
  byId('grade').className = grade;
  setText(byId('grade'), grade);
  setText(byId('lateness'), measured ? lateness(error) : '');
  byId('needle').hidden = !measured;
  byId('needle').style.left = `${50 + 50 * Math.max(-1, Math.min(1, error / GAUGE_MS))}%`;
}

/**
 * @param {import('./api.js').Song} song
 * @returns {import('./api.js').Panel}
 */
export function tapPanel(song) {
  const pads = song.lanes ? Array.from({length: song.lanes}, (_, lane) => makePad(lane))
    : [makePad(null)];
  const padsFor = (/** @type {KeyboardEvent} */ event) =>
    pads.filter(({key}) => key === event.key.toLowerCase());
  byId('tap-pads').replaceChildren(...pads.map((pad) => pad.button));
  byId('auto').onclick = () => send(toggle(byId('auto')) ? 'auto on' : 'auto off');
  document.onkeydown = (event) => {
    if (isShortcut(event)) {
      padsFor(event).forEach((pad) => pad.press(event));
    }
  };
  document.onkeyup = (event) => padsFor(event).forEach((pad) => pad.release());
  window.onblur = () => pads.forEach((pad) => pad.release());
  let beatMs = 500;
  return {
    show({streak, level, score, auto, tempo}) {
      beatMs = 60000 / tempo;
      setText(byId('tally'), `Streak ${streak} · level ${level} · score ${score}`);
      setPressed(byId('auto'), auto);
    },
    hear(event) {
      if (event.type === 'judge') {
        showGrade(event);
      } else if (event.type === 'chart' && pads[event.lane]) {
        announce(pads[event.lane].button, (event.due - event.beat) * beatMs);
      }
    },
  };
}
