// A game's music, in the shape of a Unity component, and a Main() that stands in for the game.
//
//     mcs -out:game.exe *.cs && mono game.exe ../walk.yaml "go yard"
using System;
using System.IO;
using System.Linq;
using System.Threading;
using Wend;

sealed class Music // in Unity, a MonoBehaviour beside an AudioSource
{
    volatile Engine engine;

    public Position Position => engine.Position;

    // In Unity the text is a TextAsset's, and the rate is AudioSettings.outputSampleRate.
    public void Awake(string path, int sampleRate)
    {
        using (var song = new Song(File.ReadAllText(path), path))
        {
            engine = new Engine(song, sampleRate);
        }
    }

    public void Send(string commands) => engine.Send(commands);

    // On the audio thread. In Godot, call it from _Process() for an AudioStreamGenerator.
    public void OnAudioFilterRead(float[] data, int channels)
    {
        if (channels == 2) engine?.Render(data);
    }

    public void Update()
    {
        while (engine.Poll(out Event next))
        {
            if (next.Type == EventType.Note)
            {
                Note note = next.Details.Note;
                Console.WriteLine($"{next.Track} plays {note.Name}, key {note.Key}, at {note.Hz:F0} Hz");
            }
            else if (next.Type == EventType.Judge)
            {
                Console.WriteLine($"{next.Details.Judge.Grade}: {next.Details.Judge.Score} points");
            }
            else if (next.Type == EventType.Arrive)
            {
                Console.WriteLine($"reached {next.Text}");
                Console.WriteLine($"saved in {engine.Save().Length} characters");
                engine.Send("end");
            }
        }
    }

    public void OnDestroy() => engine?.Dispose();
}

static class Game
{
    static volatile bool running = true;
    static float peak;

    // With no sound device to wait for, it runs faster than real time.
    static void RunAudio(Music music)
    {
        var block = new float[2 * 1024];
        while (running)
        {
            music.OnAudioFilterRead(block, 2);
            peak = Math.Max(peak, block.Max());
            Thread.Sleep(1);
        }
    }

    static void Play(Music music)
    {
        var audio = new Thread(() => RunAudio(music));
        audio.Start();
        for (bool finished = false; !finished; Thread.Sleep(16))
        {
            finished = music.Position.Finished;
            music.Update();
        }
        Console.WriteLine($"ended at {music.Position.Tempo} BPM in {music.Position.Scale}");
        music.OnDestroy(); // as in Unity, the audio thread has not stopped yet
        Thread.Sleep(16);
        running = false;
        audio.Join();
        Console.WriteLine($"peak {peak * 100:F0}%");
    }

    static int Main(string[] arguments)
    {
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("Usage: game SONG COMMANDS");
            return 2;
        }
        var music = new Music();
        try
        {
            music.Awake(arguments[0], 48000);
            music.Send("auto on\n" + arguments[1]);
        }
        catch (Exception error) when (error is WendException || error is IOException)
        {
            Console.Error.WriteLine(error.Message);
            music.OnDestroy();
            return 1;
        }
        Play(music);
        return 0;
    }
}
