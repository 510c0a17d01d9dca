// Looks at the text of a YAML file where yaml-cpp says nothing, or nothing that a person can act on.
// A `source` is the file's text from some place to its end.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "support/error.h"

namespace ciplan {

// What the library must never be given: it would take too long, or guess another encoding.
std::optional<Problem> check_before_parsing(const SourceFile& file);

enum class QuoteEnd : uint8_t { on_same_line, on_later_line, never };

// `on_same_line` if the source does not start with a quote.
QuoteEnd find_quote_end(std::string_view source);

std::string_view skip_anchor(std::string_view source);
bool is_empty_document(std::string_view source);

// "null", "~" and the like if the source starts with one, or "" for a value that was left out.
std::string_view null_spelling(std::string_view source, bool is_key);

// Curly quotes and no-break spaces, as word processors and web pages leave them.
bool has_typographic_start(std::string_view text);

// A problem if a tab indents the token at this offset.
std::optional<Problem> tab_before(const SourceFile& file, size_t offset, Place place);

Problem too_deep(const SourceFile& file, Place place);
Problem unclosed_quote(const SourceFile& file, Place place);
Problem explain_typography(const SourceFile& file, Place place);
Problem explain_unquoted(const SourceFile& file, Place place);
Problem explain_second_document(const SourceFile& file, Place place);
Problem explain_syntax_error(const SourceFile& file, Place place, std::string_view library_message);

}  // namespace ciplan
