// The steps of a path that has only a length.
#include "playing.h"

#include "base/macros.h"
#include "compose/path.h"

#include <stdlib.h>

START_TEST(paths_meet_at_their_places)
{
    for (uint32_t seed = 0; seed < 2000; seed++) {
        int32_t in[40];
        int32_t out[8];
        const int32_t length = 2 + (int32_t)seed % 39;
        wend_compose_path(seed, "lane", "gate", "well", length, in);
        wend_compose_path(seed, "stair", "well", "tower", COUNT_OF(out), out);
        EXPECT(in[length - 1] == out[0], seed);
        uint32_t used = 0;
        for (size_t i = 0; i < COUNT_OF(out); i++) {
            used |= 1U << (out[i] + 7);
            EXPECT(i == 0 || (out[i] != out[i - 1] && abs(out[i] - out[i - 1]) <= 5), seed);
        }
        used &= used - 1;
        EXPECT(used & (used - 1), seed); // three steps at least
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("composed paths", paths_meet_at_their_places);
}
