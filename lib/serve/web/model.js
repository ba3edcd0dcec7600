// The shapes that api.js gives the rest of the page. openapi.json describes their fields.

/**
 * @typedef {boolean | number | string} Value
 * @typedef {{name: string, kind: string, start: Value, hold: boolean, choices?: string[],
 *            range?: number[]}} Param
 * @typedef {{name: string, when: ?string}} Conditional
 * @typedef {Conditional & {instrument: ?string, drums: boolean, clips: Conditional[],
 *                          walks: boolean, chart: boolean, bus: string}} Track
 * @typedef {{name: string, trigger: ?string, drums: boolean, bus: string}} Cue
 * @typedef {{name: string, from: string, to: string, slots: number}} Path
 * @typedef {{title: string, file: string, params: Param[], tracks: Track[], cues: Cue[],
 *            sections: (Conditional & {bars: ?number})[], places: string[], paths: Path[],
 *            moves_on_tap: boolean, lanes: number}} Song
 * @typedef {{clip: ?string, muted: boolean, volume: number, holds: boolean, eligible: string[],
 *            why: ?string, fading: ?string, drew_silence: boolean, volume_param: ?string,
 *            volume_commanded: boolean}} TrackState
 * @typedef {{place: ?string, path: ?string, offset: ?number, goal_place: ?string,
 *            goal_path: ?string}} Walker
 * @typedef {{beat: number, bar: number, section: ?string, mix_bars_left: ?number, paused: boolean,
 *            streak: number, level: number, score: number, solos: string[],
 *            volume: number, loads: number, tempo: number, scale: string, meter: string,
 *            chord: ?string, trims: {name: string, of: string, level: number}[],
 *            auto: boolean, params: Record<string, Value>, clearing: Record<string, number>,
 *            tracks: Record<string, TrackState>, walker: ?Walker, watch_error: ?string,
 *            upcoming: {kind: string, name: string, beats: number}[],
 *            ended?: boolean, stopped?: boolean}} State `ended` is added by the page, after the
 *   `end` event; `stopped` is from an engine that has yet to be started
 * @typedef {{type: string, beat: number, seconds: number, [field: string]: any}} SongEvent
 */

/**
 * A part of the page, built for one song. It ignores events that it does not know.
 * @typedef {object} Panel
 * @property {(state: State) => void} [show]
 * @property {(event: SongEvent) => void} [hear]
 * @property {(time: number) => void} [draw] for each frame of the screen
 */

/** The engine's answer that it will not do something. Any other error means no answer came. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {{locked?: boolean, source?: string, line?: number, column?: number}} details `locked`
   *   if a token is wanted; else the text that has the mistake, such as "steps", and where in it
   */
  constructor(message, {locked = false, source = '', line = 0, column = 0} = {}) {
    super(message);
    this.locked = locked;
    this.source = source;
    this.line = line;
    this.column = column;
  }
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message : 'The service does not answer.';
}

/** @param {State} state */
export function solos(state) {
  return state.solos;
}
