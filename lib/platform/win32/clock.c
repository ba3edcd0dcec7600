#include "platform/clock.h"

#include <windows.h>

// Windows counts time in these.
#define UNITS_PER_SECOND 1e7
#define UNITS_FROM_1601_TO_1970 UINT64_C(116444736000000000)

// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack.
#define HIGH_RESOLUTION 2

double wend_now(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

// Sleep() may be 16 ms late, so it is only for when there is no timer.
void wend_sleep_until(double deadline)
{
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    for (double left; (left = deadline - wend_now()) > 0;) {
        const LARGE_INTEGER span = {.QuadPart = -1 - (LONGLONG)(left * UNITS_PER_SECOND)};
        if (timer && SetWaitableTimer(timer, &span, 0, NULL, NULL, FALSE)) {
            WaitForSingleObject(timer, INFINITE);
        } else {
            Sleep(1);
        }
    }
    if (timer) {
        CloseHandle(timer);
    }
}

uint64_t wend_calendar_time(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - UNITS_FROM_1601_TO_1970) *
           100;
}
