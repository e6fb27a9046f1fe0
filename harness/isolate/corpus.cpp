#include "harness/isolate/corpus.h"

#include <filesystem>

#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn {

namespace fs = std::filesystem;

Corpus::Corpus(const std::string& folder) : folder_(folder) {
  fs::create_directory(scratch_ / "inputs");
}

Arguments Corpus::folders() const {
  if (folder_.empty()) return {scratch_ / "inputs"};
  return {scratch_ / "inputs", fs::absolute(folder_)};  // a relative one might look like a flag
}

void Corpus::add(const std::string& name, std::string_view input) {
  const std::string path = fs::path(folder_) / name;
  if (folder_.empty() || would_replace_content(path)) return;
  try {
    write_whole(path, input);
  } catch (const InputError& error) {
    failure_ = error.what();
  }
}

void Corpus::copy_new_inputs_if_due() {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_copy_ < std::chrono::minutes(1)) return;
  last_copy_ = now;
  copy_inputs_older_than(std::chrono::seconds(1));  // a newer one may be half written
}

void Corpus::copy_new_inputs() { copy_inputs_older_than(std::chrono::seconds(0)); }

void Corpus::copy_inputs_older_than(std::chrono::seconds age) {
  if (folder_.empty()) return;
  for (const fs::directory_entry& file : fs::directory_iterator(scratch_ / "inputs")) {
    std::error_code deleted;  // by libFuzzer, which has found a shorter one
    if (fs::file_time_type::clock::now() - age < file.last_write_time(deleted)) continue;
    const std::string input = contents_of(file.path());
    if (!input.empty()) add(file.path().filename(), input);
  }
  // Then libFuzzer's files are empty or missing.
  if (failure_.empty() && fs::space(scratch_ / "inputs").available == 0)
    failure_ = "the disk of the temporary folder is full; TMPDIR names another";
}

}  // namespace respawn
