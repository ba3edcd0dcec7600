// Wend's synth in an SDL2 game. The window pulses on the beat: tap space on it to walk.
//
//     cc sdl.c $(pkg-config --cflags --libs wend sdl2) -o game
//     ./game walk.yaml "go yard tower hall loop"
//
// A debug build also serves the mixer page, and reloads the song when it is saved. The environment
// variable MIXER_PORT chooses the page's port, and -1 is any.
//
//     cc -DDEBUG sdl.c $(pkg-config --cflags --libs wend-serve sdl2) -o game
#include <wend/wend.h>
#ifdef DEBUG
#include <wend/serve.h>
#endif

#include <SDL.h>
#include <stdio.h>

enum {
    SAMPLE_RATE = 48000,
    BLOCK_FRAMES = 512,
    FRAME_MS = 8,
};

// Any steady clock will do. This is the one that SDL stamps key presses with.
static double now(void)
{
    return SDL_GetTicks() / 1000.0;
}

// On SDL's audio thread. It needs no lock, and is heard once the block before it has played.
static void fill(void *engine, Uint8 *stream, int bytes)
{
    const uint32_t frames = (uint32_t)(bytes / (2 * sizeof(float)));
    wend_engine_render(engine, (float *)stream, frames, now() + (double)frames / SAMPLE_RATE);
}

static WendEngine *open_music(const char *path, const char *commands, WendDiagnostics *errors)
{
    const WendSongOptions options = {.size = sizeof options, .files = WEND_FILES_BESIDE};
    WendSong *song = NULL;
    WendFont *font = NULL;
    WendEngine *engine = NULL;
    if (wend_song_load_file(path, &options, &song, errors) ||
        wend_font_load_file("builtin", &font, errors) ||
        wend_engine_new(song, NULL, &engine, errors) ||
        wend_engine_use_synth(engine, font, SAMPLE_RATE, errors) ||
        wend_engine_send(engine, commands, errors)) {
        wend_engine_free(engine);
        engine = NULL;
    }
    wend_font_release(font); // the engine has a hold of its own on each
    wend_song_release(song);
    return engine;
}

// Returns false when the player quits.
static bool read_input(WendEngine *engine)
{
    for (SDL_Event input; SDL_PollEvent(&input);) {
        const SDL_Keycode key =
            input.type == SDL_KEYDOWN && !input.key.repeat ? input.key.keysym.sym : SDLK_UNKNOWN;
        if (key == SDLK_SPACE) {
            wend_engine_send_stamped(engine, "tap", input.key.timestamp / 1000.0, NULL);
        } else if (key == SDLK_ESCAPE) {
            wend_engine_send(engine, "end", NULL); // at the next bar line, ringing out
        } else if (input.type == SDL_QUIT) {
            return false;
        }
    }
    return true;
}

// Each event comes when it is heard, which is later than it was rendered.
static void follow_music(WendEngine *engine)
{
    for (const WendEvent *event; (event = wend_engine_poll_heard(engine, now()));) {
        if (event->type == WEND_EVENT_JUDGE) {
            printf("%s, streak %d\n", wend_grade_text(event->judge.grade), event->judge.streak);
        } else if (event->type == WEND_EVENT_ARRIVE) {
            printf("reached %s\n", event->text);
        }
    }
}

static void draw(SDL_Renderer *renderer, const WendPosition *position)
{
    // The engine is ahead of the loudspeakers, so go back to the beat that is being heard.
    const double beat = position->beat + (now() - position->heard_at) * position->tempo / 60;
    const Uint8 glow = (Uint8)(120 * (SDL_ceil(beat) - beat));
    SDL_SetRenderDrawColor(renderer, glow, glow / 2, position->level > 0 ? 120 : 30, 255);
    SDL_RenderClear(renderer);
    SDL_RenderPresent(renderer);
}

static bool play(WendEngine *engine)
{
    const SDL_AudioSpec format = {.freq = SAMPLE_RATE,
                                  .format = AUDIO_F32SYS,
                                  .channels = 2,
                                  .samples = BLOCK_FRAMES,
                                  .callback = fill,
                                  .userdata = engine};
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    if (SDL_Init(SDL_INIT_AUDIO | SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(320, 240, 0, &window, &renderer) != 0) {
        return false;
    }
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    if (device) {
        SDL_PauseAudioDevice(device, 0);
        WendPosition position = {.size = sizeof position};
        while (!position.finished && read_input(engine)) {
            wend_engine_position(engine, &position);
            follow_music(engine);
            draw(renderer, &position);
            SDL_Delay(FRAME_MS);
        }
        SDL_CloseAudioDevice(device); // waits for the callback, so that the engine may be freed
    }
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return device != 0;
}

#ifdef DEBUG
// If this fails, the game plays on without it.
static WendService *attach_mixer(WendEngine *engine, WendDiagnostics *errors)
{
    const char *port = SDL_getenv("MIXER_PORT");
    const WendServiceOptions options = {.size = sizeof options,
                                        .http = port ? SDL_atoi(port) : 0,
                                        .osc = WEND_ANY_PORT,
                                        .watch = true};
    WendService *service = NULL;
    if (wend_service_new(engine, &options, &service, errors) == WEND_OK) {
        printf("mixer %s\nOSC %s\n", wend_service_url(service), wend_service_osc_url(service));
        fflush(stdout);
    }
    return service;
}
#endif

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "Usage: %s SONG COMMANDS\n", argv[0]);
        return 2;
    }
    WendDiagnostics *errors = wend_diagnostics_new();
    WendEngine *engine = open_music(argv[1], argv[2], errors);
#ifdef DEBUG
    WendService *service = engine ? attach_mixer(engine, errors) : NULL;
#endif
    for (size_t i = 0; wend_diagnostics_get(errors, i); i++) {
        fprintf(stderr, "%s\n", wend_diagnostics_get(errors, i)->text);
    }
    wend_diagnostics_free(errors);

    const bool played = engine && play(engine);
    if (engine && !played) {
        fprintf(stderr, "SDL: %s\n", SDL_GetError());
    }
    SDL_Quit();
#ifdef DEBUG
    wend_service_free(service);
#endif
    wend_engine_free(engine);
    return !played;
}
