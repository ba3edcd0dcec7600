// A fixture for tests of wend_export(), which run in a scratch folder.
#ifndef TESTS_EXPORTING_H
#define TESTS_EXPORTING_H

#include <wend/export.h>

// Each test starts with the defaults. The fixture releases the font.
extern WendExportOptions export_options;

void export_setup(void);
void export_teardown(void);

// An engine that plays `bars` of the song in `text`.
WendEngine *engine_for(const char *text, uint32_t bars);

WendStatus export_song(const char *text, uint32_t bars, const char *path);

// The same, as if the disk were full once a file has `bytes`.
WendStatus export_song_within(size_t bytes, const char *text, uint32_t bars, const char *path);

// The text of the last export's diagnostic, of which there must be exactly one.
const char *export_error(void);

// `names` is every entry, hidden or not, in byte order with spaces between.
void assert_folder_holds(const char *folder, const char *names);
void assert_file_holds(const char *path, const char *text);

#endif
