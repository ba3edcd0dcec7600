// A private JACK server with the dummy driver and no ports of its own.
#ifndef TESTS_PLAYER_SERVER_H
#define TESTS_PLAYER_SERVER_H

#define SERVER_RATE 44100

// Points this process and its children at the server, whether or not it runs.
void server_select(void);

// For tcase_add_unchecked_fixture(). That runs outside the tests' own processes, so the server is
// stopped gently even when one of them fails or crashes.
void server_start(void);
void server_stop(void);

// For a test, as the only one of its case.
void server_end_with(int signal_number);

#endif
