// The structs of <wend/event.h> and <wend/engine.h> that most games read. A struct may be cut short
// after the last field that you need. C's bool is one byte, where C# would marshal four.
using System;
using System.Runtime.InteropServices;

#pragma warning disable 649 // it is the library that assigns the fields

namespace Wend
{
    public enum EventType
    {
        Note = 1, NoteOff, Bar, Beat, Arrive, Judge, Layer, Gain, Tempo, Meter, Scale, Command,
        Warning, End, Clip, Chart, Move, Section, Cue, Mix, Upcoming, Control, Audio, AudioOff,
        Param, Transport, Load, Clock,
    }

    public enum Grade { Perfect, Good, Ok, Miss, Idle }

    public struct Note
    {
        public readonly uint Id;
        public readonly int Key, Velocity, Channel, Step;
        readonly byte hasStep;
        public readonly double Hz, Beats;

        public bool HasStep => hasStep != 0;
    }

    public struct Metronome
    {
        public readonly long Bar;
        public readonly int Beat;
    }

    public struct Judgement
    {
        public readonly Grade Grade;
        public readonly int Streak, Level;
        public readonly long Score;
        public readonly double ErrorMs;
    }

    public struct ChartNote
    {
        public readonly uint Id;
        public readonly int Lane;
        public readonly double Due, Beats;
    }

    /// <summary>Only the member that the event's type names has a meaning.</summary>
    [StructLayout(LayoutKind.Explicit)]
    public struct Details
    {
        [FieldOffset(0)] public readonly Note Note;
        [FieldOffset(0)] public readonly Metronome Metronome;
        [FieldOffset(0)] public readonly Judgement Judge;
        [FieldOffset(0)] public readonly ChartNote Chart;
    }

    /// <summary>A copy, with strings of its own, which may be kept.</summary>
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

    public struct Position
    {
        internal UIntPtr size;
        public readonly double Beat, Seconds, HeardAt, Tempo, SongBeat;
        public readonly long Bar;
        public readonly ulong DroppedEvents;
        readonly byte paused, finished, autoTaps;
        public readonly int Streak;
        public readonly long Score;
        public readonly int Level;

        public bool Paused => paused != 0;
        public bool Finished => finished != 0;
        public bool AutoTaps => autoTaps != 0;
    }

    struct NativeEvent
    {
        public uint Size;
        public EventType Type;
        public long Tick;
        public double Beat, Seconds;
        public IntPtr Song;
        public uint Deck;
        public int Track;
        public IntPtr TrackName, Text;
        public Details Details;
    }

    struct Diagnostic
    {
        public int Status;
        public uint Line, Column;
        public IntPtr File, Message, Text;
    }
}
