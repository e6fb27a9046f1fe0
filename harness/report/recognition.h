#pragma once
#include <string>

namespace respawn {

/// Whether the file is a page, a JUnit file or a JSON report that this or an earlier release wrote.
/// One that only mentions respawnlab, or that holds other results beside ours, is not.
bool is_own_report(const std::string& path);

}  // namespace respawn
