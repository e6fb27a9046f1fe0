#include "harness/io/json.h"

#include <set>
#include <sstream>

#include "harness/io/text.h"

namespace respawn {
namespace {

constexpr std::size_t kMaxDepth = 64;
constexpr std::size_t kMaxValues = 8'000'000;
constexpr std::size_t kMaxKeys = 10'000;

/// Reads a text without building it, up to its first fault or to value number `stop_at`.
class Scanner final : public nlohmann::json_sax<Json> {
 public:
  Scanner(const std::string& text, std::size_t stop_at)
      : text_(text), in_(text), stop_at_(stop_at) {
    Json::sax_parse(in_, this, Json::input_format_t::json, true, true);
  }

  const std::string& fault() const { return fault_; }

  /// Before the place where it stopped.
  std::size_t line_breaks() const {
    const auto read =
        static_cast<std::size_t>(in_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const std::string_view before = std::string_view(text_).substr(0, read);
    const std::size_t last = before.find_last_not_of(" \t\n");
    return static_cast<std::size_t>(std::ranges::count(before.substr(0, last + 1), '\n'));
  }

  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(number_integer_t /*value*/) override { return count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
  bool string(string_t& /*value*/) override { return count(); }
  bool binary(binary_t& /*value*/) override { return count(); }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second)
      return fail("the key " + in_quotes(name) + " is repeated");
    return keys_.back().size() <= kMaxKeys || fail(over_limit(kMaxKeys, "keys in one object"));
  }

  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::detail::exception& error) override {
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow)
      return fail("the number " + in_quotes(token) + " is not finite");
    const std::string next =
        lower_case(text_.substr(std::clamp<std::size_t>(position, 2, text_.size() + 2) - 2, 4));
    if (next.find("nan") <= 1 || next.find("inf") <= 1)
      return fail("a number is not finite, which JSON does not allow");
    std::string_view what = error.what();
    what.remove_prefix(what.find(" - ") == std::string_view::npos ? 0 : what.find(" - ") + 3);
    // The parser quotes only the letter at which it stopped, as the v of "var data = {".
    const std::size_t last_read = text_.find_last_not_of(" \t\n", position - 1);
    const std::string_view line = std::string_view(text_).substr(text_.rfind('\n', last_read) + 1);
    return fail(fmt::format("broken JSON in the line that starts {}: {}",
                            in_quotes(trim(line.substr(0, line.find('\n')))),
                            printable(what.substr(0, 160))));
  }

 private:
  bool fail(std::string cause) {
    fault_ = std::move(cause);
    return false;
  }
  bool count() {
    if (values_ == stop_at_) return false;
    ++values_;
    return values_ <= kMaxValues || fail(over_limit(kMaxValues, "values"));
  }
  bool enter() {
    keys_.emplace_back();
    return keys_.size() <= kMaxDepth ? count() : fail(over_limit(kMaxDepth, "levels of nesting"));
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }

  const std::string& text_;
  std::istringstream in_;
  std::size_t stop_at_;
  std::size_t values_ = 0;
  std::vector<std::set<std::string>> keys_;
  std::string fault_;
};

/// Counts the values that come before `wanted` in the text.
bool count_up_to(const Json& wanted, const Json& within, std::size_t& count) {
  if (&wanted == &within) return true;
  ++count;
  if (!within.is_structured()) return false;
  for (const Json& child : within) {
    if (count_up_to(wanted, child, count)) return true;
  }
  return false;
}

}  // namespace

double as_typed(float number) {
  return parse_number<double>(fmt::format("{}", number)).value_or(number);
}

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_report(std::string_view text) {
  return Json::parse(replaced(text, ": NaN", ": null"), nullptr, false);
}

JsonDocument::JsonDocument(std::string text, std::string file, std::size_t first_line)
    : text_(std::move(text)), file_(std::move(file)), first_line_(first_line) {
  if (text_.find_first_not_of(" \t\n") == std::string::npos)
    throw InputError(file_, "the file is empty");
  if (const Scanner scanner(text_, SIZE_MAX); !scanner.fault().empty()) {
    throw InputError(file_, first_line_ + scanner.line_breaks(), scanner.fault());
  }
  root_ = Json::parse(text_, nullptr, true, true);
}

InputError JsonDocument::error(const Json& value, const std::string& cause) const {
  std::size_t before = 0;
  if (!count_up_to(value, root_, before)) before = 0;
  return {file_, first_line_ + Scanner(text_, before).line_breaks(), cause};
}

}  // namespace respawn
