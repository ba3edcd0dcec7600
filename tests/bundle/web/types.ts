// Compiled and never run: the package's types take what is right, and refuse what is wrong.
import {Player, WendError, play, render} from 'wend';

const player: Player = await play({tune: 'jig', seed: 3}, {midi: {send() {}}});
player.on('beat', (event) => event.seconds.toFixed());
const bytes: Uint8Array = (await render({steps: '0'}, {format: 'mid'})).bytes;
const line = (error: WendError): number => error.line;
// @ts-expect-error
await play({tuen: 'jig'});
// @ts-expect-error
await render({steps: '0'}, {format: 'gif'});
// @ts-expect-error
await player.set('danger');
