// The beats that have been played, for what moves on the screen. Unlike an event's `beat`, they
// stand still in a pause. Unlike the song's own, they do not jump at a seek.

let tempo = 120;
let pausedBeats = 0; // in the pauses that have ended
/** @type {?number} the `beat` at which the present pause began */
let pausedAt = null;
let known = {beat: 0, time: 0};
let shown = {beat: 0, time: 0};

/**
 * Starts afresh, for a performance that may be another one.
 * @param {import('./model.js').State} state
 */
export function resetClock(state) {
  pausedBeats = 0;
  pausedAt = state.paused ? state.beat : null;
  tempo = state.tempo;
  known = shown = {beat: state.beat, time: performance.now()};
}

/** @param {import('./model.js').SongEvent} event */
export function updateClock(event) {
  if (event.type === 'tempo') {
    tempo = event.bpm;
  } else if (event.type === 'transport' && event.paused && pausedAt === null) {
    pausedAt = event.beat;
  } else if (event.type === 'transport' && !event.paused && pausedAt !== null) {
    pausedBeats += event.beat - pausedAt;
    pausedAt = null;
  }
  known = {beat: playedAt(event), time: performance.now()};
}

/** @param {import('./model.js').SongEvent} event the latest */
export function playedAt(event) {
  return (pausedAt === null ? event.beat : pausedAt) - pausedBeats;
}

/** @param {number} milliseconds */
export function beatsIn(milliseconds) {
  return milliseconds * tempo / 60000;
}

/**
 * Events come in bunches, so this glides towards their time and does not jump to it.
 * @param {number} time of a frame
 */
export function playedBy(time) {
  if (pausedAt !== null) {
    shown = {beat: known.beat, time};
  } else if (time !== shown.time) {
    const target = known.beat + beatsIn(time - known.time);
    const next = shown.beat + beatsIn(time - shown.time);
    shown = {beat: Math.abs(target - next) > 0.5 ? target : next + 0.05 * (target - next), time};
  }
  return shown.beat;
}
