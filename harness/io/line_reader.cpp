#include "harness/io/line_reader.h"

#include <rapidjson/encodedstream.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "harness/io/text.h"

namespace respawn {
namespace {

constexpr std::size_t kChunk = std::size_t{1} << 16U;
constexpr std::size_t kMiB = std::size_t{1} << 20U;
constexpr std::string_view kByteOrderMark = "\uFEFF";

void refuse_archives(std::string_view start, const std::string& name) {
  using namespace std::string_view_literals;
  for (const auto& [magic, kind] :
       {std::pair{"PK\x03\x04"sv, "a spreadsheet or a zip archive"},
        std::pair{"\xD0\xCF\x11\xE0"sv, "an old Excel workbook"},
        std::pair{"\x1F\x8B"sv, "compressed with gzip"}, std::pair{"\xFF\xFE\0\0"sv, "UTF-32"}}) {
    if (start.starts_with(magic)) {
      throw InputError(name, fmt::format("the file is {}; save it as UTF-8 text", kind));
    }
  }
}

/// From the encoding that RapidJSON sees to UTF-8, or null if it is that already. It is shown the
/// first character twice, since it takes the first two for ASCII.
iconv_t converter_for(const std::string& start) {
  const std::string twice = start.substr(0, 2) + start.substr(0, 2);
  rapidjson::MemoryStream bytes(twice.data(), twice.size());
  const auto type = rapidjson::AutoUTFInputStream<unsigned, decltype(bytes)>(bytes).GetType();
  if (type == rapidjson::kUTF8) return nullptr;
  iconv_t converter =
      iconv_open("UTF-8//IGNORE", type == rapidjson::kUTF16BE ? "UTF-16BE" : "UTF-16LE");
  if (std::bit_cast<std::intptr_t>(converter) == -1) throw InputError("iconv cannot read UTF-16");
  return converter;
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
  const auto size = static_cast<std::size_t>(std::filesystem::file_size(path, failure));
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
      throw InputError(name_, "the file is " + over_limit(max_mib, "MiB"));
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
                       "the line is " + over_limit(max_line / kMiB, "MiB"));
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
  const std::size_t fresh = text_.size();
  append_chunk();
  if (!after_carriage_return_ && text_.find('\r', fresh) == std::string::npos) return true;

  // CR becomes LF, and the LF of a CRLF goes, also where a chunk ends between the two.
  char* kept = text_.data() + fresh;
  bool after_return = after_carriage_return_;
  for (const char letter : std::string_view(text_).substr(fresh)) {
    if (letter != '\n' || !after_return) *kept++ = letter == '\r' ? '\n' : letter;
    after_return = letter == '\r';
  }
  after_carriage_return_ = after_return;
  text_.resize(static_cast<std::size_t>(kept - text_.data()));
  return true;
}

void LineReader::append_chunk() {
  const std::size_t waiting = bytes_.size();
  const std::size_t wanted = size_ > 0 ? std::min(size_ + 1, kChunk) : kChunk;
  bytes_.resize(waiting + wanted);
  stream_->read(&bytes_[waiting], static_cast<std::streamsize>(wanted));
  if (stream_->bad()) throw InputError(name_, fmt::format("cannot read: {}", std::strerror(errno)));
  bytes_.resize(waiting + static_cast<std::size_t>(stream_->gcount()));
  const bool first = bytes_read_ == 0;
  bytes_read_ += bytes_.size() - waiting;
  if (first) {
    refuse_archives(bytes_, name_);
    converter_.reset(converter_for(bytes_));
  }

  std::size_t left = converter_ ? bytes_.size() : 0;
  if (converter_) {
    std::string converted(2 * left, '\0');  // two bytes of UTF-16 become three at the most
    char* from = bytes_.data();
    char* to = converted.data();
    std::size_t room = converted.size();
    // It may stop early at a bad character. Half of one waits for the next chunk.
    for (std::size_t before = 0; left != before;) {
      before = left;
      iconv(converter_.get(), &from, &left, &to, &room);
    }
    text_.append(converted.data(), to);
  } else {
    text_ += bytes_;
  }
  bytes_.erase(0, bytes_.size() - left);
  if (stream_->eof() && left % 2 != 0)
    throw InputError(name_, "the UTF-16 text ends in half a character");
  if (first && text_.starts_with(kByteOrderMark)) start_ = kByteOrderMark.size();
}

}  // namespace respawn
