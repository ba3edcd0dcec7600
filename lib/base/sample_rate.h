// The sample rates that Wend renders at.
#ifndef WEND_BASE_SAMPLE_RATE_H
#define WEND_BASE_SAMPLE_RATE_H

#include "base/diagnostics.h"

#include <wend/engine.h>

static inline bool wend_sample_rate_is_valid(uint32_t rate)
{
    return rate >= WEND_MIN_SAMPLE_RATE && rate <= WEND_MAX_SAMPLE_RATE;
}

static inline WendStatus wend_report_bad_sample_rate(uint32_t rate, WendDiagnostics *diagnostics)
{
    return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                       "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                       WEND_MAX_SAMPLE_RATE, rate);
}

#endif
