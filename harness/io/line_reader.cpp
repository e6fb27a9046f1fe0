#include "harness/io/line_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "harness/io/text.h"

namespace respawn::harness {
namespace {

constexpr std::size_t kChunk = std::size_t{1} << 16U;
constexpr std::size_t kMiB = std::size_t{1} << 20U;

void append_utf8(std::string& text, char32_t code) {
  const auto put = [&](char32_t byte) { text.push_back(static_cast<char>(byte)); };
  if (code < 0x80) {
    put(code);
    return;
  }
  unsigned tail = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  put(((0xFF80U >> tail) & 0xFFU) | (code >> (6 * tail)));
  while (tail-- > 0) put(0x80U | ((code >> (6 * tail)) & 0x3FU));
}

}  // namespace

LineReader::LineReader(std::unique_ptr<std::istream> stream, std::string name, std::size_t size)
    : stream_(std::move(stream)), name_(std::move(name)), size_(size) {}

LineReader LineReader::open(const std::string& path, const std::string& name) {
  if (path == "-") return {std::make_unique<std::istream>(std::cin.rdbuf()), "standard input", 0};
  std::error_code failure;
  if (std::filesystem::is_directory(path, failure)) {
    throw InputError(path, "this is a folder, not a file");
  }
  auto stream = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*stream) throw InputError(path, fmt::format("cannot open: {}", std::strerror(errno)));
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  return {std::move(stream), name.empty() ? path : name, failure ? 0 : size};
}

LineReader LineReader::from_text(std::string_view text, std::string name) {
  return {std::make_unique<std::istringstream>(std::string(text)), std::move(name), text.size()};
}

std::optional<double> LineReader::share_read() const {
  if (size_ == 0) return std::nullopt;
  return static_cast<double>(bytes_read_) / static_cast<double>(size_);
}

std::optional<std::string_view> LineReader::next(std::size_t max_line) {
  std::optional<std::string_view> line;
  if (peeked_.empty()) {
    line = read_line(max_line);
  } else {
    current_ = std::move(peeked_.front());
    peeked_.pop_front();
    peeked_bytes_ -= current_.size();
    line = current_;
  }
  if (line) ++line_number_;
  return line;
}

std::optional<std::string_view> LineReader::peek(std::size_t ahead) {
  while (peeked_.size() <= ahead) {
    if (peeked_bytes_ > 16 * kMiB) return std::nullopt;
    const std::optional<std::string_view> line = read_line(kMaxLine);
    if (!line) return std::nullopt;
    peeked_bytes_ += peeked_.emplace_back(*line).size();
  }
  return peeked_[ahead];
}

std::string LineReader::rest(std::size_t max_mib) {
  std::string all;
  while (const std::optional<std::string_view> line = next(max_mib * kMiB)) {
    if (all.size() + line->size() > max_mib * kMiB) {
      throw InputError(name_, fmt::format("the file is over the limit of {} MiB", max_mib));
    }
    all.append(*line).push_back('\n');
  }
  return all;
}

std::optional<std::string_view> LineReader::read_line(std::size_t max_line) {
  std::size_t length = 0;
  for (bool more = true; more;) {
    const std::size_t end = text_.find('\n', start_ + length);
    length = std::min(end, text_.size()) - start_;
    if (length > max_line) {
      throw InputError(name_, line_number_ + peeked_.size() + 1,
                       fmt::format("the line is over the limit of {} MiB", max_line / kMiB));
    }
    more = end == std::string::npos && refill();
  }
  if (start_ == text_.size()) return std::nullopt;
  const std::string_view line = std::string_view(text_).substr(start_, length);
  start_ = std::min(start_ + length + 1, text_.size());
  return line;
}

bool LineReader::refill() {
  if (stream_->eof()) return false;
  text_.erase(0, start_);
  start_ = 0;
  chunk_.resize(size_ > 0 && size_ < kChunk ? (size_ | 1U) + 1 : kChunk);  // even, for UTF-16
  stream_->read(chunk_.data(), static_cast<std::streamsize>(chunk_.size()));
  if (stream_->bad()) throw InputError(name_, fmt::format("cannot read: {}", std::strerror(errno)));
  chunk_.resize(static_cast<std::size_t>(stream_->gcount()));
  bytes_read_ += chunk_.size();
  if (chunk_.empty()) return false;
  if (encoding_ == Encoding::kUnknown) detect_encoding(chunk_);

  const std::size_t fresh = text_.size();
  if (encoding_ == Encoding::kUtf8) {
    text_ += chunk_;
  } else {
    append_utf16(chunk_);
  }
  if (!after_carriage_return_ && text_.find('\r', fresh) == std::string::npos) return true;

  char* const first = text_.data() + fresh;
  char* kept = first;
  bool after_return = after_carriage_return_;
  for (const char letter : std::string_view(text_).substr(fresh)) {
    if (letter != '\n' || !after_return) *kept++ = letter == '\r' ? '\n' : letter;
    after_return = letter == '\r';
  }
  after_carriage_return_ = after_return;
  text_.resize(fresh + static_cast<std::size_t>(kept - first));
  return true;
}

void LineReader::detect_encoding(std::string& bytes) {
  using namespace std::string_view_literals;
  for (const auto& [magic, kind] :
       {std::pair{"PK\x03\x04"sv, "a spreadsheet or a zip archive"},
        std::pair{"\xD0\xCF\x11\xE0"sv, "an old Excel workbook"},
        std::pair{"\x1F\x8B"sv, "compressed with gzip"}, std::pair{"\xFF\xFE\0\0"sv, "UTF-32"}}) {
    if (bytes.starts_with(magic)) {
      throw InputError(name_, fmt::format("the file is {}; save it as UTF-8 text", kind));
    }
  }
  for (const auto& [mark, encoding] : {std::pair{"\xEF\xBB\xBF"sv, Encoding::kUtf8},
                                       std::pair{"\xFF\xFE"sv, Encoding::kUtf16Little},
                                       std::pair{"\xFE\xFF"sv, Encoding::kUtf16Big}}) {
    if (bytes.starts_with(mark)) {
      encoding_ = encoding;
      bytes.erase(0, mark.size());
      return;
    }
  }
  // With no mark, UTF-16 shows in the zero half of its first character.
  encoding_ = Encoding::kUtf8;
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
    encoding_ = bytes[0] == 0 ? Encoding::kUtf16Big : Encoding::kUtf16Little;
  }
}

void LineReader::append_utf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) throw InputError(name_, "the UTF-16 text ends in half a character");
  const std::size_t high = encoding_ == Encoding::kUtf16Big ? 0 : 1;
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    const char32_t unit = char32_t{static_cast<unsigned char>(bytes[i + high])} << 8U |
                          char32_t{static_cast<unsigned char>(bytes[i + 1 - high])};
    if ((unit & 0xFC00U) == 0xD800) {
      high_surrogate_ = unit;
    } else if ((unit & 0xFC00U) == 0xDC00) {
      append_utf8(text_, 0x10000U + ((high_surrogate_ & 0x3FFU) << 10U) + (unit & 0x3FFU));
    } else {
      append_utf8(text_, unit);
    }
  }
}

}  // namespace respawn::harness
