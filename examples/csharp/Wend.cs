// Wend from C#, by P/Invoke. It uses nothing of Unity or Godot, and needs no `unsafe`.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Wend
{
    /// <summary>A song, font or command was refused. The message says where and why.</summary>
    public sealed class WendException : Exception
    {
        public WendException(string message) : base(message) { }
    }

    /// <summary>Performs a song on the built-in synth. Render() belongs to the audio thread and
    /// Poll() to one other; the rest may be called from any but the audio thread.</summary>
    public sealed class Engine : IDisposable
    {
        readonly EngineHandle engine;

        /// <param name="song">The text of a song file.</param>
        /// <param name="name">Its path: errors name it, and its files are found beside it.</param>
        /// <param name="soundFont">The bytes of an SF2 or SF3 file; null is the built-in one.</param>
        public Engine(string song, string name, int sampleRate, byte[] soundFont = null)
        {
            IntPtr loaded = IntPtr.Zero, font = IntPtr.Zero;
            EngineHandle made = null;
            byte[] text = Encoding.UTF8.GetBytes(song);
            try
            {
                Call(errors => Native.wend_song_load_text(
                    text, (UIntPtr)text.Length, name, IntPtr.Zero, out loaded, errors));
                Call(errors => soundFont == null
                    ? Native.wend_font_load_file("builtin", out font, errors)
                    : Native.wend_font_load_memory(
                        soundFont, (UIntPtr)soundFont.Length, out font, errors));
                Call(errors => Native.wend_engine_new(loaded, IntPtr.Zero, out made, errors));
                Call(errors => Native.wend_engine_use_synth(made, font, (uint)sampleRate, errors));
                engine = made;
            }
            finally
            {
                if (engine == null) made?.Dispose();
                Native.wend_font_release(font); // the engine has a hold of its own on each
                Native.wend_song_release(loaded);
            }
        }

        /// <summary>Sends commands, one a line. For a tap, give the time of the key press, on the
        /// clock of Render()'s heardAt.</summary>
        public void Send(string commands, double happenedAt = 0) =>
            Call(errors => Native.wend_engine_send_stamped(engine, commands, happenedAt, errors));

        /// <summary>Fills the array with interleaved stereo; after Dispose(), silence.</summary>
        public void Render(float[] samples, double heardAt = 0)
        {
            try
            {
                Native.wend_engine_render(engine, samples, (uint)samples.Length / 2, heardAt);
            }
            catch (ObjectDisposedException)
            {
                Array.Clear(samples, 0, samples.Length);
            }
        }

        /// <summary>Takes the next event, if there is one.</summary>
        public bool Poll(out Event next)
        {
            IntPtr pointer = Native.wend_engine_poll(engine);
            next = pointer == IntPtr.Zero
                ? default(Event)
                : new Event(Marshal.PtrToStructure<NativeEvent>(pointer));
            return pointer != IntPtr.Zero;
        }

        public Position Position
        {
            get
            {
                var position = new Position { size = (UIntPtr)Marshal.SizeOf<Position>() };
                Native.wend_engine_position(engine, ref position);
                return position;
            }
        }

        /// <summary>Safe while the audio thread renders: the handle outlives that call.</summary>
        public void Dispose() => engine.Dispose();

        static void Call(Func<IntPtr, int> function)
        {
            IntPtr errors = Native.wend_diagnostics_new();
            try
            {
                int status = function(errors);
                if (status != 0) throw new WendException(Describe(status, errors));
            }
            finally
            {
                Native.wend_diagnostics_free(errors);
            }
        }

        static string Describe(int status, IntPtr errors)
        {
            var text = new StringBuilder(Marshal.PtrToStringUTF8(Native.wend_status_text(status)));
            for (uint i = 0; ; i++)
            {
                IntPtr entry = Native.wend_diagnostics_get(errors, (UIntPtr)i);
                if (entry == IntPtr.Zero) return text.ToString();
                IntPtr line = Marshal.PtrToStructure<Diagnostic>(entry).Text;
                text.Append('\n').Append(Marshal.PtrToStringUTF8(line));
            }
        }
    }

    sealed class EngineHandle : SafeHandle
    {
        public EngineHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.wend_engine_free(handle);
            return true;
        }
    }

    // Strings come back as IntPtr: the runtime would free a `string`, which is the library's.
    static class Native
    {
        const string Library = "wend"; // "__Internal" where it is linked statically
        const CallingConvention C = CallingConvention.Cdecl;
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr wend_status_text(int status);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr wend_diagnostics_new();

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr wend_diagnostics_get(IntPtr errors, UIntPtr index);

        [DllImport(Library, CallingConvention = C)]
        public static extern void wend_diagnostics_free(IntPtr errors);

        [DllImport(Library, CallingConvention = C)]
        public static extern int wend_song_load_text(byte[] text, UIntPtr length,
            [MarshalAs(Utf8)] string name, IntPtr options, out IntPtr song, IntPtr errors);

        [DllImport(Library, CallingConvention = C)]
        public static extern void wend_song_release(IntPtr song);

        [DllImport(Library, CallingConvention = C)]
        public static extern int wend_font_load_file(
            [MarshalAs(Utf8)] string path, out IntPtr font, IntPtr errors);

        [DllImport(Library, CallingConvention = C)]
        public static extern int wend_font_load_memory(
            byte[] bytes, UIntPtr length, out IntPtr font, IntPtr errors);

        [DllImport(Library, CallingConvention = C)]
        public static extern void wend_font_release(IntPtr font);

        [DllImport(Library, CallingConvention = C)]
        public static extern int wend_engine_new(
            IntPtr song, IntPtr options, out EngineHandle engine, IntPtr errors);

        [DllImport(Library, CallingConvention = C)]
        public static extern void wend_engine_free(IntPtr engine);

        [DllImport(Library, CallingConvention = C)]
        public static extern int wend_engine_use_synth(
            EngineHandle engine, IntPtr font, uint sampleRate, IntPtr errors);

        [DllImport(Library, CallingConvention = C)]
        public static extern int wend_engine_send_stamped(EngineHandle engine,
            [MarshalAs(Utf8)] string commands, double happenedAt, IntPtr errors);

        [DllImport(Library, CallingConvention = C)]
        public static extern void wend_engine_render(
            EngineHandle engine, [Out] float[] samples, uint frames, double heardAt);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr wend_engine_poll(EngineHandle engine);

        [DllImport(Library, CallingConvention = C)]
        public static extern void wend_engine_position(EngineHandle engine, ref Position position);
    }
}
