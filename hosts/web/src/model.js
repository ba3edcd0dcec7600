// The shapes of what the package takes and gives.

/**
 * A song: exactly one of `url`, `text`, `tune`, `steps`, `choose` and `like`. The rest replace the
 * song's own values, as the program's flags of the same names do.
 * @typedef {object} Source
 * @property {string | URL} [url] of a song file; in Node, also a path
 * @property {string} [text] of a song file
 * @property {string} [tune] a style, such as "jig"
 * @property {string} [steps] such as "3 2 3 0 1 2"
 * @property {string} [choose] steps to generate phrases from
 * @property {string} [like] a melody for phrases to imitate
 * @property {string} [name] of the file that `text` stands for; by default "song.yaml"
 * @property {Record<string, string | ArrayBuffer | Uint8Array>} [files] recordings, tunings, fonts
 *   and other songs, by their paths from the song's folder
 * @property {string | URL} [base] where the files that are not in `files` are fetched from, as if
 *   it were the song's address. With neither this nor `url`, nothing is fetched.
 * @property {string} [soundfont] a path from the song's folder, or "builtin"
 * @property {string} [scale]
 * @property {number | string} [tempo]
 * @property {number | string | bigint} [seed] a whole number, or "random"
 * @property {number | string} [octave]
 * @property {string} [direction]
 * @property {string} [rate]
 * @property {number | string} [instrument]
 * @property {number | string} [channel]
 * @property {number | string} [gate]
 * @property {number | string} [swing]
 * @property {string} [theme]
 * @property {number | string} [leap]
 */

/**
 * @typedef {object} Length
 * @property {number} [bars] end after this many bars
 * @property {number} [repeats] end after this many passes of the longest clip, or tunes
 */

/**
 * @typedef {object} RenderSettings
 * @property {'mid' | 'wav' | 'flac' | 'ogg' | 'svg' | 'json'} format `json` is an event a line
 * @property {string} [script] commands, each behind its time
 * @property {number} [sampleRate] by default 48000
 * @typedef {Length & RenderSettings} RenderOptions
 */

/**
 * @typedef {object} Diagnostic
 * @property {string} message what is wrong, and what to do
 * @property {string} file or "<steps>", "<command>" and the like; "" if there is none
 * @property {number} line from 1, or 0 if it has no place in a text
 * @property {number} column from 1, in characters
 * @property {string} text all of that for printing, with the line and a caret
 */

/** @typedef {{bytes: Uint8Array, type: string, warnings: Diagnostic[]}} Rendering */

/** @typedef {{offset: number, length: number}} Span bytes of the song's text, in UTF-8 */

/**
 * An event, with the fields of `wend notes --json`. A note from the song's text also has `written`,
 * and under a rhythm `hit`.
 * @typedef {{type: string, beat: number, seconds: number, track?: string, deck?: number,
 *            written?: Span, hit?: Span, [field: string]: any}} WendEvent
 */

/** @typedef {boolean | number | string} Value of a param: a flag, a number or a choice */

/**
 * What a song has, as the service's GET /song gives it.
 * @typedef {{title: string, scale: string, tempo: number, meter: string,
 *            params: {name: string, kind: string, start: Value, choices?: string[],
 *                     range?: number[]}[],
 *            tracks: {name: string}[], cues: {name: string}[], sections: {name: string}[],
 *            places: string[], [field: string]: any}} SongInfo
 */

/**
 * How the performance stands, as the service's GET /state gives it.
 * @typedef {{beat: number, seconds: number, bar: number, tempo: number, paused: boolean,
 *            scale: string, chord: ?string, section: ?string, params: Record<string, Value>,
 *            streak: number, level: number, score: number, [field: string]: any}} State
 */

/**
 * @typedef {{scales: string[], instruments: string[], drums: string[],
 *            styles: {name: string, summary: string}[]}} Names
 */

/** A song, command, save or file was refused. */
export class WendError extends Error {
  /** @param {Diagnostic} diagnostic */
  constructor({message, file, line, column, text}) {
    super(text);
    this.name = 'WendError';
    /** What is wrong and what to do, without the place. */
    this.reason = message;
    this.file = file;
    this.line = line;
    this.column = column;
  }
}

/**
 * An error that has no place in a text.
 * @param {string} message
 */
export function refusal(message) {
  return new WendError({message, file: '', line: 0, column: 0, text: message});
}
