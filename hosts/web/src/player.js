// A song that plays in a page. The library runs in a worker, which feeds an AudioWorklet.
import {checkKeys} from './engine.js';
import {refusal} from './model.js';
import {Remote, portable} from './remote.js';

/**
 * @typedef {import('./model.js').Diagnostic} Diagnostic
 * @typedef {import('./model.js').Source} Source
 * @typedef {import('./model.js').Value} Value
 * @typedef {import('./model.js').WendEvent} WendEvent
 * @typedef {{send(bytes: number[], time?: number): void}} MidiOutput as Web MIDI gives it
 */

/**
 * @typedef {object} PlaySettings
 * @property {AudioContext} [context] by default it makes one, which it closes when it stops
 * @property {?AudioNode} [destination] by default the context's; null leaves `node` unconnected
 * @property {number} [buffer] seconds of sound that are made ahead; it grows if there is a gap
 * @property {string} [script] commands, each behind its time
 * @property {string} [save] to go on from
 * @property {MidiOutput} [midi] plays the notes in place of the synth
 * @property {Record<string, MidiOutput>} [ports] the same, for the tracks with each `port`
 * @property {boolean} [midiClock] send MIDI clock to those outputs
 * @typedef {import('./model.js').Length & PlaySettings} PlayOptions
 */

/**
 * What a command's promise gives once the engine has taken it.
 * @typedef {{warnings: Diagnostic[], seconds: number}} Receipt `seconds` is when it is applied
 */

const OPTIONS = ['context', 'destination', 'buffer', 'script', 'save', 'midi', 'ports', 'midiClock',
  'bars', 'repeats'];
const DEFAULT_BUFFER = 0.08;
const LONGEST_WAIT_MS = 50; // between looks at the context's clock, which may stop and start
const GESTURES = ['pointerup', 'keydown'];

/** @param {Value} value */
function word(value) {
  const text = typeof value !== 'number' ? String(value) :
    value.toLocaleString('en', {useGrouping: false, maximumSignificantDigits: 15});
  if (/["\r\n]/.test(text)) {
    throw refusal(`no name or value has a double quote or a line break: ${JSON.stringify(text)}`);
  }
  return /[\s#]/.test(text) ? `"${text}"` : text;
}

/**
 * A browser holds sound back until the user has touched the page.
 * @param {AudioContext} context
 */
function resumeOnGesture(context) {
  const resume = () => {
    GESTURES.forEach((type) => removeEventListener(type, resume, true));
    return context.state === 'suspended' && context.resume();
  };
  GESTURES.forEach((type) => addEventListener(type, resume, true));
  context.addEventListener('statechange', () =>
    GESTURES.forEach((type) => removeEventListener(type, resume, true)));
}

/**
 * Firefox on Linux hangs if it asks PulseAudio for the latency during a callback, so there the
 * device's latency is left out.
 * @param {AudioContext} context
 */
function outputTimestamp(context) {
  return /Linux.*Firefox/.test(navigator.userAgent) ?
    {contextTime: context.currentTime, performanceTime: performance.now()} :
    context.getOutputTimestamp();
}

export class Player {
  /**
   * @param {Source} source
   * @param {PlayOptions} options
   */
  static async start(source, options = {}) {
    checkKeys(options, OPTIONS);
    if (typeof AudioWorkletNode === 'undefined') {
      throw refusal('play() needs a browser, and a page from https or localhost; ' +
        'elsewhere use render(), or an Engine');
    }
    const {bars, repeats, script, save, buffer = DEFAULT_BUFFER, midiClock = false} = options;
    if (!(buffer >= 0.01 && buffer <= 10)) {
      throw refusal(`\`buffer\` must be from 0.01 to 10 seconds, not ${buffer}`);
    }
    // Before any wait, so that it is still within the user's click.
    const context = options.context || new AudioContext({sampleRate: 48000});
    if (!options.context) {
      resumeOnGesture(context);
    }
    const remote = Remote.take();
    /** @type {Player | undefined} */
    let player;
    try {
      await context.audioWorklet.addModule(new URL('./worklet.js', import.meta.url));
      const made = player = new Player(context, remote, options);
      // Chromium runs a worklet even while it is unconnected, so a later connection loses notes.
      if (options.destination !== null) {
        player.node.connect(options.destination || context.destination);
      }
      const {port1, port2} = new MessageChannel();
      player.node.port.postMessage(port1, [port1]);
      const aliases = [...options.midi ? [null] : [], ...Object.keys(options.ports || {})];
      const {sampleRate} = context;
      player.warnings = await remote.call('play', await portable(source),
        {bars, repeats, script, save, buffer, sampleRate, aliases, midiClock}, port2);
      setTimeout(() => { // once the caller has added its listeners
        made.started = true;
        made.deliver();
      });
      return player;
    } catch (error) {
      player?.node.disconnect();
      remote.close();
      await (options.context || context.close());
      throw error;
    }
  }

  /**
   * @private
   * @param {AudioContext} context
   * @param {Remote} remote
   * @param {PlayOptions} options
   */
  constructor(context, remote, options) {
    this.context = context;
    /** The song's sound, in stereo. */
    this.node = new AudioWorkletNode(context, 'wend', {numberOfInputs: 0, outputChannelCount: [2]});
    /** @type {Diagnostic[]} from loading the first song */
    this.warnings = [];
    /** How many times the sound has had a gap. */
    this.gaps = 0;
    /** @private */
    this.remote = remote;
    /** @private */
    this.started = false;
    /** @private */
    this.closed = false;
    /** @private */
    this.ownsContext = !options.context;
    /** @private */
    this.outputs = [...options.midi ? [options.midi] : [], ...Object.values(options.ports || {})];
    /** @private @type {number[]} when each output's latest message is due */
    this.midiDue = [];
    /** @private */
    this.listeners = new EventTarget();
    /** @private @type {import('./playout.js').Report} what has been made, but is not yet due */
    this.coming = {events: [], midi: []};
    /** @private the context's time at the performance's start */
    this.origin = NaN;
    /** @private */
    this.timer = 0;
    /** @private */
    this.markFinished = () => {};
    /** @type {Promise<void>} resolves when the song has ended, and the last of it has been heard */
    this.finished = new Promise((resolve) => { this.markFinished = resolve; });
    this.node.port.onmessage = ({data}) => {
      this.gaps += Number(!Number.isNaN(this.origin));
      this.origin = data / context.sampleRate;
      this.deliver();
    };
    const stopIfClosed = () => context.state === 'closed' && this.stop();
    context.addEventListener('statechange', stopIfClosed);
    this.finished.then(() => context.removeEventListener('statechange', stopIfClosed));
    remote.onReport = ({events, midi, finishedAt}) => {
      this.coming.events.push(...events);
      this.coming.midi.push(...midi);
      this.coming.finishedAt = finishedAt;
      this.deliver();
    };
  }

  /**
   * Which of the performance's seconds is heard at a time.
   * @param {number} time on the clock of performance.now(), as in a DOM event's `timeStamp`
   */
  secondsAt(time = performance.now()) {
    const {context} = this;
    const {contextTime = 0, performanceTime = 0} = outputTimestamp(context);
    const heard = context.state === 'running' && performanceTime > 0 ?
      contextTime + (time - performanceTime) / 1000 : context.currentTime;
    return Number.isNaN(this.origin) ? -Infinity : heard - this.origin;
  }

  /**
   * MIDI goes out at once with its time, and events wait until they are heard.
   * @private
   */
  deliver() {
    const {events, midi, finishedAt} = this.coming;
    const time = performance.now();
    const now = this.secondsAt(time);
    clearTimeout(this.timer);
    if (now > -Infinity) {
      this.sendMidi(midi.splice(0), time, now);
    }
    if (!this.started) {
      return;
    }
    while (events.length > 0 && events[0].seconds <= now) {
      const detail = /** @type {WendEvent} */ (events.shift());
      this.listeners.dispatchEvent(new CustomEvent(detail.type, {detail}));
      this.listeners.dispatchEvent(new CustomEvent('*', {detail}));
    }
    const next = events.length > 0 ? events[0].seconds : finishedAt;
    if (next !== undefined && next > now) {
      this.timer = setTimeout(() => this.deliver(), Math.min(1000 * (next - now), LONGEST_WAIT_MS));
    } else if (finishedAt !== undefined) {
      this.close();
    }
  }

  /**
   * @private
   * @param {import('./playout.js').MidiMessage[]} messages
   * @param {number} time
   * @param {number} now the performance's seconds at that time
   */
  sendMidi(messages, time, now) {
    for (const {output, seconds, bytes} of messages) {
      // The estimate of `now` wavers, and an off must not overtake its on.
      const due = Math.max(time + 1000 * (seconds - now), this.midiDue[output] || 0);
      this.midiDue[output] = due;
      try {
        this.outputs[output].send(bytes, due);
      } catch (error) {
        // Web MIDI throws while a device is unplugged, and the song plays on without it.
        if (/** @type {Error} */ (error).name !== 'InvalidStateError') {
          throw error;
        }
      }
    }
  }

  /**
   * @private
   * @param {string} method
   * @param {unknown[]} values
   */
  async call(method, ...values) {
    if (this.closed) {
      throw refusal('the player has stopped');
    }
    return this.remote.call(method, ...values);
  }

  /** @private */
  async close() {
    if (this.closed) {
      return;
    }
    this.closed = true;
    clearTimeout(this.timer);
    this.coming = {events: [], midi: []};
    this.remote.onReport = () => {};
    this.node.disconnect();
    if (this.ownsContext && this.context.state !== 'closed') {
      this.context.close();
    }
    await this.remote.call('free').catch(() => {}); // the worker may have failed
    this.remote.putAway();
    this.markFinished();
  }

  /**
   * Calls `listener` with each event of a type, at the moment that it is heard.
   * @param {string} type such as "beat", "note" or "section"; "*" is all of them
   * @param {(event: WendEvent) => void} listener
   * @returns {() => void} a function that removes it
   */
  on(type, listener) {
    /** @param {Event} event */
    const relay = (event) => listener(/** @type {CustomEvent} */ (event).detail);
    this.listeners.addEventListener(type, relay);
    return () => this.listeners.removeEventListener(type, relay);
  }

  /**
   * Sends commands, one a line. If one is refused, all are.
   * @param {string} commands
   * @param {number} [timeStamp] of the key press or touch, for a tap to be graded at that moment
   * @returns {Promise<Receipt>}
   */
  send(commands, timeStamp) {
    const seconds = this.secondsAt(timeStamp);
    return this.call('send', commands, seconds > -Infinity ? seconds : undefined);
  }

  /**
   * @param {string} name of a param
   * @param {Value} value
   * @param {{over?: string}} options a duration to ramp over, such as "2 bars"
   */
  async set(name, value, {over} = {}) {
    const ramp = over ? ` over ${over}`.replace(/[\r\n]/g, ' ') : ''; // it stays one command
    return this.send(`set ${word(name)} ${word(value)}${ramp}`);
  }

  /**
   * @param {string} name of a param
   * @returns {Promise<Value>}
   */
  async get(name) {
    const {params} = await this.state();
    if (!Object.keys(params).includes(name)) {
      const known = Object.keys(params).join(', ') || 'none';
      throw refusal(`unknown param '${name}'; the song has ${known}`);
    }
    return params[name];
  }

  /**
   * @param {string} script one command a line, behind its time
   * @returns {Promise<Receipt>}
   */
  schedule(script) {
    return this.call('schedule', script);
  }

  /**
   * Fetches and decodes another song while this one plays on, and then changes to it.
   * @param {Source} source
   * @param {string} [when] such as "now over 2s"; by default the next bar line
   * @returns {Promise<Receipt>}
   */
  async load(source, when) {
    return this.call('load', await portable(source), when);
  }

  /**
   * Goes on with an edit of the song, from the next bar line.
   * @param {string} [text] without it, the song's `url` is fetched again
   * @returns {Promise<Receipt>}
   */
  reload(text) {
    return this.call('reload', text);
  }

  /** @returns {Promise<string>} how the song stands, for restore() or the option `save` */
  save() {
    return this.call('save');
  }

  /**
   * @param {string} save
   * @param {{adapt?: boolean}} [options] `adapt` also takes a save from an earlier edit of the song
   * @returns {Promise<Receipt>}
   */
  restore(save, options) {
    return this.call('restore', save, options);
  }

  /** @returns {Promise<import('./model.js').SongInfo>} */
  song() {
    return this.call('song');
  }

  /** @returns {Promise<import('./model.js').State>} with the effect of the commands sent so far */
  state() {
    return this.call('state');
  }

  /** Ends the song at once, and frees the player. The command `end` is a musical ending. */
  async stop() {
    const failed = await this.call('stop').catch(() => true); // as when it has ended by itself
    if (failed || this.context.state !== 'running' || Number.isNaN(this.origin)) {
      this.sendMidi(this.coming.midi, performance.now(), Infinity);
      this.close();
    }
    await this.finished;
  }
}
