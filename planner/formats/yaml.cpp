// yaml-cpp reports events, and `DocumentBuilder` makes a `Value` of them, with a stack of the lists and mappings that
// are open. An alias is a copy of its anchor's value, so a small file can stand for a huge one. Each value therefore
// has a `Weight`, which is counted against the limits before the copy is made.
#include "formats/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "formats/json.h"
#include "formats/limits.h"
#include "formats/yaml_traps.h"
#include "support/glob.h"
#include "support/text.h"

namespace ciplan {
namespace {

// Not text that YAML can spell, so a quoted "<<" stays an ordinary key.
constexpr std::string_view merge_key{"\0<<", 3};

constexpr std::string_view plain_tag = "?";
constexpr std::string_view quoted_tag = "!";

Place place_of(const YAML::Mark& mark) {
  return {static_cast<uint32_t>(mark.line + 1), static_cast<uint32_t>(std::max(mark.column, 0) + 1)};
}

Value::Kind kind_of_plain(std::string_view text) {
  constexpr std::array<std::string_view, 6> booleans = {"true", "false", "True", "False", "TRUE", "FALSE"};
  if (std::ranges::find(booleans, text) != booleans.end()) return Value::Kind::boolean;
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  // Longer integers would lose digits in JavaScript, which reads the plan on GitHub.
  const bool canonical = is_digits(digits) && digits.size() <= 15 && (digits[0] != '0' || text == "0");
  return canonical ? Value::Kind::number : Value::Kind::string;
}

// Builds the tree from the parser's events, since the library's own tree hangs on some inputs.
class DocumentBuilder : public YAML::EventHandler {
 public:
  DocumentBuilder(const SourceFile& file, std::vector<Problem>& mistakes)
      : file_(file), mistakes_(mistakes), has_tabs_(file.text.find('\t') != std::string::npos) {}

  Value take() { return std::move(root_); }

  // Makes a JSON document what it is as YAML: the same kinds of scalars, and no duplicate keys.
  void adopt(Value& json) {
    if (json.is_null()) json.text = "null";
    if (json.kind == Value::Kind::number) json.kind = kind_of_plain(json.text);
    for (Value& item : json.items) adopt(item);
    if (json.is_mapping()) check_and_merge_keys(json.items);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ == 1) return;
    // A closing `---` with nothing after it drops nothing.
    if (documents_ == 2 && is_empty_document(source_at(mark))) return;
    fail(mark, "YAML takes this for the start of a second document, which would be dropped",
         "keep to one document: indent all top-level keys alike, and follow each colon with an ordinary space");
  }

  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view spelling = null_spelling(source_at(mark), expects_key());
    // The mark of an empty value is that of the next token.
    const bool follows_key = spelling.empty() && !open_.empty() && open_.back().has_key;
    add({Value::Kind::null, spelling, follows_key ? open_.back().items.back().key_place : place_of(mark)}, anchor,
        spend(mark, {1, 0, 0}));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      fail(mark, "this alias lies inside what it refers to, so it would expand past every limit", "remove the alias");
    }
    const Weight weight = spend(mark, found->second.weight);
    check_depth(mark, weight.depth);
    const Value& value = found->second.value;
    add({value.kind, value.text, value.place, value.items}, 0, weight);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    check_start(mark, tag);
    const bool plain = tag == plain_tag;
    if (!plain && has_unclosed_quote(skip_anchor(source_at(mark))))
      fail(mark, "this quote is not closed", "close it on the same line");
    if (plain && has_typographic_start(text)) {
      fail(mark, "this text starts or ends with a curly quote or an invisible space",
           "retype it with straight quotes and ordinary spaces");
    }
    const bool merges = plain && text == merge_key.substr(1) && expects_key();
    add({plain ? kind_of_plain(text) : Value::Kind::string, merges ? merge_key : text, place_of(mark)}, anchor,
        spend(mark, {1, text.size(), 0}));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Value::Kind::list, mark, tag, anchor, style);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Value::Kind::mapping, mark, tag, anchor, style);
  }

  void OnSequenceEnd() override { close(); }

  void OnMapEnd() override {
    check_and_merge_keys(open_.back().items);
    close();
  }

 private:
  struct Weight {
    size_t values;
    size_t bytes;
    size_t depth;
  };

  struct Node {
    Value::Kind kind;
    std::string_view text;
    Place place;
    std::vector<Value> items = {};
  };

  struct Open {
    Value::Kind kind;
    Place place;
    YAML::anchor_t anchor;
    bool flow;
    Weight weight;
    std::vector<Value> items = {};
    bool has_key = false;  // The last item has its key, and waits for its value.
  };

  struct Anchored {
    Value value;
    Weight weight;
  };

  [[noreturn]] static void fail(Problem problem) { throw Error(Exit::bad_input, {std::move(problem)}); }

  [[noreturn]] void fail(const YAML::Mark& mark, std::string message, std::string hint) const {
    fail(problem_at(file_, place_of(mark), std::move(message), std::move(hint)));
  }

  [[nodiscard]] std::string_view source_at(const YAML::Mark& mark) const {
    return std::string_view(file_.text).substr(std::min(static_cast<size_t>(mark.pos), file_.text.size()));
  }

  Weight spend(const YAML::Mark& mark, Weight weight) {
    spent_values_ += weight.values;
    spent_bytes_ += weight.bytes;
    if (spent_values_ > limits::values || spent_bytes_ > limits::expanded_bytes) {
      fail(mark,
           concat("with its aliases expanded, the file passes the limit of ", limits::values, " values or ",
                  limits::expanded_bytes >> 20U, " MiB"),
           "use fewer aliases inside aliases");
    }
    return weight;
  }

  void check_depth(const YAML::Mark& mark, size_t added) const {
    if (open_.size() + added > limits::nesting) fail(too_deep(file_, place_of(mark)));
  }

  void check_start(const YAML::Mark& mark, std::string_view tag) const {
    const bool tagged = tag == quoted_tag ? skip_anchor(source_at(mark)).starts_with('!') : tag != plain_tag;
    if (tagged && tag != "tag:yaml.org,2002:str") fail(explain_unquoted(file_, place_of(mark)));
    if (has_tabs_ && (open_.empty() || !open_.back().flow)) {
      if (auto problem = tab_before(file_, static_cast<size_t>(mark.pos), place_of(mark))) fail(std::move(*problem));
    }
  }

  void open(Value::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    check_start(mark, tag);
    check_depth(mark, 1);
    const bool flow = style == YAML::EmitterStyle::Flow || (!open_.empty() && open_.back().flow);
    open_.push_back({kind, place_of(mark), anchor, flow, spend(mark, {1, 0, 1})});
    if (!spare_.empty()) {
      open_.back().items = std::move(spare_.back());
      spare_.pop_back();
    }
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    // The items move to a vector of their own size, and the one that they grew in is used again.
    std::vector<Value>& grown = spare_.emplace_back(std::move(closed.items));
    std::vector<Value> items(std::make_move_iterator(grown.begin()), std::make_move_iterator(grown.end()));
    grown.clear();
    add({closed.kind, {}, closed.place, std::move(items)}, closed.anchor, closed.weight);
  }

  [[nodiscard]] bool expects_key() const {
    return !open_.empty() && open_.back().kind == Value::Kind::mapping && !open_.back().has_key;
  }

  static void fill(Value& value, Node node) {
    value.kind = node.kind;
    value.text = node.text;
    value.place = node.place;
    value.items = std::move(node.items);
  }

  void add(Node&& node, YAML::anchor_t anchor, Weight weight) {
    if (anchor != 0) {
      // The copy counts, or anchors within anchors could multiply the memory.
      spent_values_ += weight.values;
      spent_bytes_ += weight.bytes;
      fill(anchors_[anchor].value, node);
      anchors_[anchor].weight = weight;
    }
    if (open_.empty()) {
      if (documents_ == 1) fill(root_, std::move(node));
      return;
    }
    Open& parent = open_.back();
    parent.weight = {parent.weight.values + weight.values, parent.weight.bytes + weight.bytes,
                     std::max(parent.weight.depth, weight.depth + 1)};
    const bool is_key = expects_key();
    Value& item = std::exchange(parent.has_key, is_key) ? parent.items.back() : parent.items.emplace_back();
    if (!is_key) {
      fill(item, std::move(node));
      return;
    }
    if (node.kind == Value::Kind::list || node.kind == Value::Kind::mapping) fail(explain_unquoted(file_, node.place));
    item.key = node.text;
    item.key_place = node.place;
  }

  static bool may_repeat_or_merge_keys(const std::vector<Value>& items) {
    if (items.size() > 16) return true;
    for (auto item = items.begin(); item != items.end(); ++item) {
      if (item->key == merge_key || std::ranges::find(items.begin(), item, item->key, &Value::key) != item) return true;
    }
    return false;
  }

  // Reports duplicate keys and expands `<<`, whose keys yield to the mapping's own.
  void check_and_merge_keys(std::vector<Value>& items) {
    if (!may_repeat_or_merge_keys(items)) return;
    std::unordered_map<std::string, Place> seen;
    std::vector<Value> merged;
    std::erase_if(items, [&](Value& item) {
      const auto [first, fresh] = seen.try_emplace(item.key, item.key_place);
      if (!fresh && mistakes_.size() < limits::problems) {
        mistakes_.push_back(
            problem_at(file_, item.key_place,
                       concat("duplicate key ", in_quotes(item.key == merge_key ? "<<" : item.key), " on line ",
                              item.key_place.line, ", first given on line ", first->second.line),
                       "remove one, or join the two"));
      }
      if (item.key != merge_key) return !fresh;
      const Place place = item.key_place;
      merged = item.is_list() ? std::move(item.items) : std::vector<Value>{std::move(item)};
      if (!std::ranges::all_of(merged, &Value::is_mapping)) {
        fail(problem_at(file_, place, "'<<' takes a mapping or a list of mappings", "write it as '<<: *anchor'"));
      }
      return true;
    });
    for (Value& source : merged) {
      for (Value& item : source.items) {
        if (seen.try_emplace(item.key).second) items.push_back(std::move(item));
      }
    }
  }

  const SourceFile& file_;
  std::vector<Problem>& mistakes_;
  bool has_tabs_;
  Value root_;
  std::vector<Open> open_;
  std::vector<std::vector<Value>> spare_;
  std::unordered_map<YAML::anchor_t, Anchored> anchors_;
  size_t documents_ = 0;
  size_t spent_values_ = 0;
  size_t spent_bytes_ = 0;
};

Value read_document(const std::string& bytes, const SourceFile& file, DocumentBuilder& builder) {
  // YAML includes JSON, but yaml-cpp refuses some of it, such as an escaped emoji.
  if (is_json(file.text)) {
    Value json = parse_json(file);
    builder.adopt(json);
    return json;
  }
  try {
    std::istringstream stream(bytes);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    if (file.name.ends_with(".json") && !file.text.empty()) parse_json(file);  // Throws, in JSON's terms.
    throw Error(Exit::bad_input,
                {problem_at(file, place_of(error.mark), "not valid YAML: " + error.msg,
                            "indent with spaces, close quotes and brackets, and put single quotes around text that "
                            "starts with *, !, @ or {, or holds ': ' or a backslash")});
  }
  return builder.take();
}

}  // namespace

Value parse_yaml(const SourceFile& file, std::vector<Problem>* mistakes) {
  if (auto problem = check_before_parsing(file)) throw Error(Exit::bad_input, {std::move(*problem)});
  std::vector<Problem> own_mistakes;
  // yaml-cpp decodes wide text itself. Its places are then none in these bytes, so no line is looked up.
  const SourceFile without_text = {file.name, ""};
  const SourceFile& shown = is_wide_text(file.text) ? without_text : file;
  DocumentBuilder builder(shown, mistakes != nullptr ? *mistakes : own_mistakes);
  Value document = read_document(file.text, shown, builder);
  if (!own_mistakes.empty()) throw Error(Exit::bad_input, std::move(own_mistakes));
  return document;
}

std::string yaml_single_quoted(std::string_view text) { return concat('\'', replace_all(text, "'", "''"), '\''); }

std::string yaml_string(std::string_view text) {
  static const Glob other_type("{,null,true,false,yes,no,on,off,y,n,.inf,.nan,[0-9-]*,.[0-9._]*}", GlobKind::text);
  const bool simple = std::ranges::all_of(text, [](char byte) {
    return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '_' || byte == '.' || byte == '/' || byte == '-';
  });
  return simple && !other_type.matches(lowercase(text)) ? std::string(text) : json_string(text);
}

}  // namespace ciplan
