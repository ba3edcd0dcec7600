#include "suite.h"

#include <stdlib.h>

int main(void)
{
    // Check's own 4 seconds are too few under sanitizers on a busy machine.
    setenv("CK_DEFAULT_TIMEOUT", "180", 0);

    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    const int run = srunner_ntests_run(runner);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return run > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
