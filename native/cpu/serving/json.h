// Appends values as JavaScript's JSON.stringify writes them.
#pragma once

#include <string>
#include <string_view>

namespace kgtrail {

// `before` is JSON already, such as a comma and a key.
void append_json(std::string& out, std::string_view before, std::string_view text);
void append_json(std::string& out, std::string_view before, double finite);

}  // namespace kgtrail
