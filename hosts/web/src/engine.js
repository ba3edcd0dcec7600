// Songs and engines on the calling thread: for Node, and for a host with an audio loop of its own.
import {Folder, locate} from './files.js';
import {LENGTH, Library, RESULT, compile} from './library.js';
import {WendError, refusal} from './model.js';

/**
 * @typedef {import('./model.js').Diagnostic} Diagnostic
 * @typedef {import('./model.js').Source} Source
 * @typedef {import('./model.js').WendEvent} WendEvent
 */

const KINDS = ['url', 'text', 'tune', 'steps', 'choose', 'like'];
const SETTINGS = ['scale', 'tempo', 'seed', 'octave', 'direction', 'rate', 'instrument', 'channel',
  'gate', 'swing', 'theme', 'leap'];
const SOURCE_KEYS = [...KINDS, ...SETTINGS, 'name', 'files', 'base', 'soundfont'];
const TYPES = {mid: 'audio/midi', wav: 'audio/wav', flac: 'audio/flac', ogg: 'audio/ogg',
  svg: 'image/svg+xml', json: 'application/x-ndjson'};
const FALLBACK_BARS = 16;
const RENDER_FRAMES = 2048;

// The library takes 0 for a time that is not known, so its host's clock starts a little earlier.
const CLOCK_START = 1000;

/**
 * @param {object} options
 * @param {string[]} keys
 */
export function checkKeys(options, keys) {
  const unknown = Object.keys(options).find((key) => !keys.includes(key));
  if (unknown !== undefined) {
    throw refusal(`unknown option \`${unknown}\`; the options are ${keys.join(', ')}`);
  }
}

/**
 * @param {string} name
 * @param {number | undefined} value
 */
function wholeNumber(name, value) {
  if (value !== undefined && !(Number.isInteger(value) && value > 0 && value < 2 ** 31)) {
    throw refusal(`\`${name}\` must be a whole number above 0, not ${value}`);
  }
  return value || 0;
}

/** @param {Record<string, unknown>} source */
function requestOf(source) {
  const given = Object.entries(source).filter(([key, value]) =>
    value !== undefined && value !== null && !['files', 'text'].includes(key));
  return JSON.stringify(Object.fromEntries(given.map(([key, value]) => [key, String(value)])));
}

/** A loaded song, which any number of engines may share. */
export class Song {
  /**
   * @param {Library} library
   * @param {number} address
   * @param {{folder: Folder, path: ?string, soundfont?: string}} origin
   */
  constructor(library, address, origin) {
    this.library = library;
    this.address = address;
    this.origin = origin;
    /** @type {Diagnostic[]} */
    this.warnings = library.warnings;
  }

  /** @returns {Diagnostic[]} a warning for each thing that loads but cannot play as written */
  check() {
    this.library.call('wend_song_check', this.address);
    return this.library.warnings;
  }

  /**
   * Decodes its recordings now, so that an engine need not.
   * @param {number} sampleRate
   */
  decode(sampleRate) {
    this.library.call('web_song_decode', this.address, sampleRate);
  }

  /**
   * @template T
   * @param {(font: number) => T} use
   */
  withFont(use) {
    const [font] = this.library.call('web_font_load', this.address, this.origin.soundfont || 0,
      RESULT);
    try {
      return use(font);
    } finally {
      this.library.c.wend_font_release(font);
    }
  }

  /** Engines hold their song, so this may come before they are freed. */
  free() {
    this.library.c.wend_song_release(this.address);
    this.address = 0;
  }
}

/** A performance of a song. Its methods that send return their warnings. */
export class Engine {
  /**
   * @param {Song} song
   * @param {import('./model.js').Length & {sampleRate?: number, fallbackBars?: number}} options
   *   with a `sampleRate` it has a synth
   */
  constructor(song, {bars, repeats, sampleRate, fallbackBars = 0} = {}) {
    const library = this.library = song.library;
    if (!song.address) {
      throw refusal('that song has been freed');
    }
    [this.web] = library.call('web_engine_new', song.address, wholeNumber('bars', bars),
      wholeNumber('repeats', repeats), fallbackBars, RESULT);
    this.sampleRate = sampleRate || 0;
    /** How much it has performed. */
    this.seconds = 0;
    this.frames = 0;
    this.midiListener = 0;
    this.scratch = 0;
    try {
      this.scratch = library.allocate(2 * RENDER_FRAMES * Float32Array.BYTES_PER_ELEMENT);
      if (sampleRate !== undefined) {
        song.withFont((font) => library.call('wend_engine_use_synth', this.inner(), font,
          wholeNumber('sampleRate', sampleRate)));
      }
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** @private */
  outer() {
    if (!this.web) {
      throw refusal('that engine has been freed');
    }
    return this.web;
  }

  /** @private */
  inner() {
    return this.library.c.web_engine_inner(this.outer());
  }

  /**
   * @private
   * @param {string} name
   * @param {Parameters<Library['call']>[1][]} values
   */
  command(name, ...values) {
    this.library.call(name, this.inner(), ...values);
    return this.library.warnings;
  }

  /**
   * Sends commands, one a line, for the start of the next block. If one is refused, all are.
   * @param {string} commands
   * @param {number} [happenedAt] in the performance's seconds, for a tap to be graded at that time
   */
  send(commands, happenedAt) {
    return this.command('wend_engine_send_stamped', String(commands),
      happenedAt === undefined ? 0 : CLOCK_START + happenedAt);
  }

  /** @param {string} script one command a line, behind its time */
  schedule(script) {
    return this.command('wend_engine_schedule', String(script), LENGTH, 0);
  }

  /**
   * @param {Song} song
   * @param {string} [when] such as "now over 2s"; by default the next bar line
   */
  load(song, when = '') {
    if (!song.address || song.library !== this.library) {
      throw refusal('that song has been freed, or is from another Wend');
    }
    return this.command('wend_engine_load', song.address, when);
  }

  save() {
    return this.library.takeText(this.library.call('wend_engine_save', this.inner(), RESULT)[0]);
  }

  /**
   * @param {string} save
   * @param {{adapt?: boolean}} options `adapt` also takes a save from an earlier edit of the song
   */
  restore(save, {adapt = false} = {}) {
    return this.command(`wend_engine_restore${adapt ? '_adapted' : ''}`, String(save), LENGTH);
  }

  /** @returns {import('./model.js').SongInfo} of the song that is playing */
  song() {
    return this.library.takeJson(this.library.c.web_engine_song(this.outer()));
  }

  /** @returns {import('./model.js').State} at the end of the last block */
  state() {
    return this.library.takeJson(this.library.c.web_engine_state(this.outer()));
  }

  /** Whether the song has ended, and its sound has rung out. */
  get finished() {
    return Boolean(this.library.c.web_engine_finished(this.outer()));
  }

  /**
   * Sends notes and controllers as MIDI, in place of the synth. Call it before time first moves.
   * @param {import('./library.js').MidiListener} listener called by flushMidi()
   * @param {{aliases?: (?string)[], clock?: boolean}} options for each output, the `port` of its
   *   tracks, or null for all others
   */
  useMidi(listener, {aliases = [null], clock = false} = {}) {
    const handle = this.library.keep(listener);
    this.library.call('web_engine_use_midi', this.outer(), handle, JSON.stringify(aliases),
      Number(clock));
    this.midiListener = handle;
    return this.library.warnings;
  }

  /** @returns {number} the seconds by which tracks want their MIDI early */
  flushMidi() {
    return this.library.c.web_engine_update_midi(this.outer());
  }

  /**
   * Moves time on, for an engine without a synth.
   * @param {number} seconds
   */
  advance(seconds) {
    if (this.sampleRate || !(seconds >= 0)) {
      throw refusal('advance() takes seconds from 0, and is for an engine with no sampleRate');
    }
    this.library.c.wend_engine_advance(this.inner(), seconds, CLOCK_START + this.seconds);
    this.seconds += seconds;
  }

  /**
   * Moves time on by filling `samples` with interleaved stereo.
   * @param {Float32Array} samples
   */
  render(samples) {
    if (!this.sampleRate) {
      throw refusal('render() is for an engine that was given a sampleRate');
    }
    for (let done = 0; done + 1 < samples.length; done += 2 * RENDER_FRAMES) {
      const frames = Math.min(RENDER_FRAMES, (samples.length - done) >> 1);
      this.library.c.wend_engine_render(this.inner(), this.scratch, frames,
        CLOCK_START + this.seconds);
      samples.set(new Float32Array(this.library.memory.buffer, this.scratch, 2 * frames), done);
      this.frames += frames;
      this.seconds = this.frames / this.sampleRate;
    }
    return samples;
  }

  /** @returns {WendEvent[]} those since the last poll */
  poll() {
    const {library} = this;
    const events = [];
    for (let text; (text = library.c.web_engine_poll(this.outer(), this.scratch));) {
      const event = library.takeJson(text);
      const spans = library.wordsAt(this.scratch, 4);
      ['written', 'hit'].forEach((key, index) => {
        if (event.type === 'note' && spans[2 * index + 1] > 0) {
          event[key] = {offset: spans[2 * index], length: spans[2 * index + 1]};
        }
      });
      events.push(event);
    }
    return events;
  }

  /** Frees the memory of commands and songs that are done with. Sending does this too. */
  collect() {
    this.library.c.wend_engine_collect(this.inner());
  }

  /**
   * Performs all of a new engine's song, which must have an end.
   * @param {Song} song that it was made for
   * @param {import('./model.js').RenderOptions} options
   */
  export(song, {format, sampleRate}) {
    if (format === 'json') {
      const lines = [];
      while (!this.finished) {
        this.advance(0.1);
        lines.push(...this.poll().map((event) => `${JSON.stringify(event)}\n`));
      }
      return new TextEncoder().encode(lines.join(''));
    }
    const run = (/** @type {number} */ font) => this.library.call('web_engine_export', this.outer(),
      format, font, wholeNumber('sampleRate', sampleRate), RESULT);
    const [address, length] = format === 'mid' || format === 'svg' ? run(0) : song.withFont(run);
    const bytes = this.library.bytesAt(address, length).slice();
    this.library.c.free(address);
    return bytes;
  }

  free() {
    if (this.web) {
      this.library.c.web_engine_free(this.web);
      this.library.c.free(this.scratch);
      this.library.handles.delete(this.midiListener);
    }
    this.web = 0;
  }
}

/** An instance of the library, with a memory of its own. */
export class Wend {
  /** @param {WebAssembly.Module} [module] wend.wasm, if the caller has compiled it */
  static async start(module) {
    return new Wend(await Library.start(module || await compile()));
  }

  /** @param {Library} library */
  constructor(library) {
    this.library = library;
    this.version = library.textAt(library.c.wend_version());
  }

  /** @returns {import('./model.js').Names} */
  names() {
    return this.library.takeJson(this.library.c.web_names());
  }

  /**
   * Runs `attempt` again each time that it fails for want of a file, once that has been fetched.
   * It is for calls that name new files, such as the command `load`.
   * @template T
   * @param {() => T} attempt
   * @returns {Promise<T>}
   */
  async withFiles(attempt) {
    for (;;) {
      try {
        this.library.missing = null;
        return attempt();
      } catch (error) {
        const missing = /** @type {Library['missing']} */ (this.library.missing);
        if (!(error instanceof WendError && missing && missing.folder.base)) {
          throw error;
        }
        const refused = error;
        await missing.folder.fetch(missing.path).catch((cause) => {
          refused.message += `\n(fetching ${missing.path}: ${cause.message})`;
          throw refused;
        });
      }
    }
  }

  /**
   * @private
   * @template T
   * @param {Source} source
   * @param {(kind: string, request: string, assets: number, origin: Song['origin']) => T} use
   */
  async withSource(source, use) {
    const kinds = Object.entries(Object(source))
      .filter(([key, value]) => KINDS.includes(key) && value !== undefined && value !== null);
    if (kinds.length !== 1) {
      throw refusal(`give exactly one of ${KINDS.join(', ')}, as in {tune: 'jig'}`);
    }
    checkKeys(source, SOURCE_KEYS);
    const [[kind]] = kinds;
    const address = source.url || source.base;
    const folder = new Folder(address ? await locate(address) : null);
    Object.entries(source.files || {}).forEach(([name, content]) => folder.put(name, content));
    /** @type {?string} */
    let path = null;
    if (kind === 'text') {
      folder.put(path = source.name || 'song.yaml', String(source.text));
    } else if (kind === 'url' && folder.base) {
      path = decodeURIComponent(folder.base.pathname.replace(/.*\//, ''));
      folder.song = path;
    }
    const [assets] = this.library.call('web_assets_new', this.library.keep(folder), RESULT);
    const origin = {folder, path, soundfont: source.soundfont};
    return this.withFiles(() =>
      use(path === null ? kind : 'path', requestOf({...source, path}), assets, origin))
      .finally(() => this.library.c.wend_assets_release(assets));
  }

  /**
   * Loads a song, and fetches the files that it names.
   * @param {Source} source
   */
  loadSong(source) {
    return this.withSource(source, (kind, request, assets, origin) => {
      const [address] = this.library.call('web_song_load', kind, request, assets, RESULT);
      return new Song(this.library, address, origin);
    });
  }

  /**
   * @param {Song} song
   * @param {import('./model.js').Length & {sampleRate?: number}} options with a `sampleRate` it has
   *   a synth, whose font is fetched if need be
   */
  async newEngine(song, options = {}) {
    checkKeys(options, ['bars', 'repeats', 'sampleRate']);
    return this.withFiles(() => new Engine(song, options));
  }

  /**
   * Writes a tune as a song's text, to edit.
   * @param {Source & {tune: string}} source
   */
  compose(source) {
    return this.withSource(source, (kind, request, assets) =>
      this.library.takeText(this.library.call('web_compose', request, assets, RESULT)[0]));
  }

  /**
   * Performs a song into a file's bytes. With no length it plays a tune or steps once, a form once
   * through, and any other song for 16 bars.
   * @param {Source} source
   * @param {import('./model.js').RenderOptions} options
   * @returns {Promise<import('./model.js').Rendering>}
   */
  async render(source, options) {
    checkKeys(Object(options), ['format', 'script', 'sampleRate', 'bars', 'repeats']);
    if (!Object.keys(TYPES).includes(Object(options).format)) {
      throw refusal(`\`format\` must be one of ${Object.keys(TYPES).join(', ')}`);
    }
    const song = await this.loadSong(source);
    const {bars, script, format} = options;
    const repeats = options.repeats || (!bars && (source.tune || source.steps) ? 1 : undefined);
    return this.withFiles(() => {
      const engine = new Engine(song, {bars, repeats, fallbackBars: FALLBACK_BARS});
      try {
        const warnings = [...song.warnings, ...engine.schedule(script || '')];
        const bytes = engine.export(song, options);
        warnings.push(...format === 'json' ? [] : this.library.warnings);
        return {bytes, type: TYPES[format], warnings};
      } finally {
        engine.free();
      }
    }).finally(() => song.free());
  }
}
