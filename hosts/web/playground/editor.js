// The song's text, with its mistakes underlined and its sounding steps lit.
import {ChangeSet, Decoration, EditorView, HighlightStyle, StateEffect, StateField,
  acceptCompletion, autocompletion, defaultKeymap, history, historyKeymap, isolateHistory, keymap,
  lineNumbers, setDiagnostics, syntaxHighlighting, tags, yaml} from './codemirror.js';

/**
 * @typedef {{message: string, line: number, column: number, severity: 'error' | 'warning'}} Problem
 * @typedef {{version: TextVersion, span: import('./wend/src/model.js').Span}} Light
 */

const COLOURS = HighlightStyle.define([
  {tag: tags.propertyName, color: 'var(--track-3)'},
  {tag: tags.comment, color: 'var(--soft)'},
  {tag: [tags.punctuation, tags.keyword, tags.labelName], color: 'var(--soft)'},
]);
const LIT = Decoration.mark({class: 'step-lit'});

/** @type {import('@codemirror/state').StateEffectType<import('@codemirror/view').DecorationSet>} */
const setLights = StateEffect.define();
const lightsField = StateField.define({
  create: () => Decoration.none,
  update: (marks, {effects, changes}) =>
    effects.find((effect) => effect.is(setLights))?.value || marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** The text at one moment, which can say where a part of it has moved to since. */
class TextVersion {
  /**
   * @param {string} text
   * @param {Edit} edit the next, which has not been made yet
   */
  constructor(text, edit) {
    this.text = text;
    this.bytes = new TextEncoder().encode(text);
    this.changes = ChangeSet.empty(text.length).desc;
    this.edit = edit;
  }

  /**
   * @param {Light['span']} span
   * @returns {number[]} where it starts and ends now, or nothing if it has been changed
   */
  locate({offset, length}) {
    for (; this.edit.next; this.edit = this.edit.next) {
      this.changes = this.changes.composeDesc(/** @type {ChangeSet} */ (this.edit.changes));
    }
    const decode = (/** @type {number} */ end) =>
      new TextDecoder().decode(this.bytes.subarray(0, end)).length;
    const [from, to] = [decode(offset), decode(offset + length)];
    const now = [this.changes.mapPos(from, 1), this.changes.mapPos(to, -1)];
    return now[1] - now[0] === to - from ? now : [];
  }
}

/** @typedef {{changes?: ChangeSet, next?: Edit}} Edit in a chain, which old versions let go of */

export class Editor {
  /**
   * @param {HTMLElement} parent
   * @param {{complete: import('@codemirror/autocomplete').CompletionSource, onEdit: () => void,
   *          onPlay: () => void}} handlers `onEdit` is for the user's own changes
   */
  constructor(parent, {complete, onEdit, onPlay}) {
    /** @type {Edit} */
    this.edit = {};
    this.view = new EditorView({
      parent,
      extensions: [
        lineNumbers(), history(), yaml(), syntaxHighlighting(COLOURS), EditorView.lineWrapping,
        autocompletion({override: [complete], icons: false}),
        keymap.of([{key: 'Mod-Enter', run: () => (onPlay(), true)},
          {key: 'Tab', run: acceptCompletion}, ...defaultKeymap, ...historyKeymap]),
        EditorView.contentAttributes.of({id: 'song-text', 'aria-label': 'The song'}),
        lightsField,
        EditorView.updateListener.of(({docChanged, changes, transactions}) => {
          if (docChanged) {
            this.edit = Object.assign(this.edit, {changes, next: {}}).next;
          }
          if (docChanged && !transactions.some((each) => each.isUserEvent('open'))) {
            onEdit();
          }
        }),
      ],
    });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** @param {string} text of another song; Undo brings the last one back */
  open(text) {
    this.view.dispatch({
      changes: {from: 0, to: this.view.state.doc.length, insert: text.replace(/^\uFEFF/, '')},
      selection: {anchor: 0}, scrollIntoView: true, userEvent: 'open',
      annotations: isolateHistory.of('full'),
    });
  }

  version() {
    return new TextVersion(this.text, this.edit);
  }

  /**
   * The word at a problem's place. Its column counts characters, and the editor UTF-16 units.
   * @param {Problem} problem
   */
  rangeOf({line, column}) {
    const {doc} = this.view.state;
    const {from, text} = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const start = [...text].slice(0, Math.max(0, column - 1)).join('').length;
    const [word] = /^([^\s,:(){}[\]]+|\S)?/u.exec(text.slice(start)) || [''];
    return {from: from + start, to: from + start + word.length};
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    this.view.dispatch(setDiagnostics(this.view.state, problems.filter(({line}) => line > 0)
      .map((each) => ({...this.rangeOf(each), message: each.message, severity: each.severity}))));
  }

  /** @param {Problem} problem */
  select(problem) {
    const {from, to} = this.rangeOf(problem);
    this.view.dispatch({selection: {anchor: from, head: to}, scrollIntoView: true});
    this.view.focus();
  }

  /** @param {Light[]} lights */
  light(lights) {
    const places = new Map(lights.map(({version, span}) => version.locate(span))
      .filter((place) => place.length > 0).map(([from, to]) => [from, to]));
    const marks = Decoration.set([...places].map(([from, to]) => LIT.range(from, to)), true);
    this.view.dispatch({effects: setLights.of(marks)});
  }
}
