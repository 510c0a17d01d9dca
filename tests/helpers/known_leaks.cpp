// libgit2 1.5 leaks PCRE2's match data whenever a pattern does not match, as when it reads a remote's settings.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): LeakSanitizer looks for these names.
extern "C" const char* __lsan_default_suppressions() { return "leak:libpcre2-8.so\n"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
