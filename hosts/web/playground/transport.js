// The song that the playground plays. While it is stopped, an engine that never moves on stands in
// for the player, so that the mixer can show the song.
import {Wend, play, prepare} from './wend/index.js';

/**
 * @typedef {import('./wend/index.js').WendEvent} WendEvent
 * @typedef {{text: string}} Version of the song
 */

// Enough for the first instant, at which the section and the clips are chosen.
const FIRST_INSTANT = 1e-4;

class Transport {
  constructor() {
    /** @type {((event: WendEvent) => void)[]} they also get `restart`, when it starts or stops */
    this.listeners = [];
    this.wend = Wend.start();
    this.prepared = prepare().catch(() => {}); // play() will say what is wrong
    /** @type {?import('./wend/index.js').Player} */
    this.player = null;
    /** @type {?import('./wend/index.js').Engine} */
    this.still = null;
    /** @type {?Version} the newest that loads */
    this.version = null;
    /** @type {Map<number, Version>} that each of the last two decks was loaded from */
    this.decks = new Map();
    /** @type {{version: Version, seconds: number}[]} that have been sent, and not yet heard */
    this.edits = [];
    /** @type {Promise<unknown>} starts, stops and edits take turns */
    this.queue = this.wend;
    this.markTried = () => {};
    /** @type {Promise<void>} until then, it is not known whether there is a song to show */
    this.firstTry = new Promise((resolve) => { this.markTried = resolve; });
    /** @type {AudioContext | undefined} */
    this.context = undefined;
  }

  /**
   * @template T
   * @param {() => Promise<T>} action
   */
  inTurn(action) {
    const result = this.queue.then(action, action);
    this.queue = result.catch(() => {});
    return result;
  }

  /** @param {WendEvent} event */
  hear(event) {
    const deck = event.deck || 0;
    const sent = event.type === 'load' ? this.edits.filter((e) => e.seconds <= event.seconds) : [];
    this.edits.splice(0, sent.length);
    // An edit of nothing but comments leaves the deck as it was, with the places of its old text.
    if (event.type === 'load' && !this.decks.has(deck)) {
      const version = sent.length > 0 ? sent[sent.length - 1].version : this.decks.get(deck - 1);
      this.decks.set(deck, /** @type {Version} */ (version));
      this.decks.delete(deck - 2);
    }
    this.listeners.forEach((listener) => listener(event));
  }

  announce() {
    this.hear({type: 'restart', beat: 0, seconds: 0});
  }

  /** @param {Version} version */
  async show(version) {
    const wend = await this.wend;
    const song = await wend.loadSong({text: version.text});
    const engine = await wend.newEngine(song).finally(() => song.free());
    engine.advance(FIRST_INSTANT);
    engine.poll();
    this.still?.free();
    this.still = engine;
  }

  /**
   * Takes an edit, which is heard from the next bar line. It throws if the song does not load.
   * @param {Version} version
   */
  edit(version) {
    return this.inTurn(async () => {
      await this.show(version).finally(this.markTried);
      this.version = version;
      if (this.player) {
        const {seconds} = await this.player.reload(version.text);
        this.edits.push({version, seconds});
      } else {
        this.announce();
      }
    });
  }

  /** A browser allows sound only if this is called within a click or a key press. */
  wake() {
    this.context = this.context || new AudioContext({sampleRate: 48000});
    this.context.resume();
    return this.context;
  }

  /** Plays from the start, unless it is playing. */
  start() {
    const context = this.wake();
    return this.inTurn(async () => {
      if (this.player || !this.version) {
        return;
      }
      await this.prepared;
      const player = await play({text: this.version.text}, {context});
      [this.player, this.decks, this.edits] = [player, new Map([[0, this.version]]), []];
      player.on('*', (event) => this.player === player && this.hear(event));
      player.finished.then(() => this.player === player ? this.stop() : undefined);
      this.announce();
    });
  }

  /** @param {{forget?: boolean}} options `forget` the song too, as another is coming */
  stop({forget = false} = {}) {
    return this.inTurn(async () => {
      const {player} = this;
      this.player = null;
      this.version = forget ? null : this.version;
      this.announce();
      await player?.stop(); // which leaves its worker for the next
    });
  }

  /**
   * Any command starts a stopped song.
   * @param {string} commands
   */
  async send(commands) {
    if (!this.player) {
      await this.start();
    }
    if (!this.player) {
      throw new Error('The song has a mistake, so it cannot play.');
    }
    const isScript = /^\s*[\d.]/.test(commands); // as the service has it
    return (await this.player[isScript ? 'schedule' : 'send'](commands)).warnings;
  }

  /** A player that has just ended no longer answers. */
  async song() {
    await this.firstTry;
    return await this.player?.song().catch(() => null) || this.still && this.still.song();
  }

  async state() {
    return await this.player?.state().catch(() => null) || {...this.still?.state(), stopped: true};
  }
}

export const transport = new Transport();
