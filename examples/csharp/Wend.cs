// Wend from C#, by P/Invoke. It uses nothing of Unity or Godot, and needs no `unsafe`. These classes
// cover what most games do, and Native.cs has the rest.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Wend
{
    /// <summary>A song, font, save or command was refused. The message says where and why.</summary>
    public sealed class WendException : Exception
    {
        public WendException(string message) : base(message) { }
    }

    /// <summary>A copy, with strings of its own, which may be kept. Of its details, only the member
    /// that its type names has a meaning.</summary>
    public struct Event
    {
        public readonly EventType Type;
        public readonly double Beat, Seconds;
        public readonly string Track, Text;
        public readonly Details Details;

        internal Event(NativeEvent native)
        {
            Type = native.Type;
            Beat = native.Beat;
            Seconds = native.Seconds;
            Track = Marshal.PtrToStringUTF8(native.TrackName);
            Text = Marshal.PtrToStringUTF8(native.Text);
            Details = native.Details;
        }
    }

    /// <summary>A song, whose files come from the disk or from the game's own pack.</summary>
    public sealed class Song : IDisposable
    {
        public IntPtr Handle { get; private set; }

        /// <param name="text">The text of a song file.</param>
        /// <param name="name">Its path: errors name it, and its files are found beside it.</param>
        /// <param name="assets">From Native.wend_assets_new(); zero is the disk.</param>
        public Song(string text, string name, IntPtr assets = default(IntPtr))
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            var options = new SongOptions { Size = Calls.SizeOf<SongOptions>(), Assets = assets };
            IntPtr loaded = IntPtr.Zero;
            Calls.Check(errors => Native.wend_song_load_text(
                bytes, (UIntPtr)bytes.Length, name, ref options, out loaded, errors));
            Handle = loaded;
        }

        /// <summary>Decodes its recordings ahead, on any thread but the audio thread.</summary>
        public void Decode(int sampleRate, ProgressFunc progress = null) =>
            Calls.Check(errors => Native.wend_song_decode(
                Handle, (uint)sampleRate, progress, IntPtr.Zero, errors));

        /// <summary>An engine that plays the song has a hold of its own on it.</summary>
        public void Dispose()
        {
            Native.wend_song_release(Handle);
            Handle = IntPtr.Zero;
        }
    }

    /// <summary>Performs a song on the built-in synth. Render() and SetParam() belong to the audio
    /// thread and Poll() to one other; the rest may be called from any but the audio thread.</summary>
    public sealed class Engine : IDisposable
    {
        public readonly EngineHandle Handle;

        /// <param name="soundFont">The bytes of an SF2 or SF3 file; null is the built-in one.</param>
        public Engine(Song song, int sampleRate, byte[] soundFont = null)
        {
            var options = new EngineOptions { Size = Calls.SizeOf<EngineOptions>() };
            IntPtr font = IntPtr.Zero;
            EngineHandle made = null;
            try
            {
                Calls.Check(errors => soundFont == null
                    ? Native.wend_font_load_file("builtin", out font, errors)
                    : Native.wend_font_load_memory(
                        soundFont, (UIntPtr)soundFont.Length, out font, errors));
                Calls.Check(errors => Native.wend_engine_new(song.Handle, ref options, out made, errors));
                Calls.Check(errors => Native.wend_engine_use_synth(made, font, (uint)sampleRate, errors));
                Handle = made;
            }
            finally
            {
                if (Handle == null) made?.Dispose();
                Native.wend_font_release(font); // the engine has a hold of its own
            }
        }

        /// <summary>Sends commands, one a line. For a tap, give the time of the key press, on the
        /// clock of Render()'s heardAt.</summary>
        public void Send(string commands, double happenedAt = 0) =>
            Calls.Check(errors => Native.wend_engine_send_stamped(Handle, commands, happenedAt, errors));

        /// <summary>Switches songs, such as "now over 2s"; null is the next bar line.</summary>
        public void Load(Song song, string when = null) =>
            Calls.Check(errors => Native.wend_engine_load(Handle, song.Handle, when, errors));

        public string Save()
        {
            IntPtr save = IntPtr.Zero;
            Calls.Check(errors => Native.wend_engine_save(Handle, out save, errors));
            string text = Marshal.PtrToStringUTF8(save);
            Native.wend_free(save);
            return text;
        }

        /// <summary>Goes on from a save, even one from before a patch of the song. Returns a warning
        /// for each thing that was dropped.</summary>
        public List<string> Restore(string save)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(save);
            return Calls.Check(errors => Native.wend_engine_restore_adapted(
                Handle, bytes, (UIntPtr)bytes.Length, errors));
        }

        /// <summary>Sets a param by its index, with no text and no allocation.</summary>
        public bool SetParam(int index, double value) =>
            Native.wend_engine_set_param(Handle, index, value) == Status.Ok;

        /// <summary>For when the player's device changes. Any thread.</summary>
        public bool SetSampleRate(int sampleRate) =>
            Native.wend_engine_set_sample_rate(Handle, (uint)sampleRate) == Status.Ok;

        /// <summary>Fills the array with interleaved stereo; after Dispose(), silence.</summary>
        public void Render(float[] samples, double heardAt = 0)
        {
            try
            {
                Native.wend_engine_render(Handle, samples, (uint)samples.Length / 2, heardAt);
            }
            catch (ObjectDisposedException)
            {
                Array.Clear(samples, 0, samples.Length);
            }
        }

        /// <summary>Takes the next event, if there is one that is heard by `now`.</summary>
        public bool Poll(out Event next, double now = double.PositiveInfinity)
        {
            IntPtr pointer = Native.wend_engine_poll_heard(Handle, now);
            next = pointer == IntPtr.Zero
                ? default(Event)
                : new Event(Marshal.PtrToStructure<NativeEvent>(pointer));
            return pointer != IntPtr.Zero;
        }

        public Position Position
        {
            get
            {
                var position = new Position { Size = Calls.SizeOf<Position>() };
                Native.wend_engine_position(Handle, ref position);
                return position;
            }
        }

        /// <summary>Safe while the audio thread renders: the handle outlives that call.</summary>
        public void Dispose() => Handle.Dispose();
    }

    public sealed class EngineHandle : SafeHandle
    {
        public EngineHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.wend_engine_free(handle);
            return true;
        }
    }

    public static class Calls
    {
        /// <summary>For the Size that a struct begins with.</summary>
        public static UIntPtr SizeOf<T>() => (UIntPtr)Marshal.SizeOf<T>();

        /// <summary>Calls a function with a list of diagnostics. Throws its errors, or returns its
        /// warnings.</summary>
        public static List<string> Check(Func<IntPtr, Status> function)
        {
            IntPtr errors = Native.wend_diagnostics_new();
            try
            {
                Status status = function(errors);
                var lines = new List<string>();
                for (IntPtr entry; (entry = Native.wend_diagnostics_get(errors, (UIntPtr)lines.Count)) != IntPtr.Zero;)
                {
                    lines.Add(Marshal.PtrToStringUTF8(Marshal.PtrToStructure<Diagnostic>(entry).Text));
                }
                if (status == Status.Ok) return lines;
                lines.Insert(0, Marshal.PtrToStringUTF8(Native.wend_status_text(status)));
                throw new WendException(string.Join("\n", lines));
            }
            finally
            {
                Native.wend_diagnostics_free(errors);
            }
        }
    }

    static class Strings
    {
        /// <summary>The text in a struct that stands for an array of chars.</summary>
        public static string Of(object bytes)
        {
            GCHandle pinned = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            string text = Marshal.PtrToStringUTF8(pinned.AddrOfPinnedObject());
            pinned.Free();
            return text;
        }
    }
}
