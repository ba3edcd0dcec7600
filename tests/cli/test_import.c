// wend import, as a user runs it.
#include "wend.h"

#include <stdlib.h>

#define RENDER "wend render '0 _ (1 2 3) 4+6 | 7 4 0 _' --scale 'G major' -o tune.mid && "

START_TEST(the_manual_shows_what_it_writes)
{
    const Outcome *outcome = shell(0, RENDER "wend import tune.mid -o tune.yaml && cat tune.yaml");
    char *manual = file_read(SOURCE_ROOT "/docs/import.md", NULL);
    assert_contains(outcome->out, "steps: ");
    assert_contains(manual, outcome->out);
    ck_assert_str_eq(outcome->err, "");
    free(manual);
    outcome = shell(0, "wend notes tune.yaml --scale 'G minor' --bars 1 --json");
    ck_assert_str_eq(column(outcome->out, "key"), "67 69 70 72 74 77");
}
END_TEST

START_TEST(it_overwrites_only_with_force_and_only_with_a_whole_song)
{
    file_write("old.yaml", "precious");
    assert_contains(shell(1, RENDER "wend import tune.mid -o old.yaml")->err, "--force");
    assert_contains(shell(1, "wend import song.yaml -o old.yaml --force")->err, "not a MIDI file");
    assert_contains(shell(1, "wend import tune.mid -o ./tune.mid --force")->err, "itself");
    assert_contains(shell(1, "wend import none.mid -o new.yaml")->err, "none.mid: No such file");
    assert_contains(shell(2, "wend import tune.mid")->err, "-o");
    ck_assert_str_eq(shell(0, "cat old.yaml")->out, "precious");
    ck_assert(!file_exists("new.yaml"));
    shell(0, "wend import tune.mid -o old.yaml --force && wend check old.yaml");
}
END_TEST

START_TEST(a_full_disk_is_named_and_changes_no_file)
{
    file_write("old.yaml", "precious");
    shell(0, "wend render '0 1 2? (3 4?)' --bars 600 -o long.mid");
    assert_contains(shell(1, "ulimit -f 1; wend import long.mid -o old.yaml --force")->err,
                    "too large");
    ck_assert_str_eq(shell(0, "ls -A; cat old.yaml")->out,
                     "long.mid\nold.yaml\nsong.yaml\nprecious");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = cli_case("import", &suite);
    tcase_add_test(cases, the_manual_shows_what_it_writes);
    tcase_add_test(cases, it_overwrites_only_with_force_and_only_with_a_whole_song);
    tcase_add_test(cases, a_full_disk_is_named_and_changes_no_file);
    return suite;
}
