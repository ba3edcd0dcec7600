// The worker's part of a player: it keeps the worklet supplied, a little ahead of what is heard.
import {refusal} from './model.js';

/**
 * @typedef {import('./engine.js').Song} Song
 * @typedef {import('./model.js').Source} Source
 * @typedef {{output: number, seconds: number, bytes: number[]}} MidiMessage
 * @typedef {{events: import('./model.js').WendEvent[], midi: MidiMessage[],
 *            finishedAt?: number}} Report
 * @typedef {import('./model.js').Length & {sampleRate: number, buffer: number, script?: string,
 *            save?: string, aliases: (?string)[], midiClock: boolean}} Settings
 */

const BLOCK_FRAMES = 512;
const LONGEST_BUFFER = 0.5;
const BUFFER_GROWTH = 1.5; // after each gap

// Parsing a song and making its synths cannot be interrupted, so this much is rendered first.
const LOADING_BUFFER = 0.3;

// How long a question waits for the next block. A suspended context asks for none.
const SETTLE_MS = 100;

export class Playout {
  /**
   * @param {import('./engine.js').Wend} wend
   * @param {Source} source
   * @param {Settings} settings
   * @param {MessagePort} worklet
   * @param {(report: Report) => void} report
   */
  static async start(wend, source, settings, worklet, report) {
    const {bars, repeats, sampleRate, script, save, aliases} = settings;
    const song = await wend.loadSong(source);
    const engine = await wend.newEngine(song, {bars, repeats, sampleRate})
      .finally(() => song.free());
    const playout = new Playout(wend, engine, song.origin, settings.buffer, worklet, report);
    playout.warnings = [
      ...song.warnings,
      ...aliases.length === 0 ? [] : engine.useMidi((output, seconds, bytes) =>
        playout.midi.push({output, seconds, bytes}), {aliases, clock: settings.midiClock}),
      ...save === undefined ? [] : engine.restore(save),
      ...await wend.withFiles(() => engine.schedule(script || '')),
    ];
    playout.begin();
    return playout;
  }

  /**
   * @param {import('./engine.js').Wend} wend
   * @param {import('./engine.js').Engine} engine
   * @param {Song['origin']} origin
   * @param {number} buffer in seconds
   * @param {MessagePort} worklet
   * @param {(report: Report) => void} report
   */
  constructor(wend, engine, origin, buffer, worklet, report) {
    this.wend = wend;
    this.engine = engine;
    this.origin = origin; // of the newest song
    // The worklet asks for more only as it begins a block, so there must always be a next one.
    this.buffer = Math.max(buffer, 2 * BLOCK_FRAMES / engine.sampleRate);
    this.worklet = worklet;
    this.report = report;
    /** @type {import('./model.js').Diagnostic[]} */
    this.warnings = [];
    /** @type {MidiMessage[]} */
    this.midi = [];
    this.midiLead = 0;
    this.played = {seconds: 0, at: Date.now()};
    this.loading = false;
    this.nextFill = 0;
    this.rendering = false;
    this.finished = false;
    this.unapplied = false; // commands wait for the next block
    /** @type {(() => void)[]} */
    this.waiting = [];
  }

  // Silence comes first, for the first blocks to be rendered in and a MIDI synth to be set up.
  begin() {
    const {sampleRate} = this.engine;
    this.midiLead = this.engine.flushMidi();
    const frames = Math.ceil((this.buffer + this.midiLead) * sampleRate);
    this.worklet.postMessage({frame: -frames, samples: new Float32Array(2 * frames)});
    this.fill(this.buffer);
    this.worklet.onmessage = ({data: {frame, at, starved}}) => {
      this.played = {seconds: frame / sampleRate, at};
      if (starved) {
        this.buffer = Math.max(this.buffer, Math.min(this.buffer * BUFFER_GROWTH, LONGEST_BUFFER));
      }
      this.fill(this.played.seconds + this.buffer);
      this.engine.collect();
    };
    this.wend.library.whileBusy = () => this.fillForLoading();
  }

  /** @param {number} seconds of the performance */
  fill(seconds) {
    while (!this.rendering && !this.finished && this.engine.seconds < seconds + this.midiLead) {
      this.render();
    }
  }

  // The worklet's messages cannot arrive during a load, so the clock says how far it has got.
  fillForLoading() {
    if (!this.loading) {
      this.loading = true;
      setTimeout(() => { this.loading = false; });
      this.played.at = Math.max(this.played.at, Date.now() - SETTLE_MS); // it may be suspended
    }
    const began = Date.now();
    if (began >= this.nextFill) {
      const heard = this.played.seconds + Math.max(0, began - this.played.at) / 1000;
      // On a machine that cannot keep up, these two limits let the load finish.
      this.fill(Math.min(heard + this.buffer, this.engine.seconds) + LOADING_BUFFER);
      this.nextFill = Date.now() + (Date.now() - began) / 2;
    }
  }

  render() {
    const {engine} = this;
    const frame = engine.frames;
    this.rendering = true; // a stream reads its file in here
    const samples = engine.render(new Float32Array(2 * BLOCK_FRAMES));
    this.rendering = false;
    this.worklet.postMessage({frame, samples}, [samples.buffer]);
    this.midiLead = engine.flushMidi();
    this.finished = engine.finished;
    const [events, midi] = [engine.poll(), this.midi.splice(0)];
    if (events.length > 0 || midi.length > 0 || this.finished) {
      this.report({events, midi, finishedAt: this.finished ? engine.seconds : undefined});
    }
    if (this.finished) {
      this.worklet.postMessage(null);
    }
    this.unapplied = false;
    this.waiting.splice(0).forEach((resolve) => resolve());
  }

  /** Waits until the engine shows the commands sent so far. */
  async settle() {
    if (this.unapplied && !this.finished) {
      const timer = setTimeout(() => this.render(), SETTLE_MS);
      await new Promise((resolve) => this.waiting.push(() => resolve(null)));
      clearTimeout(timer);
    }
  }

  /** @param {() => import('./model.js').Diagnostic[]} send */
  async submit(send) {
    const warnings = await this.wend.withFiles(send);
    this.unapplied = true;
    return {warnings, seconds: this.engine.seconds};
  }

  // The rest are for the Player to call.

  /**
   * @param {string} commands
   * @param {number} [happenedAt]
   */
  send(commands, happenedAt) {
    return this.submit(() => this.engine.send(commands, happenedAt));
  }

  /** @param {string} script */
  schedule(script) {
    return this.submit(() => this.engine.schedule(script));
  }

  /**
   * @param {Source} source
   * @param {string} [when]
   */
  async load(source, when) {
    const song = await this.wend.loadSong(source);
    const {warnings, seconds} = await this.submit(() => {
      this.fillForLoading();
      song.decode(this.engine.sampleRate);
      return this.engine.load(song, when);
    }).finally(() => song.free());
    this.origin = song.origin;
    return {warnings: [...song.warnings, ...warnings], seconds};
  }

  /** @param {string} [text] */
  async reload(text) {
    const {folder, path} = this.origin;
    if (path === null || text === undefined && !folder.base) {
      throw refusal('only a song from `url` or `text` can be reloaded, the second with new text');
    }
    if (text === undefined) {
      folder.files.delete(path);
    } else {
      folder.put(path, text);
    }
    return this.send('reload');
  }

  /**
   * @param {string} save
   * @param {{adapt?: boolean}} [options]
   */
  restore(save, options) {
    this.fillForLoading();
    return this.submit(() => this.engine.restore(save, options));
  }

  async save() {
    await this.settle();
    return this.engine.save();
  }

  async song() {
    await this.settle();
    return this.engine.song();
  }

  async state() {
    await this.settle();
    return this.engine.state();
  }

  /** Ends the notes now, whether or not the context is running. */
  stop() {
    this.engine.send('stop');
    this.fill(Infinity);
  }

  free() {
    this.finished = true;
    this.wend.library.whileBusy = () => {};
    this.worklet.close();
    this.engine.free();
  }
}
