#include "theory/chord_symbol.h"

#include "base/macros.h"
#include "base/name_match.h"
#include "base/ticks.h"

#include <string.h>

enum {
    ROOT = CHORD_TONE(0),
    FLAT_SECOND = CHORD_TONE(1),
    SECOND_TONE = CHORD_TONE(2),
    MINOR_THIRD = CHORD_TONE(3),
    MAJOR_THIRD = CHORD_TONE(4),
    FOURTH = CHORD_TONE(5),
    FLAT_FIFTH = CHORD_TONE(6),
    FIFTH = CHORD_TONE(7),
    SHARP_FIFTH = CHORD_TONE(8),
    SIXTH = CHORD_TONE(9),
    MINOR_SEVENTH = CHORD_TONE(10),
    MAJOR_SEVENTH = CHORD_TONE(11),
    FLAT_NINTH = CHORD_TONE(13),
    NINTH = CHORD_TONE(14),
    SHARP_NINTH = CHORD_TONE(15),
    ELEVENTH = CHORD_TONE(17),
    SHARP_ELEVENTH = CHORD_TONE(18),
    FLAT_THIRTEENTH = CHORD_TONE(20),
    THIRTEENTH = CHORD_TONE(21),
    THIRDS = MINOR_THIRD | MAJOR_THIRD,
    FIFTHS = FLAT_FIFTH | FIFTH | SHARP_FIFTH,
    SEVENTHS = MINOR_SEVENTH | MAJOR_SEVENTH,
};

// Reading. The text has been copied, with plain letters for its signs and without its brackets.

// Words that change a shape. Spaces separate those that mean the same, and longer ones come first.
typedef struct ShapeWord {
    const char *words;
    ChordShape removes;
    ChordShape adds;
} ShapeWord;

static const ShapeWord triads[] = {
    {"minor min mi m -", THIRDS, MINOR_THIRD},
    {"dim o", THIRDS | FIFTHS, MINOR_THIRD | FLAT_FIFTH},
    {"h", THIRDS | FIFTHS, MINOR_THIRD | FLAT_FIFTH | MINOR_SEVENTH},
    {"aug +", FIFTHS, SHARP_FIFTH},
    {"dom", 0, MINOR_SEVENTH},
};

static const ShapeWord sevenths[] = {
    {"7", 0, 0},
    {"9", 0, NINTH},
    {"11", 0, NINTH | ELEVENTH},
    {"13", 0, NINTH | THIRTEENTH},
};

static const ShapeWord other_numbers[] = {
    {"6/9 69", 0, SIXTH | NINTH}, {"6", 0, SIXTH}, {"5", THIRDS, 0},
    {"4", THIRDS, FOURTH},        {"2", 0, NINTH},
};

static const ShapeWord alterations[] = {
    {"sus2", THIRDS, SECOND_TONE},
    {"sus4 sus", THIRDS, FOURTH},
    {"add2", 0, SECOND_TONE},
    {"add4", 0, FOURTH},
    {"add6", 0, SIXTH},
    {"addmaj7", 0, MAJOR_SEVENTH},
    {"add9 9", 0, NINTH},
    {"add11 11", 0, ELEVENTH},
    {"add13 13", 0, THIRTEENTH},
    {"addb9", 0, FLAT_NINTH},
    {"b9 -9", NINTH, FLAT_NINTH},
    {"add#9", 0, SHARP_NINTH},
    {"#9 +9", NINTH, SHARP_NINTH},
    {"add#11", 0, SHARP_ELEVENTH},
    {"#11 +11 #4", ELEVENTH, SHARP_ELEVENTH},
    {"addb13", 0, FLAT_THIRTEENTH},
    {"b13 -13 b6", THIRTEENTH, FLAT_THIRTEENTH},
    {"b5 -5", FIFTH, FLAT_FIFTH},
    {"#5 +5 aug +", FIFTH, SHARP_FIFTH},
    {"alt", FIFTH | NINTH, SHARP_FIFTH | MINOR_SEVENTH | SHARP_NINTH},
    {"no3 omit3", THIRDS, 0},
    {"no5 omit5", FIFTHS, 0},
};

static bool take(const char **text, const char *words)
{
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (strncmp(*text, words, length) == 0) {
            *text += length;
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

static bool take_word(const char **text, const ShapeWord *words, size_t count, ChordShape *shape)
{
    for (size_t i = 0; i < count; i++) {
        if (take(text, words[i].words)) {
            *shape = (*shape & ~words[i].removes) | words[i].adds;
            return true;
        }
    }
    return false;
}

static ChordShape take_shape(const char **text, ChordShape shape)
{
    static const char major_words[] = "major maj Maj MAJ M ^";
    bool major = take(text, major_words) || (strncmp(*text, "madd", 4) != 0 && take(text, "ma"));
    if (!major && strncmp(*text, "omit", 4) != 0) {
        take_word(text, triads, COUNT_OF(triads), &shape);
        major = take(text, major_words) || take(text, "/maj /M");
    }
    if (take_word(text, sevenths, COUNT_OF(sevenths), &shape) || (major && (*text)[-1] == '^')) {
        const bool diminished = (shape & (FLAT_FIFTH | MINOR_SEVENTH)) == FLAT_FIFTH;
        shape |= major ? MAJOR_SEVENTH : diminished ? SIXTH : MINOR_SEVENTH;
    } else {
        take_word(text, other_numbers, COUNT_OF(other_numbers), &shape);
    }
    while (take_word(text, alterations, COUNT_OF(alterations), &shape)) {
    }
    return shape;
}

static int32_t take_accidentals(const char **text)
{
    const int32_t sharps = take(text, "##") ? 2 : take(text, "#");
    return sharps ? sharps : take(text, "bb") ? -2 : -(int32_t)take(text, "b");
}

static bool take_letter(const char **text, Pitch *pitch)
{
    static const char letters[] = "CDEFGAB";
    const char *letter = **text ? strchr(letters, **text) : NULL;
    if (letter) {
        ++*text;
        *pitch = wend_pitch_natural((int32_t)(letter - letters));
        pitch->key += take_accidentals(text);
    }
    return letter != NULL;
}

// Gives the numeral's interval in a major scale, and the triad that its case stands for.
static bool take_numeral(const char **text, ChordSymbol *symbol)
{
    static const char *const numerals[] = {"VII", "III", "VI", "IV", "II", "V", "I",
                                           "vii", "iii", "vi", "iv", "ii", "v", "i"};
    static const int32_t degrees[LETTERS] = {6, 2, 5, 3, 1, 4, 0};
    const int32_t sharps = take_accidentals(text);
    for (size_t i = 0; i < COUNT_OF(numerals); i++) {
        if (take(text, numerals[i])) {
            symbol->notation = sharps ? CHORD_INTERVAL : CHORD_NUMERAL;
            symbol->root = wend_pitch_natural(degrees[i % LETTERS]);
            symbol->root.key += sharps;
            symbol->shape = ROOT | FIFTH | (i < LETTERS ? MAJOR_THIRD : MINOR_THIRD);
            return true;
        }
    }
    return false;
}

// A bass note, or the numeral that another is applied to.
static bool take_after_slash(const char **text, ChordSymbol *symbol)
{
    if (symbol->notation == CHORD_LETTER) {
        Pitch bass = {0};
        const bool taken = take_letter(text, &bass);
        symbol->bass = wend_pitch_interval(symbol->root, bass);
        return taken;
    }
    const ChordSymbol applied = *symbol;
    const bool taken = take_numeral(text, symbol);
    symbol->applied = applied.root;
    symbol->shape = applied.shape;
    return taken;
}

// False if the text is too long for a symbol, or its brackets do not pair.
static bool copy_plainly(const char *text, size_t length, char plain[WEND_CHORD_NAME_SIZE])
{
    static const struct {
        const char *signs;
        char letter;
    } table[] = {{"♯", '#'},     {"♭", 'b'},     {"° º ˚", 'o'},
                 {"ø Ø ∅", 'h'}, {"Δ △ ∆", '^'}, {"− –", '-'}};
    char copy[2 * WEND_CHORD_NAME_SIZE] = {0};
    if (length >= sizeof copy || memchr(text, '\0', length)) {
        return false;
    }
    memcpy(copy, text, length);
    size_t count = 0;
    for (const char *at = copy; *at && count < WEND_CHORD_NAME_SIZE; count++) {
        size_t i = 0;
        while (i < COUNT_OF(table) && !take(&at, table[i].signs)) {
            i++;
        }
        plain[count] = (char)(i < COUNT_OF(table) ? table[i].letter : *at++);
    }
    plain[MIN(count, WEND_CHORD_NAME_SIZE - 1)] = '\0';
    return count < WEND_CHORD_NAME_SIZE;
}

// Brackets and commas only set alterations apart: C7(b9,#11). False if they do not pair.
static bool drop_brackets(char *text)
{
    bool open = false;
    char *end = text;
    for (; *text; text++) {
        if (*text == (open ? ')' : '(')) {
            open = !open;
        } else if (!open || (*text != ',' && *text != ' ')) {
            *end++ = *text;
        }
    }
    *end = '\0';
    return !open;
}

static int32_t count_tones(ChordShape shape)
{
    int32_t count = 0;
    for (; shape; shape &= shape - 1) {
        count++;
    }
    return count;
}

static bool take_root(const char **text, ChordSymbol *symbol)
{
    *symbol = (ChordSymbol){.notation = CHORD_LETTER, .shape = ROOT | MAJOR_THIRD | FIFTH};
    return take_letter(text, &symbol->root) || take_numeral(text, symbol);
}

bool wend_chord_symbol_read(ChordSymbol *symbol, const char *text, size_t length)
{
    char plain[WEND_CHORD_NAME_SIZE];
    const char *at = plain;
    if (!copy_plainly(text, length, plain) || !take_root(&at, symbol) ||
        !drop_brackets(plain + (at - plain))) {
        return false;
    }
    symbol->shape = take_shape(&at, symbol->shape);
    symbol->shape &= ~(symbol->shape << SEMITONES); // no tone twice
    return (!take(&at, "/") || take_after_slash(&at, symbol)) && !*at &&
           count_tones(symbol->shape) <= WEND_MAX_CHORD_TONES;
}

static void append(char name[WEND_CHORD_NAME_SIZE], const char *text)
{
    strncat(name, text, WEND_CHORD_NAME_SIZE - 1 - strlen(name));
}

// Puts a letter in upper case, and reads the German H. A numeral takes the case of its first
// letter.
static void correct_root(char *plain)
{
    char *numeral = plain + strspn(plain, "b#");
    const size_t length = strspn(numeral, "IViv");
    for (size_t i = 1; i < length; i++) {
        numeral[i] = (char)((numeral[i] & ~0x20) | (numeral[0] & 0x20));
    }
    if (length == 0 && *plain && strchr("abcdefghH", *plain)) {
        *plain = (char)((*plain | 0x20) == 'h' ? 'B' : *plain & ~0x20);
    }
}

bool wend_chord_symbol_suggest(const char *text, size_t length, char name[WEND_CHORD_NAME_SIZE])
{
    static const char *const endings[] = {
        "",     "m",    "7",     "m7",   "maj7", "min", "min7",  "maj",   "dim",  "dim7", "aug",
        "sus4", "sus2", "7sus4", "add9", "m7b5", "6",   "m6",    "9",     "m9",   "maj9", "11",
        "13",   "7b9",  "7#9",   "7b5",  "7#5",  "5",   "minor", "major", "mMaj7"};
    char plain[WEND_CHORD_NAME_SIZE];
    ChordSymbol symbol;
    copy_plainly(text, MIN(length, WEND_CHORD_NAME_SIZE), memset(plain, 0, sizeof plain));
    correct_root(plain);
    char *slash = strrchr(plain, '/');
    if (slash) {
        correct_root(slash + 1);
    }
    memcpy(name, plain, sizeof plain);
    const char *ending = plain;
    if (wend_chord_symbol_read(&symbol, name, strlen(name))) {
        return true;
    }
    if (!take_root(&ending, &symbol)) {
        return false;
    }
    Nearest nearest = wend_nearest(ending, strcspn(ending, "/"));
    nearest.distance = MAX(nearest.distance, 3); // one slip, however short the ending is
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        wend_nearest_offer(&nearest, endings[i], strlen(endings[i]));
    }
    name[ending - plain] = '\0';
    append(name, nearest.name ? nearest.name : "");
    const size_t without_bass = strlen(name);
    append(name, slash ? slash : "");
    if (!wend_chord_symbol_read(&symbol, name, strlen(name))) {
        name[without_bass] = '\0';
    }
    return nearest.name != NULL;
}

Pitch wend_chord_shape_interval(ChordShape shape, int32_t semitones)
{
    static const int32_t letters[2 * SEMITONES] = {0, 1, 1, 2, 2, 3,  4,  4,  4,  5,  6,  6,
                                                   7, 8, 8, 8, 9, 10, 10, 11, 12, 12, 13, 13};
    const bool diminished_seventh =
        semitones == 9 && (shape & (THIRDS | FIFTHS | SEVENTHS)) == (MINOR_THIRD | FLAT_FIFTH);
    return (Pitch){letters[semitones] + diminished_seventh, semitones};
}

// Writing. Each part of the name is taken out of the tones that are left to name.

static bool claim(ChordShape *left, ChordShape tones)
{
    const bool has_all = (*left & tones) == tones;
    *left &= has_all ? ~tones : ~(ChordShape)0;
    return has_all;
}

static void write_number(ChordShape *left, bool minor, char *name)
{
    const bool dominant = claim(left, MINOR_SEVENTH);
    if (dominant || claim(left, MAJOR_SEVENTH)) {
        append(name, dominant ? "" : minor ? "Maj" : "maj");
        append(name, claim(left, SECOND_TONE | SIXTH)    ? "13"
                     : claim(left, SECOND_TONE | FOURTH) ? "11"
                     : claim(left, SECOND_TONE)          ? "9"
                                                         : "7");
    } else if (claim(left, SIXTH)) {
        append(name, claim(left, SECOND_TONE) ? "6/9" : "6");
    }
}

// An altered tone stands by itself after a 7, but takes "add" where it would replace another.
static void write_additions(ChordShape left, ChordShape tones, char *name)
{
    static const struct {
        ChordShape tone;
        ChordShape replaces;
        const char *text;
    } table[] = {
        {MAJOR_SEVENTH, ROOT, "maj7"}, {FLAT_SECOND, SECOND_TONE, "b9"},
        {SECOND_TONE, ROOT, "9"},      {MINOR_THIRD, SECOND_TONE, "#9"},
        {FOURTH, ROOT, "11"},          {FLAT_FIFTH, FOURTH, "#11"},
        {SHARP_FIFTH, SIXTH, "b13"},   {SIXTH, ROOT, "13"},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (left & table[i].tone) {
            append(name, tones & SEVENTHS && !(tones & table[i].replaces) ? "" : "add");
            append(name, table[i].text);
        }
    }
}

// `tones` lie within the octave.
static void write_ending(ChordShape tones, char *name)
{
    ChordShape left = tones & ~(ChordShape)ROOT;
    const bool major = claim(&left, MAJOR_THIRD);
    const bool minor = !major && claim(&left, MINOR_THIRD);
    const char *third = major || minor              ? ""
                        : claim(&left, FOURTH)      ? "sus4"
                        : claim(&left, SECOND_TONE) ? "sus2"
                                                    : "no3";
    const char *fifth = claim(&left, FIFTH)         ? ""
                        : claim(&left, FLAT_FIFTH)  ? "b5"
                        : claim(&left, SHARP_FIFTH) ? "#5"
                                                    : "no5";
    const size_t root_length = strlen(name);
    if (tones == (ROOT | FIFTH)) {
        append(name, "5");
        return;
    }
    if (minor && *fifth == 'b' && !(tones & SEVENTHS)) {
        append(name, claim(&left, SIXTH) ? "dim7" : "dim");
    } else if (major && *fifth == '#' && !(tones & (SEVENTHS | SIXTH))) {
        append(name, "aug");
    } else {
        append(name, minor ? "m" : "");
        write_number(&left, minor, name);
        append(name, third);
        const bool touches_root = strlen(name) == root_length && *fifth == 'b'; // Cb5 is on C flat
        append(name, touches_root ? "(b5)" : fifth);
    }
    write_additions(left, tones, name);
}

// A name has at most one accidental, whatever the scale's own spelling is.
static void write_letter(Pitch pitch, char *name)
{
    char letter[WEND_NOTE_NAME_SIZE];
    wend_pitch_class_name(wend_pitch_respell(pitch, 1), letter);
    append(name, letter);
}

void wend_chord_symbol_write(Pitch root, ChordShape shape, Pitch bass,
                             char name[WEND_CHORD_NAME_SIZE])
{
    *name = '\0';
    write_letter(root, name);
    write_ending((shape | shape >> SEMITONES) & (CHORD_TONE(SEMITONES) - 1), name);
    if (wend_floor_mod(bass.key - root.key, SEMITONES) != 0) {
        append(name, "/");
        write_letter(bass, name);
    }
}

// Naming keys.

static ChordShape tones_above(ChordShape classes, int32_t root)
{
    return (classes | classes << SEMITONES) >> root & (CHORD_TONE(SEMITONES) - 1);
}

// How unusual a chord is, from 0 for a major or minor triad.
static int32_t oddness(ChordShape tones)
{
    const bool has_third = tones & THIRDS;
    const ChordShape third = tones & MAJOR_THIRD ? MAJOR_THIRD
                             : has_third         ? MINOR_THIRD
                             : tones & FOURTH    ? FOURTH
                                                 : SECOND_TONE;
    const ChordShape fifth = tones & FIFTH          ? FIFTH
                             : third == MAJOR_THIRD ? SHARP_FIFTH
                                                    : FLAT_FIFTH;
    const ChordShape others = tones & ~(ROOT | third | fifth);
    const ChordShape common = SEVENTHS | SIXTH | SECOND_TONE;
    return (has_third ? 0 : 3) + (tones & FIFTH ? 0 : 2) + (has_third || tones & FIFTH ? 0 : 3) +
           count_tones(others & SEVENTHS) + 2 * count_tones(others & (SIXTH | SECOND_TONE)) +
           5 * count_tones(others & ~common);
}

// The spelling that lies nearest to the signature's own notes on the line of fifths.
static Pitch spell(int32_t pitch_class, int32_t sharps)
{
    const int32_t flattest = CLAMP(sharps - 4, -6, -1);
    const int32_t fifths =
        flattest + (int32_t)wend_floor_mod(7 * pitch_class - flattest, SEMITONES);
    return (Pitch){4 * fifths, 7 * fifths};
}

bool wend_chord_symbol_of_keys(const int32_t *keys, size_t count, int32_t sharps,
                               char name[WEND_CHORD_NAME_SIZE])
{
    bool held[KEY_COUNT] = {false};
    for (size_t i = 0; i < count; i++) {
        held[CLAMP(keys[i], 0, KEY_COUNT - 1)] = true;
    }
    ChordShape classes = 0;
    int32_t bass = 0;
    for (int32_t key = 0; key < KEY_COUNT && count_tones(classes) < WEND_MAX_CHORD_TONES; key++) {
        bass = classes ? bass : key % SEMITONES;
        classes |= held[key] ? CHORD_TONE(key % SEMITONES) : 0;
    }
    int32_t root = bass;
    int32_t least = oddness(tones_above(classes, bass)) - 1; // root position wins a near tie
    for (int32_t other = 0; other < SEMITONES; other++) {
        if (classes & CHORD_TONE(other) && oddness(tones_above(classes, other)) < least) {
            root = other;
            least = oddness(tones_above(classes, other));
        }
    }
    const ChordShape tones = tones_above(classes, root);
    const Pitch spelt = spell(root, sharps);
    const Pitch to_bass = wend_chord_shape_interval(tones, (bass - root + SEMITONES) % SEMITONES);
    wend_chord_symbol_write(spelt, tones, wend_pitch_add(spelt, to_bass), name);
    return count_tones(classes) >= 2;
}
