// Stands in for the little of GLib that FluidSynth 2.4 uses, so that a bundle need not carry GLib.
// It poses as 2.30, whose threads and mutexes correspond one for one to POSIX's.
#ifndef WEND_GLIB_STAND_IN_H
#define WEND_GLIB_STAND_IN_H

#include <assert.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define GLIB_MAJOR_VERSION 2
#define GLIB_MINOR_VERSION 30
#define GLIB_MICRO_VERSION 0
#define GLIB_CHECK_VERSION(major, minor, micro) ((minor) <= GLIB_MINOR_VERSION)

#define TRUE 1
#define FALSE 0

typedef void *gpointer;
typedef struct GError {
    const char *message;
} GError;

#define G_BYTE_ORDER __BYTE_ORDER__
#define G_BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define GINT16_FROM_LE(x) ((int16_t)(G_BYTE_ORDER == G_BIG_ENDIAN ? __builtin_bswap16(x) : (x)))
#define GINT32_FROM_LE(x) ((int32_t)(G_BYTE_ORDER == G_BIG_ENDIAN ? __builtin_bswap32(x) : (x)))

#define G_LIKELY(x) __builtin_expect(!!(x), 1)
#define G_UNLIKELY(x) __builtin_expect(!!(x), 0)
#define g_assert assert
#define g_clear_error(error) ((void)(error))
#define g_newa(type, count) ((type *)__builtin_alloca(sizeof(type) * (count)))
#define g_snprintf snprintf
#define g_vsnprintf vsnprintf
#define g_return_val_if_fail(condition, value) \
    if (!(condition))                          \
    return (value)

// Only FluidSynth's command shell splits lines, and Wend does not use that.
#define g_shell_parse_argv(line, count, words, error) FALSE
#define g_strfreev(words) ((void)(words))

#define g_atomic_int_get(at) __atomic_load_n(at, __ATOMIC_SEQ_CST)
#define g_atomic_int_set(at, value) __atomic_store_n(at, value, __ATOMIC_SEQ_CST)
#define g_atomic_int_add(at, value) __atomic_fetch_add(at, value, __ATOMIC_SEQ_CST)
#define g_atomic_int_inc(at) ((void)g_atomic_int_add(at, 1))
#define g_atomic_int_dec_and_test(at) (g_atomic_int_add(at, -1) == 1)
#define g_atomic_int_compare_and_exchange __sync_bool_compare_and_swap
#define g_atomic_pointer_get g_atomic_int_get
#define g_atomic_pointer_set g_atomic_int_set
#define g_atomic_pointer_compare_and_exchange __sync_bool_compare_and_swap

typedef struct stat GStatBuf;
#define g_stat stat

enum {
    G_FILE_TEST_EXISTS,
    G_FILE_TEST_IS_REGULAR,
};

static inline int g_file_test(const char *path, int test)
{
    struct stat info;
    return stat(path, &info) == 0 && (test == G_FILE_TEST_EXISTS || S_ISREG(info.st_mode));
}

static inline int64_t g_get_monotonic_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline void g_usleep(unsigned long microseconds)
{
    const struct timespec span = {(time_t)(microseconds / 1000000),
                                  (long)(microseconds % 1000000 * 1000)};
    nanosleep(&span, NULL);
}

typedef pthread_mutex_t GMutex, GStaticMutex, GStaticRecMutex;
#define G_STATIC_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define g_static_mutex_init(mutex) pthread_mutex_init(mutex, NULL)
#define g_static_mutex_free pthread_mutex_destroy
#define g_static_mutex_lock pthread_mutex_lock
#define g_static_mutex_unlock pthread_mutex_unlock
#define g_static_rec_mutex_free pthread_mutex_destroy
#define g_static_rec_mutex_lock pthread_mutex_lock
#define g_static_rec_mutex_unlock pthread_mutex_unlock
#define g_mutex_lock pthread_mutex_lock
#define g_mutex_unlock pthread_mutex_unlock
#define g_mutex_free(mutex) (pthread_mutex_destroy(mutex), free(mutex))

static inline void g_static_rec_mutex_init(GStaticRecMutex *mutex)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

static inline GMutex *g_mutex_new(void)
{
    GMutex *mutex = (GMutex *)malloc(sizeof *mutex);
    if (mutex) {
        pthread_mutex_init(mutex, NULL);
    }
    return mutex;
}

typedef pthread_cond_t GCond;
#define g_cond_signal pthread_cond_signal
#define g_cond_broadcast pthread_cond_broadcast
#define g_cond_wait pthread_cond_wait
#define g_cond_free(cond) (pthread_cond_destroy(cond), free(cond))

static inline GCond *g_cond_new(void)
{
    GCond *cond = (GCond *)malloc(sizeof *cond);
    if (cond) {
        pthread_cond_init(cond, NULL);
    }
    return cond;
}

// Not private to a thread: it holds only a synth's place in its list of tunings, which Wend never
// reads, and a POSIX key for each synth would run out.
typedef void *GStaticPrivate;
#define g_static_private_init(slot) (*(slot) = NULL)
#define g_static_private_free(slot) ((void)(slot))
#define g_static_private_get(slot) (*(slot))
#define g_static_private_set(slot, value, notify) (*(slot) = (value))

// A pointer to one is a pthread_t.
typedef struct GThread GThread;
typedef void *(*GThreadFunc)(void *);
#define g_thread_supported() TRUE
#define g_thread_init(functions) ((void)0)
#define g_thread_self() ((GThread *)pthread_self())
#define g_thread_join(thread) pthread_join((pthread_t)(thread), NULL)

static inline GThread *g_thread_create(GThreadFunc run, void *user, int joinable, GError **error)
{
    (void)error;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, user) != 0) {
        return NULL;
    }
    if (!joinable) {
        pthread_detach(thread);
    }
    return (GThread *)thread;
}

#endif
