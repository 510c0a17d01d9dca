#include "map/load/reader.h"

#include <algorithm>
#include <tuple>

#include "discover/discovered.h"
#include "map/limits.h"
#include "map/selector.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::vector<std::string> as_strings(Reader::Words words) { return {words.begin(), words.end()}; }

std::string subject_of(const Value& value) { return value.key.empty() ? "this" : in_quotes(value.key); }

bool is_among(const std::vector<Problem>& problems, Place place, std::string_view message) {
  return std::ranges::any_of(problems, [&](const Problem& known) {
    return known.place.line == place.line && known.place.column == place.column && known.message == message;
  });
}

}  // namespace

void Reader::warn(Place place, std::string message, std::string hint) {
  if (warnings_.size() < limits::problems && !is_among(warnings_, place, message))
    warnings_.push_back(problem_at(file_, place, std::move(message), std::move(hint)));
}

void Reader::report(Place place, std::string message, std::string hint) {
  if (is_among(problems_, place, message)) return;
  problems_.push_back(problem_at(file_, place, std::move(message), std::move(hint)));
  if (problems_.size() < limits::problems) return;
  problems_.push_back({concat("stopped after ", problems_.size(), " mistakes")});
  stop_if_any();
}

void Reader::report_unknown(Place place, std::string_view what, std::string_view name,
                            const std::vector<std::string>& known) {
  report(place, concat("unknown ", what, ' ', in_quotes(name)), hint_for_unknown(what, name, known));
}

void Reader::stop_if_any() {
  if (problems_.empty()) return;
  std::ranges::stable_sort(problems_, {}, [](const Problem& problem) {
    return std::tuple(problem.file.empty(), std::string_view(problem.file), problem.place.line, problem.place.column);
  });
  throw Error(Exit::bad_input, problems_);
}

void Reader::stop(Place place, std::string message, std::string hint) {
  problems_.push_back(problem_at(file_, place, std::move(message), std::move(hint)));
  throw Error(Exit::bad_input, problems_);
}

void Reader::report_shape(const Value& value, std::string_view expected) {
  std::string found = value.is_list() ? "a list" : "a mapping";
  if (value.is_null()) found = "empty";
  if (value.is_scalar()) found = in_quotes(value.text);
  std::string hint;
  if (expected == "text" && value.is_null()) hint = "give it a value, or remove it";
  if (expected == "text" && !value.is_null()) hint = "quote text that starts with '{' or '[', or holds ': '";
  if (expected == "a mapping") hint = "write 'key: value' pairs, with a space after each colon";
  report(value.place, concat(subject_of(value), " must be ", expected, ", but is ", found), hint);
}

std::span<const Value> Reader::mapping(const Value& value) {
  if (value.is_mapping() || value.is_null()) return value.items;
  report_shape(value, "a mapping");
  return {};
}

std::span<const Value> Reader::list(const Value& value) {
  if (value.is_list() || value.is_null()) return value.items;
  return {&value, 1};
}

bool Reader::expect_keys(const Value& value, Words keys) {
  for (const Value& item : mapping(value)) {
    if (std::ranges::find(keys, item.key) == keys.end())
      report_unknown(item.key_place, "key", item.key, as_strings(keys));
  }
  return value.is_mapping() || value.is_null();
}

std::optional<std::string> Reader::text(const Value& value) {
  // A block ends in a line feed that nobody means.
  if (value.is_scalar()) return value.text.substr(0, value.text.find_last_not_of('\n') + 1);
  if (is_given(value)) report_shape(value, "text");
  return std::nullopt;
}

std::optional<size_t> Reader::choice(const Value& value, Words words) {
  const std::optional<std::string> word = text(value);
  if (!word) return std::nullopt;
  if (const auto* found = std::ranges::find(words, *word); found != words.end()) return found - words.begin();
  report(value.place, concat(subject_of(value), " cannot be ", in_quotes(*word)), suggest(*word, as_strings(words)));
  return std::nullopt;
}

std::optional<bool> as_flag(const Value& value) {
  const std::string word = lowercase(value.text);
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

bool Reader::flag(const Value& value, bool otherwise) {
  const std::optional<bool> flag = as_flag(value);
  if (!flag) choice(value, {"false", "true"});  // Reports it, if it is given.
  return flag.value_or(otherwise);
}

std::optional<uint32_t> Reader::positive_integer(const Value& value) {
  if (!is_given(value)) return std::nullopt;
  if (is_digits(value.text) && value.text.size() <= 6 && std::stoul(value.text) > 0) return std::stoul(value.text);
  report_shape(value, "a whole number from 1 to 999999");
  return std::nullopt;
}

std::optional<std::string> Reader::path(const Value& value) {
  const std::optional<std::string> written = text(value);
  if (!written) return std::nullopt;
  std::optional<std::string> normal = normalize_path(*written);
  if (written->find('\\') != std::string::npos) {
    report(value.place, concat("the path ", in_quotes(*written), " holds a backslash"),
           "separate directories with '/'");
  } else if (written->find_first_of("*?") != std::string::npos) {
    report(value.place, concat(in_quotes(*written), " must be a literal path, not a glob"),
           "name one path; a package takes globs in 'extra_paths'");
  } else if (written->empty() || !normal) {
    report(value.place, concat(in_quotes(*written), " is not a path inside the repository"),
           "write it from the top of the repository, which is '.'");
  } else {
    return normal;
  }
  return std::nullopt;
}

Fields Reader::fields(const Value& value) {
  const std::span<const Value> items = mapping(value);
  return {items.begin(), items.end()};
}

bool Reader::check_name(std::string_view name, Place place, std::string_view what) {
  const std::string_view forbidden = what == "package" ? ":*?[]{}!, " : ":*?[]{}!, @/";
  const bool has_usable_length = !name.empty() && name.size() <= 255;
  const bool has_usable_characters = name.find_first_of(forbidden) == std::string_view::npos && printable(name) == name;
  if (!has_usable_length || !has_usable_characters) {
    report(place, concat(in_quotes(name), " cannot be the name of a ", what),
           concat("a name has 1 to 255 bytes, no blanks and none of ", replace_all(forbidden, " ", "")));
  } else if (std::ranges::count(discover::reserved_names, name) != 0) {
    report(place, concat(in_quotes(name), " is a reserved word"), concat("give the ", what, " another name"));
  } else {
    return true;
  }
  return false;
}

}  // namespace ciplan
