#pragma once
#include <iconv.h>

#include <cstddef>
#include <deque>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "harness/io/text.h"

namespace respawn {

/// Streams a text file as UTF-8 lines. Takes UTF-8 with or without a BOM, UTF-16, and LF, CRLF or
/// CR line ends. Its memory does not depend on the length of the file.
class LineReader {
 public:
  static constexpr std::size_t kMaxLine = std::size_t{1} << 20U;

  /// "-" is standard input. Messages call the file `name`, if one is given.
  static LineReader open(const std::string& path, const std::string& name = {});
  static LineReader from_text(std::string_view text, std::string name);

  /// Valid until the next call. Throws InputError for a line longer than `max_line`.
  std::optional<std::string_view> next(std::size_t max_line = kMaxLine);

  /// The line that next() would give after `ahead` others. Looks 16 MiB ahead at the most.
  std::optional<std::string_view> peek(std::size_t ahead);

  /// All remaining lines, joined by LF. Throws InputError above `max_mib` MiB.
  std::string rest(std::size_t max_mib);

  /// Of the line that next() last gave, from 1.
  std::size_t line_number() const { return line_number_; }
  const std::string& name() const { return name_; }
  InputError error(const std::string& cause) const { return {name_, line_number_, cause}; }
  /// From 0 to 1, or nothing if the length is not known.
  std::optional<double> share_read() const;

 private:
  LineReader(std::unique_ptr<std::istream> stream, std::string name, std::size_t size);
  std::optional<std::string_view> read_line(std::size_t max_line);
  bool refill();
  void append_chunk();

  std::unique_ptr<std::istream> stream_;
  std::string name_;
  std::size_t size_;
  std::size_t bytes_read_ = 0;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  bool after_carriage_return_ = false;
  std::string bytes_;  // read, but not yet decoded
  std::string text_;   // decoded, with LF line ends
  std::size_t start_ = 0;
  std::deque<std::string> peeked_;
  std::size_t peeked_bytes_ = 0;
  std::string current_;
  std::size_t line_number_ = 0;
};

}  // namespace respawn
