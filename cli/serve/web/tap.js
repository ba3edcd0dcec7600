// Tapping, on the grid or in the lanes of a chart, and the grade that it gets.
import {send} from './api.js';
import {byId, html, isPressed, setPressed, setText} from './dom.js';

const GAUGE_MS = 150;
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
  const button = html('button', {id: `tap:${lane === null ? 'grid' : lane}`},
    lane === null ? 'Tap' : `Lane ${lane}`, html('kbd', {}, key && `key ${key.toUpperCase()}`));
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

/** @param {KeyboardEvent} event */
function isShortcut(event) {
  const typing = event.target instanceof Element &&
    event.target.matches('select, input:not([type=range], [type=radio], [type=checkbox])');
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** @param {import('./api.js').SongEvent} judgement */
function showGrade({grade, error_ms: error}) {
  const measured = typeof error === 'number';
  byId('grade').className = grade;
  setText(byId('grade'), grade);
  setText(byId('lateness'),
    measured ? `${Math.abs(error).toFixed(0)} ms ${error < 0 ? 'early' : 'late'}` : '');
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
  byId('tap-pads').classList.toggle('lanes', song.lanes > 0);
  byId('auto').onclick = () => send(isPressed(byId('auto')) ? 'auto off' : 'auto on');
  document.onkeydown = (event) => {
    if (isShortcut(event)) {
      padsFor(event).forEach((pad) => pad.press(event));
    }
  };
  document.onkeyup = (event) => padsFor(event).forEach((pad) => pad.release());
  window.onblur = () => pads.forEach((pad) => pad.release());
  return {
    show({streak, level, score, auto}) {
      setText(byId('tally'), `Streak ${streak} · level ${level} · score ${score}`);
      setPressed(byId('auto'), auto);
    },
    hear: (event) => event.type === 'judge' && showGrade(event),
  };
}
