// What the editor uses of CodeMirror. The build replaces this file with a bundle of it.
export {acceptCompletion, autocompletion} from '@codemirror/autocomplete';
export {defaultKeymap, history, historyKeymap, isolateHistory} from '@codemirror/commands';
export {yaml} from '@codemirror/lang-yaml';
export {HighlightStyle, syntaxHighlighting} from '@codemirror/language';
export {setDiagnostics} from '@codemirror/lint';
export {ChangeSet, StateEffect, StateField} from '@codemirror/state';
export {Decoration, EditorView, keymap, lineNumbers} from '@codemirror/view';
export {tags} from '@lezer/highlight';
