#include "formats/xml.h"

#include <algorithm>
#include <pugixml.hpp>

#include "formats/limits.h"
#include "formats/source_text.h"
#include "support/text.h"

namespace ciplan {
namespace {

class XmlReader {
 public:
  explicit XmlReader(const SourceFile& file) : file_(file), lines_(file.text) {}

  [[nodiscard]] Value read() const {
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(file_.text.data(), file_.text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status != pugi::status_ok)
      reject(result.offset, concat("this is not XML: ", lowercase(result.description())));
    return read_element(document.document_element(), 1);
  }

 private:
  [[nodiscard]] Place place_at(ptrdiff_t offset) const {
    const size_t at = std::min(static_cast<size_t>(std::max<ptrdiff_t>(offset, 0)), file_.text.size());
    return lines_.place_of(at);
  }

  [[noreturn]] void reject(ptrdiff_t offset, std::string message) const {
    throw Error(Exit::bad_input, {problem_at(file_, place_at(offset), std::move(message))});
  }

  [[nodiscard]] Value read_element(const pugi::xml_node& node, size_t depth) const {
    if (depth > limits::nesting)
      reject(node.offset_debug(), concat("elements are nested deeper than the limit of ", limits::nesting));
    const Place place = place_at(node.offset_debug());
    Value element = {.kind = Value::Kind::mapping, .key = node.name(), .place = place, .key_place = place};
    for (const pugi::xml_attribute& attribute : node.attributes())
      element.items.push_back(
          {Value::Kind::string, attribute.value(), {}, concat('@', attribute.name()), place, place});
    std::string text;
    for (const pugi::xml_node& child : node.children()) {
      if (child.type() == pugi::node_element) {
        element.items.push_back(read_element(child, depth + 1));
      } else {
        text += child.value();
      }
    }
    element.text = trim(text);
    return element;
  }

  const SourceFile& file_;
  LineCounter lines_;
};

}  // namespace

Value parse_xml(const SourceFile& file) {
  refuse_large_or_wide_text(file);
  return XmlReader(file).read();
}

}  // namespace ciplan
