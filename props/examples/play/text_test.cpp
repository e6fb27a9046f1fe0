#include "harness/io/units.h"
#include "props/examples/play/trace_reading.h"
#include "props/refusal.h"

namespace respawn::fuel {
namespace {

TEST(Lines, ComeWholeFromUtf16WhereverAReadEnds) {
  for (const std::size_t padding : {0U, 32'764U, 32'765U, 32'766U, 32'767U}) {
    const std::u16string text = u"#\u0416" + std::u16string(padding, u'.') + u"\U0001F697\r\nend";
    LineReader lines = LineReader::from_text(
        {reinterpret_cast<const char*>(text.data()), 2 * text.size()}, "file");
    EXPECT_EQ(lines.rest(1), "#\u0416" + std::string(padding, '.') + "\U0001F697\nend\n")
        << padding;
  }
  EXPECT_TRUE(
      refuses([] { const Read read(utf16(kClean, false, true) + "0"); }, "half a character"));
  EXPECT_TRUE(refuses([] { const Read read("PK\x03\x04"); }, "a spreadsheet"));
}

TEST(Units, HaveNoNameTwiceWithinAQuantity) {
  for (const Unit& unit : kUnits) {
    for (const std::string_view name : unit.names) {
      if (name.empty()) continue;
      EXPECT_EQ(unit_factor(unit.quantity, name), unit.factor) << name;
    }
  }
  EXPECT_EQ(unit_factor(Quantity::kTime, "m"), std::nullopt) << "it is never minutes";
  EXPECT_EQ(unit_factor(Quantity::kTime, ""), std::nullopt);
}

TEST(Text, IsPrintedWithNothingThatDrivesATerminal) {
  EXPECT_EQ(printable("\u00E9\x1B\u009B\xE9!\xFF\xED\xA0\x80\xC3"),
            "\u00E9\\x1b\\xc2\\x9b\\xe9!\\xff\\xed\\xa0\\x80\\xc3");
}

}  // namespace
}  // namespace respawn::fuel
