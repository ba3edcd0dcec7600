// All of Wend's C API. generate.py writes this file from the headers, which describe each part.
// The library's own strings are IntPtr, since the runtime would free a `string`. C's bool is one
// byte, where C# would marshal four.
using System;
using System.Runtime.InteropServices;

#pragma warning disable 169, 649 // it is the library that reads and assigns the fields

namespace Wend
{
    public enum StreamMode
    {
        OnThread = 0,
        ByHost = 1,
        InRender = 2,
    }

    public enum Status
    {
        Ok = 0,
        ErrorInput = 1,
        ErrorFile = 2,
        ErrorMemory = 3,
        ErrorArgument = 4,
        ErrorFull = 5,
        ErrorDevice = 6,
        ErrorUnsupported = 7,
        ErrorCancelled = 8,
    }

    public enum Feature
    {
        Audio = 1,
        Devices = 2,
    }

    public enum ArgumentKind
    {
        Param = 0,
        Flag = 1,
        Track = 2,
        Cue = 3,
        Place = 4,
        Path = 5,
        Lane = 6,
        Value = 7,
        Number = 8,
        Switch = 9,
        Direction = 10,
        Time = 11,
        Duration = 12,
        Scale = 13,
        Steps = 14,
        File = 15,
        Chord = 16,
        Command = 17,
        Bus = 18,
    }

    public enum EventType
    {
        Note = 1,
        NoteOff = 2,
        Bar = 3,
        Beat = 4,
        Arrive = 5,
        Judge = 6,
        Layer = 7,
        Gain = 8,
        Tempo = 9,
        Meter = 10,
        Scale = 11,
        Command = 12,
        Warning = 13,
        End = 14,
        Clip = 15,
        Chart = 16,
        Move = 17,
        Section = 18,
        Cue = 19,
        Mix = 20,
        Upcoming = 21,
        Control = 22,
        Audio = 23,
        AudioOff = 24,
        Param = 25,
        Transport = 26,
        Load = 27,
        Clock = 28,
        Chord = 29,
        Recorded = 30,
        Trim = 31,
    }

    public enum Grade
    {
        Perfect = 0,
        Good = 1,
        Ok = 2,
        Miss = 3,
        Idle = 4,
    }

    public enum TrimKind
    {
        All = 0,
        Bus = 1,
        Track = 2,
    }

    public enum ControlKind
    {
        Cc = 0,
        Pressure = 1,
        Bend = 2,
        Nrpn = 3,
    }

    public enum Reason
    {
        Start = 0,
        Condition = 1,
        Fallback = 2,
        Ended = 3,
        Mix = 4,
        Left = 5,
        Command = 6,
        LeadIn = 7,
        Ending = 8,
        Form = 9,
    }

    public enum FileAccess
    {
        Any = 0,
        Beside = 1,
        None = 2,
    }

    public enum ParamKind
    {
        Flag = 0,
        Choice = 1,
        Number = 2,
    }

    public struct AssetFile
    {
        public IntPtr Handle;
        public UIntPtr Length;
        public ulong Version;
    }

    public struct AssetCallbacks
    {
        public UIntPtr Size;
        public IntPtr Open;
        public IntPtr Read;
        public IntPtr Close;
        public IntPtr Release;
        public IntPtr User;
    }

    public struct Diagnostic
    {
        public Status Status;
        public uint Line;
        public uint Column;
        public IntPtr File;
        public IntPtr Message;
        public IntPtr Text;
    }

    public struct EngineOptions
    {
        public UIntPtr Size;
        public uint Bars;
        public uint Repeats;
        public uint FallbackBars;
        public uint EventCapacity;
        byte @clock_events;
        public bool ClockEvents { get => @clock_events != 0; set => @clock_events = (byte)(value ? 1 : 0); }
        public IntPtr Watchdog;
        public IntPtr User;
        public StreamMode Streams;
    }

    public struct Position
    {
        public UIntPtr Size;
        public double Beat;
        public double Seconds;
        public double HeardAt;
        public double Tempo;
        public double SongBeat;
        public long Bar;
        public ulong DroppedEvents;
        byte @paused;
        public bool Paused { get => @paused != 0; set => @paused = (byte)(value ? 1 : 0); }
        byte @finished;
        public bool Finished { get => @finished != 0; set => @finished = (byte)(value ? 1 : 0); }
        byte @auto_taps;
        public bool AutoTaps { get => @auto_taps != 0; set => @auto_taps = (byte)(value ? 1 : 0); }
        public int Streak;
        public long Score;
        public int Level;
        public int Place;
        public int Path;
        public int Offset;
        public uint Deck;
        public int Section;
        public int MixBarsLeft;
        public int Solo;
        public double Volume;
        public Meter Meter;
        [StructLayout(LayoutKind.Sequential, Size = 256)] struct ScaleBytes { byte first; }
        ScaleBytes @scale;
        public string Scale => Strings.Of(@scale);
        public int NextSection;
        public double NextSectionBeat;
        public int GoalPlace;
        public int GoalPath;
        byte @reached_fallback;
        public bool ReachedFallback { get => @reached_fallback != 0; set => @reached_fallback = (byte)(value ? 1 : 0); }
        public Chord Chord;
        public double EndBeat;
    }

    public struct TrackState
    {
        public UIntPtr Size;
        public int Clip;
        byte @muted;
        public bool Muted { get => @muted != 0; set => @muted = (byte)(value ? 1 : 0); }
        public double Volume;
        public int FadingClip;
        byte @drew_silence;
        public bool DrewSilence { get => @drew_silence != 0; set => @drew_silence = (byte)(value ? 1 : 0); }
        byte @volume_commanded;
        public bool VolumeCommanded { get => @volume_commanded != 0; set => @volume_commanded = (byte)(value ? 1 : 0); }
        public IntPtr VolumeParam;
        public double NextStart;
        byte @soloed;
        public bool Soloed { get => @soloed != 0; set => @soloed = (byte)(value ? 1 : 0); }
    }

    public struct ParamState
    {
        public UIntPtr Size;
        public double Value;
        public double ClearsAt;
    }

    public struct TrimState
    {
        public UIntPtr Size;
        public TrimKind Kind;
        public IntPtr Name;
        public double Level;
    }

    public struct Argument
    {
        public ArgumentKind Kind;
        byte @required;
        public bool Required { get => @required != 0; set => @required = (byte)(value ? 1 : 0); }
        byte @repeats;
        public bool Repeats { get => @repeats != 0; set => @repeats = (byte)(value ? 1 : 0); }
        public IntPtr Keyword;
        public IntPtr Word;
    }

    public struct Verb
    {
        public IntPtr Name;
        public IntPtr Usage;
        public IntPtr Help;
        public IntPtr Arguments;
    }

    public struct TextSpan
    {
        public uint Offset;
        public uint Length;
    }

    public struct Note
    {
        public uint Id;
        public int Key;
        public int Velocity;
        public int Channel;
        public int Step;
        byte @has_step;
        public bool HasStep { get => @has_step != 0; set => @has_step = (byte)(value ? 1 : 0); }
        public double Hz;
        public double Beats;
        public double Gain;
        public double MeanGain;
        public IntPtr Clip;
        [StructLayout(LayoutKind.Sequential, Size = 12)] struct NameBytes { byte first; }
        NameBytes @name;
        public string Name => Strings.Of(@name);
        public int Side;
        public TextSpan Written;
        public TextSpan Hit;
    }

    public struct Metronome
    {
        public long Bar;
        public int Beat;
    }

    public struct Judgement
    {
        public Grade Grade;
        public int Streak;
        public int Level;
        public long Score;
        public double ErrorMs;
        byte @has_error;
        public bool HasError { get => @has_error != 0; set => @has_error = (byte)(value ? 1 : 0); }
        public int Lane;
        public uint ChartId;
    }

    public struct ChartNote
    {
        public uint Id;
        public int Lane;
        public double Due;
        public double Beats;
    }

    public struct Move
    {
        public int Path;
        public int Offset;
        public int Place;
        byte @backward;
        public bool Backward { get => @backward != 0; set => @backward = (byte)(value ? 1 : 0); }
    }

    public struct Layer
    {
        byte @playing;
        public bool Playing { get => @playing != 0; set => @playing = (byte)(value ? 1 : 0); }
    }

    public struct Gain
    {
        public double Volume;
        public double Fade;
        public double Over;
        byte @has_volume;
        public bool HasVolume { get => @has_volume != 0; set => @has_volume = (byte)(value ? 1 : 0); }
        public int Side;
        public double Untrimmed;
    }

    public struct Trim
    {
        public TrimKind Kind;
        public double Level;
        public double Over;
    }

    public struct Control
    {
        public ControlKind Kind;
        public int Number;
        public int Value;
        public int Channel;
        byte @is_default;
        public bool IsDefault { get => @is_default != 0; set => @is_default = (byte)(value ? 1 : 0); }
        byte @from_lock;
        public bool FromLock { get => @from_lock != 0; set => @from_lock = (byte)(value ? 1 : 0); }
    }

    public struct Audio
    {
        public uint Id;
        public int Clip;
        public int Side;
        public double Offset;
        public double Beats;
        byte @ring_out;
        public bool RingOut { get => @ring_out != 0; set => @ring_out = (byte)(value ? 1 : 0); }
    }

    public struct Choice
    {
        public Reason Reason;
        public IntPtr When;
        public double Chance;
    }

    public struct Mix
    {
        public int Bars;
    }

    public struct Upcoming
    {
        public double Due;
        public double In;
        byte @called_off;
        public bool CalledOff { get => @called_off != 0; set => @called_off = (byte)(value ? 1 : 0); }
    }

    public struct Param
    {
        public int Index;
        public double Value;
    }

    public struct Transport
    {
        public long SongTick;
        byte @paused;
        public bool Paused { get => @paused != 0; set => @paused = (byte)(value ? 1 : 0); }
        byte @jumped;
        public bool Jumped { get => @jumped != 0; set => @jumped = (byte)(value ? 1 : 0); }
    }

    public struct Tempo
    {
        public double Bpm;
    }

    public struct Meter
    {
        public int Count;
        public int Unit;
    }

    public struct Signature
    {
        public int Sharps;
        byte @minor;
        public bool Minor { get => @minor != 0; set => @minor = (byte)(value ? 1 : 0); }
    }

    public struct Chord
    {
        [StructLayout(LayoutKind.Sequential, Size = 40)] struct NameBytes { byte first; }
        NameBytes @name;
        public string Name => Strings.Of(@name);
        public int ToneCount;
        int tones0, tones1, tones2, tones3, tones4, tones5, tones6;
        public int[] Tones => new[] { tones0, tones1, tones2, tones3, tones4, tones5, tones6 };
        public int Bass;
    }

    public struct Command
    {
        public double Ago;
        public IntPtr Files;
        public IntPtr Param;
        public double Value;
    }

    public struct End
    {
        byte @ring_out;
        public bool RingOut { get => @ring_out != 0; set => @ring_out = (byte)(value ? 1 : 0); }
    }

    [StructLayout(LayoutKind.Explicit)]
    public struct Details
    {
        [FieldOffset(0)] public Note Note;
        [FieldOffset(0)] public Metronome Metronome;
        [FieldOffset(0)] public Judgement Judge;
        [FieldOffset(0)] public Layer Layer;
        [FieldOffset(0)] public Gain Gain;
        [FieldOffset(0)] public Tempo Tempo;
        [FieldOffset(0)] public Meter Meter;
        [FieldOffset(0)] public Signature Scale;
        [FieldOffset(0)] public Command Command;
        [FieldOffset(0)] public End End;
        [FieldOffset(0)] public ChartNote Chart;
        [FieldOffset(0)] public Move Move;
        [FieldOffset(0)] public Choice Choice;
        [FieldOffset(0)] public Mix Mix;
        [FieldOffset(0)] public Upcoming Upcoming;
        [FieldOffset(0)] public Control Control;
        [FieldOffset(0)] public Audio Audio;
        [FieldOffset(0)] public Param Param;
        [FieldOffset(0)] public Transport Transport;
        [FieldOffset(0)] public Chord Chord;
        [FieldOffset(0)] public Trim Trim;
    }

    public struct NativeEvent
    {
        public uint Size;
        public EventType Type;
        public long Tick;
        public double Beat;
        public double Seconds;
        public IntPtr Song;
        public uint Deck;
        public int Track;
        public IntPtr TrackName;
        public IntPtr Text;
        public Details Details;
    }

    public struct ExportOptions
    {
        public UIntPtr Size;
        public IntPtr Font;
        public uint SampleRate;
        public IntPtr Stems;
        public IntPtr Progress;
        public IntPtr User;
        byte @stems_by_bus;
        public bool StemsByBus { get => @stems_by_bus != 0; set => @stems_by_bus = (byte)(value ? 1 : 0); }
        byte @seamless;
        public bool Seamless { get => @seamless != 0; set => @seamless = (byte)(value ? 1 : 0); }
    }

    public struct ImportOptions
    {
        public UIntPtr Size;
        public IntPtr Scale;
        public IntPtr Quantize;
        byte @replace;
        public bool Replace { get => @replace != 0; set => @replace = (byte)(value ? 1 : 0); }
    }

    public struct MidiOutOptions
    {
        public UIntPtr Size;
        public IntPtr Send;
        public IntPtr User;
        public IntPtr Aliases;
        public uint OutputCount;
        byte @clock;
        public bool Clock { get => @clock != 0; set => @clock = (byte)(value ? 1 : 0); }
    }

    public struct PlayerOptions
    {
        public UIntPtr Size;
        public IntPtr Outputs;
        public IntPtr Inputs;
        public uint OutputCount;
        public uint InputCount;
        public IntPtr VirtualPort;
        public IntPtr ClockIn;
        byte @clock_out;
        public bool ClockOut { get => @clock_out != 0; set => @clock_out = (byte)(value ? 1 : 0); }
        byte @no_synth;
        public bool NoSynth { get => @no_synth != 0; set => @no_synth = (byte)(value ? 1 : 0); }
        public uint SampleRate;
        public IntPtr Font;
        public IntPtr Soundfont;
        public IntPtr ClockOutTo;
        byte @clock_join;
        public bool ClockJoin { get => @clock_join != 0; set => @clock_join = (byte)(value ? 1 : 0); }
    }

    public struct SongOptions
    {
        public UIntPtr Size;
        public IntPtr Scale;
        public IntPtr Tempo;
        public IntPtr Seed;
        public IntPtr Octave;
        public IntPtr Direction;
        public IntPtr Rate;
        public IntPtr Instrument;
        public IntPtr Channel;
        public FileAccess Files;
        public IntPtr Gate;
        public IntPtr Swing;
        public IntPtr Theme;
        public IntPtr Leap;
        public IntPtr Assets;
    }

    public struct ClipInfo
    {
        public IntPtr Name;
        public IntPtr When;
        public double Weight;
        public IntPtr Audio;
    }

    public struct Echo
    {
        public double Beats;
        public double Seconds;
        public double Feedback;
        public double Level;
    }

    public struct TrackInfo
    {
        public IntPtr Name;
        public IntPtr When;
        public IntPtr Clips;
        public uint ClipCount;
        byte @cue;
        public bool Cue { get => @cue != 0; set => @cue = (byte)(value ? 1 : 0); }
        byte @drums;
        public bool Drums { get => @drums != 0; set => @drums = (byte)(value ? 1 : 0); }
        byte @walks;
        public bool Walks { get => @walks != 0; set => @walks = (byte)(value ? 1 : 0); }
        byte @chart;
        public bool Chart { get => @chart != 0; set => @chart = (byte)(value ? 1 : 0); }
        byte @has_notes;
        public bool HasNotes { get => @has_notes != 0; set => @has_notes = (byte)(value ? 1 : 0); }
        byte @has_audio;
        public bool HasAudio { get => @has_audio != 0; set => @has_audio = (byte)(value ? 1 : 0); }
        byte @crossfades;
        public bool Crossfades { get => @crossfades != 0; set => @crossfades = (byte)(value ? 1 : 0); }
        byte @has_pan;
        public bool HasPan { get => @has_pan != 0; set => @has_pan = (byte)(value ? 1 : 0); }
        public double Pan;
        public int Instrument;
        public int Bank;
        public int Octave;
        public int Channel;
        byte @mpe;
        public bool Mpe { get => @mpe != 0; set => @mpe = (byte)(value ? 1 : 0); }
        public IntPtr Port;
        public double Latency;
        public IntPtr Bus;
        byte @plays_in_pause;
        public bool PlaysInPause { get => @plays_in_pause != 0; set => @plays_in_pause = (byte)(value ? 1 : 0); }
        byte @has_reverb;
        public bool HasReverb { get => @has_reverb != 0; set => @has_reverb = (byte)(value ? 1 : 0); }
        public double Reverb;
        public Echo Echo;
        public int BendRange;
    }

    public struct ParamInfo
    {
        public IntPtr Name;
        public ParamKind Kind;
        byte @has_range;
        public bool HasRange { get => @has_range != 0; set => @has_range = (byte)(value ? 1 : 0); }
        byte @has_hold;
        public bool HasHold { get => @has_hold != 0; set => @has_hold = (byte)(value ? 1 : 0); }
        public double Start;
        public double Low;
        public double High;
        public int CcIn;
        public uint ChoiceCount;
        public IntPtr Choices;
    }

    public struct SectionInfo
    {
        public IntPtr Name;
        public IntPtr When;
        public int Bars;
    }

    public struct PathInfo
    {
        public IntPtr Name;
        public int From;
        public int To;
        public int Slots;
    }

    public struct SongInfo
    {
        public IntPtr Title;
        public IntPtr File;
        public IntPtr Soundfont;
        public IntPtr Scale;
        public double Tempo;
        public int MeterCount;
        public int MeterUnit;
        public ulong Seed;
        byte @seed_was_drawn;
        public bool SeedWasDrawn { get => @seed_was_drawn != 0; set => @seed_was_drawn = (byte)(value ? 1 : 0); }
        public IntPtr Tracks;
        public IntPtr Params;
        public IntPtr Sections;
        public IntPtr Paths;
        public IntPtr Places;
        public uint TrackCount;
        public uint ParamCount;
        public uint SectionCount;
        public uint PathCount;
        public uint PlaceCount;
        public int StartPlace;
        byte @moves_on_tap;
        public bool MovesOnTap { get => @moves_on_tap != 0; set => @moves_on_tap = (byte)(value ? 1 : 0); }
        public uint LaneCount;
        public double Preview;
        public double Grid;
        public IntPtr Assets;
        public IntPtr Tunings;
    }

    public struct Phrase
    {
        public IntPtr Track;
        public IntPtr Clip;
        public double Beat;
        public IntPtr Rate;
        public IntPtr Steps;
    }

    public struct NameInfo
    {
        public IntPtr Name;
        public IntPtr Aliases;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    [return: MarshalAs(UnmanagedType.U1)]
    public delegate bool ProgressFunc(IntPtr @user, double @seconds, double @share);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    [return: MarshalAs(UnmanagedType.U1)]
    public delegate bool WatchdogFunc(IntPtr @user);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    [return: MarshalAs(UnmanagedType.U1)]
    public delegate bool EventFunc(IntPtr @user, IntPtr @event);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void MidiFunc(IntPtr @user, uint @output, double @seconds, IntPtr @bytes, UIntPtr @length);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void PortFunc(IntPtr @user, IntPtr @name);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    [return: MarshalAs(UnmanagedType.U1)]
    public delegate bool PhraseFunc(IntPtr @user, IntPtr @phrase);

    public static class Native
    {
        const string Library = "wend"; // "__Internal" where it is linked statically
        public const int TicksPerBeat = 20160;
        public const int MaxBars = 1000000;
        public const int MaxRepeats = 10000000;
        public const int MinSampleRate = 8000;
        public const int MaxSampleRate = 192000;
        public const int MaxBuses = 32;
        public const int ScaleNameSize = 256;
        public const int MaxPasses = 8;
        public const int ChordNameSize = 40;
        public const int MaxChordTones = 7;
        public const int ExportFallbackBars = 16;
        public const int MaxTracks = 128;
        public const int MaxLanes = 20;
        public const int NoteNameSize = 12;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_assets_new(ref AssetCallbacks @callbacks, out IntPtr @assets, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_assets_release(IntPtr @assets);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_version();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern uint wend_features();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_status_text(Status @status);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_free(IntPtr @bytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_style_name(UIntPtr @index);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_style_summary(UIntPtr @index);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_load_tune([MarshalAs(UnmanagedType.LPUTF8Str)] string @style, ref
            SongOptions @options, out IntPtr @song, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_compose([MarshalAs(UnmanagedType.LPUTF8Str)] string @style, ref SongOptions
            @options, [MarshalAs(UnmanagedType.LPUTF8Str)] string @song_path, [MarshalAs(UnmanagedType.U1)] bool
            @replace, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_compose_memory([MarshalAs(UnmanagedType.LPUTF8Str)] string @style, ref
            SongOptions @options, out IntPtr @song, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_diagnostics_new();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_diagnostics_free(IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_diagnostics_clear(IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_diagnostics_get(IntPtr @diagnostics, UIntPtr @index);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_diagnostics_append(IntPtr @diagnostics, Status @status,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @message);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_suggest_name([MarshalAs(UnmanagedType.LPUTF8Str)] string @typed, IntPtr[]
            @names, UIntPtr @count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_verb(UIntPtr @index);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_new(IntPtr @song, ref EngineOptions @options, out EngineHandle @engine,
            IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_engine_free(IntPtr @engine);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_use_synth(EngineHandle @engine, IntPtr @font, uint @sample_rate, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_add_bus(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)]
            string @name, [MarshalAs(UnmanagedType.U1)] bool @dry, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_set_sample_rate(EngineHandle @engine, uint @sample_rate);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_send(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)] string
            @commands, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_send_stamped(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)]
            string @commands, double @happened_at, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_schedule(EngineHandle @engine, byte[] @script, UIntPtr @length,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @name, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_schedule_file(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)]
            string @path, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_decode(IntPtr @song, uint @sample_rate, ProgressFunc @progress, IntPtr
            @user, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_load(EngineHandle @engine, IntPtr @song,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @when, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_engine_fill_streams(EngineHandle @engine);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_engine_collect(EngineHandle @engine);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_engine_song(EngineHandle @engine);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_get(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)] string
            @name, out double @value, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_test(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)] string
            @condition, [MarshalAs(UnmanagedType.U1)] out bool @holds, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_track(EngineHandle @engine, int @track, ref TrackState @state);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_param(EngineHandle @engine, int @param, ref ParamState @state);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_trim(EngineHandle @engine, int @trim, ref TrimState @state);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_save(EngineHandle @engine, out IntPtr @save, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_restore(EngineHandle @engine, byte[] @save, UIntPtr @length, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_restore_adapted(EngineHandle @engine, byte[] @save, UIntPtr @length,
            IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_forecast(EngineHandle @engine, double @seconds, EventFunc @each, IntPtr
            @user, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_engine_render(EngineHandle @engine, [Out] float[] @samples, uint @frames, double
            @heard_at);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_engine_render_buses(EngineHandle @engine, [Out] float[] @samples, IntPtr[]
            @buses, uint @frames, double @heard_at);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_engine_set_param(EngineHandle @engine, int @param, double @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_engine_advance(EngineHandle @engine, double @seconds, double @heard_at);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_engine_poll(EngineHandle @engine);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_engine_poll_heard(EngineHandle @engine, double @now);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_engine_preview(EngineHandle @engine);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_engine_position(EngineHandle @engine, ref Position @position);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_grade_text(Grade @grade);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool wend_event_is_listed(IntPtr @event);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr wend_event_to_json(IntPtr @event, [Out] byte[] @buffer, UIntPtr @size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr wend_event_explain(IntPtr @event, [Out] byte[] @buffer, UIntPtr @size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr wend_event_to_script(IntPtr @event, [Out] byte[] @buffer, UIntPtr @size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern UIntPtr wend_song_to_script(IntPtr @song, [Out] byte[] @buffer, UIntPtr @size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_export(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)] string @path,
            ref ExportOptions @options, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_export_memory(EngineHandle @engine, [MarshalAs(UnmanagedType.LPUTF8Str)] string
            @format, ref ExportOptions @options, out IntPtr @bytes, out UIntPtr @length, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool wend_export_is_audio([MarshalAs(UnmanagedType.LPUTF8Str)] string @path);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_font_load_file([MarshalAs(UnmanagedType.LPUTF8Str)] string @path, out IntPtr
            @font, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_font_load_asset(IntPtr @assets, [MarshalAs(UnmanagedType.LPUTF8Str)] string
            @path, out IntPtr @font, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_font_load_memory(byte[] @bytes, UIntPtr @length, out IntPtr @font, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_font_name(IntPtr @font);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_font_release(IntPtr @font);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_silence_fluidsynth();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_import([MarshalAs(UnmanagedType.LPUTF8Str)] string @midi_path,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @song_path, ref ImportOptions @options, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_import_memory(byte[] @bytes, UIntPtr @length,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @name, ref ImportOptions @options, out IntPtr @song, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_midi_out_new(EngineHandle @engine, ref MidiOutOptions @options, out IntPtr
            @out, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern double wend_midi_out_update(IntPtr @out);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_midi_out_free(IntPtr @out);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_observer_new(EngineHandle @engine, out IntPtr @observer, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_observer_free(IntPtr @observer);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_observer_poll(IntPtr @observer);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern ulong wend_observer_dropped_events(IntPtr @observer);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_observer_song(IntPtr @observer);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_observer_track(IntPtr @observer, int @track, ref TrackState @state);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_observer_param(IntPtr @observer, int @param, ref ParamState @state);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_observer_send(IntPtr @observer, [MarshalAs(UnmanagedType.LPUTF8Str)] string
            @commands, double @happened_at, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_observer_schedule(IntPtr @observer, [MarshalAs(UnmanagedType.LPUTF8Str)] string
            @script, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_ports_list_outputs(PortFunc @each, IntPtr @user, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_ports_list_inputs(PortFunc @each, IntPtr @user, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_ports_panic(IntPtr[] @ports, uint @count, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern double wend_now();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_player_new(EngineHandle @engine, ref PlayerOptions @options, out IntPtr
            @player, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_player_output(IntPtr @player);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool wend_player_finished(IntPtr @player);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_player_update(IntPtr @player, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_player_free(IntPtr @player);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_load_file([MarshalAs(UnmanagedType.LPUTF8Str)] string @path, ref
            SongOptions @options, out IntPtr @song, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_load_text(byte[] @text, UIntPtr @length,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @name, ref SongOptions @options, out IntPtr @song, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_load_recorded([MarshalAs(UnmanagedType.LPUTF8Str)] string @path,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @script_path, ref SongOptions @options, out IntPtr @song, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_load_steps([MarshalAs(UnmanagedType.LPUTF8Str)] string @steps, ref
            SongOptions @options, out IntPtr @song, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_load_choose([MarshalAs(UnmanagedType.LPUTF8Str)] string @steps, ref
            SongOptions @options, out IntPtr @song, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_load_like([MarshalAs(UnmanagedType.LPUTF8Str)] string @steps, ref
            SongOptions @options, out IntPtr @song, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_song_release(IntPtr @song);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_song_info(IntPtr @song);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_check(IntPtr @song, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_song_phrases(IntPtr @song, uint @bars, PhraseFunc @each, IntPtr @user, IntPtr
            @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_scale_name(UIntPtr @index);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_instrument_name(int @instrument);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_drum_name(int @key);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_scale_new([MarshalAs(UnmanagedType.LPUTF8Str)] string @text, out IntPtr @scale,
            IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_scale_free(IntPtr @scale);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int wend_scale_length(IntPtr @scale);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int wend_scale_key(IntPtr @scale, int @step, int @octave, [Out] byte[] @name);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern double wend_scale_hz(IntPtr @scale, int @step, int @octave);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status wend_watch_new(EngineHandle @engine, out IntPtr @watch, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool wend_watch_update(IntPtr @watch, IntPtr @status, IntPtr @diagnostics);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr wend_watch_file(IntPtr @watch);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void wend_watch_free(IntPtr @watch);
    }
}
