// Whether a track and its clips are heard, and why, in words.
import {rounded} from './dom.js';
import {solos} from './model.js';

/**
 * @typedef {import('./model.js').State} State
 * @typedef {import('./model.js').Track} Track
 * @typedef {{look: 'sounding' | 'fading' | 'eligible' | 'ruled-out', words: string}} Status
 */

/**
 * What the names in a condition read now, such as "intensity is 2, mode is explore".
 * @param {string} condition
 * @param {State} state
 */
function readings(condition, state) {
  const {section, bar, streak, level, score} = state;
  const values = new Map(Object.entries({section, bar, streak, level, score, ...state.params}));
  return [...new Set(condition.split(/[\s()=!<>]+/))]
    .filter((name) => values.has(name))
    .map((name) => {
      const value = values.get(name);
      return `${name} is ${typeof value === 'number' ? rounded(value) : value}`;
    })
    .join(', ');
}

/**
 * @param {string} condition
 * @param {State} state
 */
function unmet(condition, state) {
  const now = readings(condition, state);
  return now ? `Needs ${condition}, but ${now}` : `Needs ${condition}`;
}

/**
 * Why a clip that is playing cannot be heard, or "" if it can.
 * @param {Track} track
 * @param {State} state
 */
function silencedBy({name, bus, walks, clips}, state) {
  const soloed = solos(state);
  if (soloed.length > 0 ? !soloed.includes(name) : state.tracks[name].muted) {
    return soloed.length > 0 ? 'not the solo' : 'muted';
  }
  if (state.tracks[name].volume === 0 || state.volume === 0) {
    return state.volume === 0 ? 'all at volume 0' : 'at volume 0';
  }
  const cut = state.trims.find((trim) => trim.level === 0 &&
    (trim.of === 'all' || trim.name === (trim.of === 'bus' ? bus : name)));
  if (cut) {
    return cut.of === 'track' ? 'trimmed to 0' : `${cut.of} trimmed to 0`;
  }
  const {walker, paused} = state;
  const stands = walks && clips.length === 1 && walker && !walker.goal_place && !walker.goal_path;
  return paused ? 'paused' : stands ? 'waits for the walker' : '';
}

/**
 * @param {Track} track
 * @param {State} state
 * @returns {Status}
 */
export function trackStatus(track, state) {
  const now = state.tracks[track.name];
  const allowed = now.holds && now.eligible.length > 0;
  if (state.ended) {
    return {look: 'ruled-out', words: state.stopped ? 'stopped' : 'ended'};
  }
  if (now.clip === null && now.fading === null) {
    return allowed ? {look: 'eligible', words: now.drew_silence ? 'silent' : 'about to enter'}
      : {look: 'ruled-out', words: 'out'};
  }
  const silenced = silencedBy(track, state);
  if (silenced) {
    return {look: 'eligible', words: silenced};
  }
  const playing = track.chart && !state.auto ? 'sounds when hit' : 'sounding';
  return now.clip === null ? {look: 'fading', words: 'fading out'}
    : {look: 'sounding', words: allowed ? playing : 'about to leave'};
}

/**
 * @param {import('./model.js').Conditional} clip
 * @param {Track} track
 * @param {State} state
 * @returns {Status & {detail: string}}
 */
export function clipStatus(clip, track, state) {
  const now = state.tracks[track.name];
  const eligible = now.eligible.includes(clip.name);
  const detail = eligible ? '' : unmet(clip.when || '', state);
  const whole = trackStatus(track, state);
  if (state.ended || clip.name === now.clip) {
    const leaves = whole.look === 'sounding' && !eligible;
    return {...whole, words: leaves ? 'about to leave' : whole.words, detail};
  }
  if (clip.name === now.fading && !silencedBy(track, state)) {
    return {look: 'fading', words: 'fading out', detail};
  }
  if (!eligible) {
    return {look: 'ruled-out', words: `needs ${clip.when}`, detail};
  }
  return now.holds ? {look: 'eligible', words: 'eligible', detail}
    : {look: 'ruled-out', words: 'track is out', detail};
}

/**
 * @param {Track} track
 * @param {State} state
 */
export function reason(track, state) {
  const now = state.tracks[track.name];
  if (!now.holds) {
    return unmet(track.when || '', state);
  }
  if (now.eligible.length === 0) {
    const values = readings(track.clips.map((clip) => clip.when).join(' '), state);
    return values ? `No clip holds while ${values}` : 'No clip holds';
  }
  // The last choice was to leave, if it is about to enter.
  const chosen = now.clip !== null || now.drew_silence ? now.why : '';
  const rule = track.when ? `plays while ${track.when}` : '';
  const why = chosen || (now.drew_silence ? 'silence was drawn' : rule);
  return why.charAt(0).toUpperCase() + why.slice(1);
}
