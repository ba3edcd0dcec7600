#include "roff.h"

#include <wend/common.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

void roff_begin(const char *name, int section, const char *summary)
{
    fputs(".\\\" -*- coding: utf-8 -*-\n.TH ", stdout);
    for (const char *at = name; *at; at++) {
        putchar(toupper((unsigned char)*at));
    }
    // No date, so that builds are reproducible. No hyphenation, which would break up names.
    printf(" %d \"\" \"Wend %s\" \"Wend Manual\"\n.nr HY 0\n.nh\n.ad l\n", section, wend_version());
    printf(".SH NAME\n%s \\- %s\n", name, summary);
}

void roff_literal(const char *text, size_t length)
{
    static const char special[] = "\\-'`\"~^";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(dq", "\\(ti", "\\(ha"};
    for (const char *at = text; at < text + length; at++) {
        const char *found = strchr(special, *at);
        if (found) {
            fputs(escapes[found - special], stdout);
        } else {
            putchar(*at);
        }
    }
}

void roff_literal_line(const char *text, size_t length)
{
    fputs("\\&", stdout); // or a full stop at its start would make it a request
    roff_literal(text, length);
    putchar('\n');
}

void roff_prose(const char *text, size_t length)
{
    static bool in_code;
    static bool stressed;
    const char *end = text + length;
    fputs("\\&", stdout);
    for (const char *at = text; at < end; at++) {
        const char *next = at + 1 < end ? at + 1 : "";
        if (*at == '`') {
            in_code = !in_code;
            fputs(in_code || stressed ? "\\fB" : "\\fR", stdout);
        } else if (*at == '\\' && *next == '|') {
            continue; // a bar within a table's cell
        } else if (!in_code && *at == '*' && *next == '*') {
            stressed = !stressed;
            fputs(stressed ? "\\fB" : "\\fR", stdout);
            at++;
        } else if (!in_code && *at == ']' && *next == '(') {
            at += strcspn(at, ")");
        } else if (in_code || *at != '[') {
            roff_literal(at, 1);
        }
    }
    putchar('\n');
}
