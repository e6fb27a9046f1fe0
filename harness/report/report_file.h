// A report takes the place only of an empty file or an earlier report, unless --force is given.
#pragma once
#include <string>
#include <string_view>

namespace respawn {

/// Throws InputError unless a report may and can be written there. A page, a JUnit file or a JSON
/// report of any release may be replaced, but not one that holds other results beside ours.
void check_report_path(const std::string& path);

/// Checks again, since a run may be long. The file appears whole or not at all.
void write_report(const std::string& path, std::string_view text);

}  // namespace respawn
