// The installed package, in Node.
import assert from 'node:assert/strict';
import {existsSync, readFileSync} from 'node:fs';
import {test} from 'node:test';
import {Wend, WendError, check, compose, names, play, render} from 'wend';

const RATE = 48000;
const TONE = {text: 'scale: A minor\ntracks: {a: {instrument: flute, steps: 0 _ _ _}}\n'};
const wend = await Wend.start();

/** The frequency of a second of a tone's left channel, from its crossings of zero. */
function pitchOf(samples) {
  const left = samples.filter((_, index) => index % 2 === 0);
  assert.ok(Math.max(...left) > 0.01, 'it is silent');
  return left.filter((value, index) => index > 0 && value > 0 && left[index - 1] <= 0).length;
}

async function engineFor(source, options) {
  const song = await wend.loadSong(source);
  return wend.newEngine(song, options).finally(() => song.free());
}

async function assertSoundsAnA(source) {
  const engine = await engineFor(source, {sampleRate: RATE});
  engine.render(new Float32Array(RATE / 2));
  const pitch = pitchOf(engine.render(new Float32Array(2 * RATE)));
  engine.free();
  assert.ok(Math.abs(pitch - 440) < 8, `${pitch} Hz`);
}

function notesIn(engine, seconds) {
  engine.advance(seconds);
  return engine.poll().filter(({type}) => type === 'note').map(({track, key}) => `${track} ${key}`);
}

test('the synth plays the built-in font in tune', () => assertSoundsAnA(TONE));

for (const format of ['wav', 'ogg', 'flac']) {
  test(`${format} is written, and read back: resampled, stretched and streamed`, async () => {
    const {bytes} = await wend.render(TONE, {format, bars: 1, sampleRate: 44100});
    const files = {[`stems/flûte.${format}`]: bytes};
    for (const more of ['bpm: 120, bars: 1', 'bpm: none, stream: true']) {
      await assertSoundsAnA(
        {text: `tempo: 100\ntracks: {a: {audio: stems/flûte.${format}, ${more}}}`, files});
    }
  });
}

test('it renders MIDI and a piano roll', async () => {
  const midi = await render({steps: '0 2 4'}, {format: 'mid'});
  assert.equal(Buffer.from(midi.bytes.subarray(0, 4)).toString(), 'MThd');
  const roll = await render({text: 'title: <b>\ntracks: {a: {steps: 0}}'}, {format: 'svg'});
  assert.equal(roll.type, 'image/svg+xml');
  assert.match(Buffer.from(roll.bytes).toString(), /<svg.*&lt;b&gt;/s);
  const long = await render({url: 'examples/club.yaml'}, {format: 'mid', bars: 2000});
  assert.ok(long.bytes.length > 100000);
});

test('a mistake has its line and column', async () => {
  await assert.rejects(check({text: 'title: é\ntracks:\n  é: {steps: 0 (1}', name: 'my.yaml'}),
    {name: 'WendError', file: 'my.yaml', line: 3, column: 16, reason: 'this ( is never closed'});
  const engine = await engineFor(TONE);
  assert.throws(() => engine.send('mute a\nmute b'), {line: 2, column: 6});
  assert.equal(notesIn(engine, 1).length, 1);
});

test('a wrong call is refused in words', async () => {
  await assert.rejects(check('song.yaml'), /exactly one of/);
  await assert.rejects(check({tune: 'jig', tmepo: 3}), /unknown option `tmepo`/);
  await assert.rejects(check({url: 'nowhere.yaml'}), /nowhere\.yaml.*ENOENT/s);
  await assert.rejects(check({text: 'tracks: {a: {audio: package.json}}'}), /package\.json/);
  await assert.rejects(render(TONE, {format: 'gif'}), /`format` must be/);
  await assert.rejects(render(TONE, {format: 'mid', bars: -1}), /`bars` must be/);
  await assert.rejects(play(TONE), /needs a browser/);
  const engine = await engineFor(TONE);
  engine.free();
  assert.throws(() => engine.send('pause'), WendError);
});

test('params steer the song, and a save goes on with the same notes', async () => {
  const source = {text: 'params: {go: false}\ntracks: {a: {choose: 0 1 2 3 4, when: go}}'};
  const [first, second] = [await engineFor(source), await engineFor(source)];
  assert.deepEqual(notesIn(first, 1), []);
  first.send('set go true');
  assert.ok(notesIn(first, 4.99).length > 0);
  assert.equal(first.state().params.go, true);
  assert.equal(first.song().params[0].kind, 'flag');
  second.restore(first.save());
  const notes = notesIn(first, 8);
  assert.deepEqual(notesIn(second, 8).slice(-notes.length), notes);
  assert.throws(() => second.restore('rubbish'), WendError);
});

test('a command can name a file that has yet to be read', async () => {
  const engine = await engineFor({url: 'examples/walk.yaml'});
  await wend.withFiles(() => engine.send('load club.yaml now'));
  engine.advance(0.1);
  assert.equal(engine.song().title, 'Club');
});

test('each style composes a song that loads, and a random seed varies', async () => {
  for (const {name} of (await names()).styles) {
    assert.deepEqual(await check({text: await compose({tune: name, seed: 2n})}), []);
  }
  const drawn = {tune: 'jig', seed: 'random'};
  assert.notEqual(await compose(drawn), await compose(drawn));
});

test('engines and songs give their memory back', async () => {
  const use = async () => (await engineFor({url: 'examples/club.yaml'}, {sampleRate: RATE})).free();
  await use();
  const before = wend.library.memory.buffer.byteLength;
  for (let i = 0; i < 10; i++) {
    await use();
  }
  assert.equal(wend.library.memory.buffer.byteLength, before);
});

test('the package has its notices, and states no licence', () => {
  assert.ok(existsSync('node_modules/wend/notices/fluidsynth/LICENCE.txt'));
  assert.ok(!('license' in JSON.parse(readFileSync('node_modules/wend/package.json'))));
});
