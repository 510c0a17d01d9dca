// yaml-cpp's scanner would be three quarters of a plan's time. This reads the plainest YAML, which is
// what nearly all maps are, and gives the same events. It never reports an error: at anything else
// it gives up, and yaml-cpp reads the file from the start. A test and a fuzzer hold the two equal.
#pragma once

#include <string_view>

namespace YAML {
class EventHandler;
}

namespace ciplan {

// Block and flow collections, one-line scalars without escapes, comments, anchors and aliases, under a
// top-level block mapping. False if it gave up, perhaps after some events.
bool scan_plain_yaml(std::string_view text, YAML::EventHandler& events);

}  // namespace ciplan
