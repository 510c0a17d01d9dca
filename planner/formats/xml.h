// Reads XML into a `Value`. This is the only place for pugixml.
#pragma once

#include "formats/value.h"
#include "support/error.h"

namespace ciplan {

// The outermost element. An element is a mapping: its `key` is its name, its `text` is what it holds directly, trimmed,
// and its items are its attributes and then its elements. An attribute is a string whose key starts with `@`. Comments
// are dropped, and entities of a DOCTYPE are left as they are. Throws an Error (bad input) with the place of a fault.
Value parse_xml(const SourceFile& file);

}  // namespace ciplan
