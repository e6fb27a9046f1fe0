#include "harness/warfare/system.h"
#include "props/refusal.h"

namespace respawn::warfare {
namespace {

/// With the parameter's class for each @.
ParameterFile lobby_in(const std::string& text) {
  LineReader lines =
      LineReader::from_text(replaced(text, "@", "class WFBE_C_RESPAWN_DELAY"), "Parameters.hpp");
  return read_parameters(lines);
}

TEST(WarfareParameters, ComeFromTheFileOrTheFallback) {
  LineReader lines = LineReader::open(CORPUS "/files/Parameters.hpp");
  const Parameters read = read_parameters(lines).values;
  EXPECT_EQ((std::array{read.ai_teams, read.delay, read.camps_mode, read.penalty}),
            (std::array{0, 45, 1, 5}));
  EXPECT_EQ((std::array{read.mobile, read.camps_range, read.leader, read.players_ai_max}),
            (std::array{2, 550, 2, 16}));
  EXPECT_TRUE(std::ranges::find(invariant_table(), "mode5-gear-loss", &WarfareInvariant::name)
                  ->is_exposed_by(read));
  EXPECT_FALSE(std::ranges::find(invariant_table(), "ai-loadout-tier", &WarfareInvariant::name)
                   ->is_exposed_by(read));
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long files are split over lines
TEST(WarfareParameters, AreWhatTheGameWouldUse) {
  const std::string choice = "\n@ {default = 45;};\n#else\n@ {default = 20;};\n#endif\n";
  for (const std::string& text : std::initializer_list<std::string>{
           "#define A\n#undef A\n#ifndef A" + choice,
           "#define a\n#ifndef A" + choice,
           "#define A 4\n#if A == 4" + choice,
           "#define A 3\n#if A == 4\n#elif A < 4 && !defined(B)" + choice,
           "#if defined B && B > 1\n#elif 2 >= 2 || C" + choice,
           "#if UNKNOWN\n#if what ever\n#error no\n#endif\n#elif 1 != 2" + choice,
           "#define D 45\n#define d 20\n@ {default = D;};",
           "#define D 20\n#undef D\n#define D 45 // s\n@ {default = D;};",
           "#define B A\n#define A 45\n@ {default = B;};",
           "#define TWICE(x) (2 * (x))\n#define F TWICE\n@ {default = F(TWICE(10)) + 5;};",
           "#define P(name, value) class WFBE_C_##name { \\\n  title = #name; \\\n  default = "
           "value; }\nP(RESPAWN_DELAY, 45);",
           "#define P(name) class ##name## {default = 0x2D;};\nP(WFBE_C_RESPAWN_DELAY)",
           "#define N DELAY\n#define P(name) class WFBE_C_##RESPAWN_##name\nP(N) {default = 45;};",
           "#define D_LONG 45\n#define D(name) D_##name\n@ {default = D(LONG);};",
           "#define D 45\n#define QUOTE(x) #x\n@ {default = QUOTE(D);};",
           "#define D 45\n@ {title = Bob's; a = \"c:\\\"; b = \"x\n#error\n\"; default = D;};",
           "#if defined linux || defined unix || defined __GNUC__ || defined __LINE__\n#elif true" +
               choice,
           "#pragma GCC error \"no\"\n#region\n#IFNDEF A" + choice,
           "#ifdef A\n#include \"missing.hpp\"\n#elif 1" + choice,
           "#define and 45\n@ {a = _Pragma(\"GCC error \"\"no\"\"\"); default = and;};",
           "@ {default = -(-50 - -5) * true;};",
           "@ {default = __EVAL(100 - 110 / 2);};",
           "@ {DEFAULT = \"45\";};",
           "#define V true\n#if V && !FALSE && 007 == 7" + choice,
           "#define true 1\n#ifndef TRUE" + choice,
           "#define V 045\n@ {default = V;};",
           "#define H(n) n##00\n@ {default = H(45) / 100;};",
           "#define J(a, b) a##b\n@ {default = J(1,05) - 60;};",
           "#define D_01 45\n#define D_1 40\n#define D(n) D_##n\n@ {default = D(01);};",
           "#define D_TRUE 40\n#define D_2X 5\n#define D(n) D_##n\n@ {default = D(TRUE) + D(2X);};",
           "#define DELAY 45\n#define P(x) class x##DELAY {default = DELAY;};\nP(WFBE_C_RESPAWN_)",
           "#define J(a) a##5\n@ {default = J(4);};",
           "@ {default = 450e-1};",
           "#if A == 4\n#elif !A" + choice,
           "__EXEC(a = 1); class A {default = 20;}; @ : A {title = Team #1; default = 45;};",
           "class A {default = 45;}; class B : a {}; class Params {@ : B {title = \"\";};};",
           "class A {default = 20;}; class Params {class A {default = 45;}; @ : A {};};",
           "class A {default = 20;}; @ : A {default = 45;};",
           "class Unknown; @ : Unknown {default = 45;};",
           "class Old {@ {default = 20;};}; class Params {@ {default = 45; class In {default = "
           "20;};};};"}) {
    EXPECT_EQ(lobby_in(text).values.delay, 45) << text;
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(WarfareParameters, MayBeAnyValueThatTheFileLists) {
  for (const char* text : {"@ {values[] = {5,10}; default = 5;};",
                           "@ {default = 5; VALUES [ ] = {\n0.5,\n\"5\",\n};};",
                           "#define SHORT (2 + 3)\n@ {values[] = {OTHER, SHORT}; default = 5;};",
                           "class A {values[] = {5};}; @ : A {default = 5;};",
                           "class A {values[] = {5};}; @ : A {values[] += {10}; default = 5;};",
                           "class A {values[] = {10}; default = 5;}; @ : A {values[] = {5};};"}) {
    EXPECT_EQ(lobby_in(text).values.delay, 5) << text;
  }
}

TEST(WarfareParameters, AreRefusedWithTheLineAndTheCause) {
  std::string doubling = "#define M0 x x\n";
  for (int i = 1; i < 40; ++i) doubling += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
  for (const auto& [text, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"@ {\ndefault = 9; };", "line 2: WFBE_C_RESPAWN_DELAY: delay is 9"},
           {"@ { default = 10 5; };", "must be one number"},
           {"#define d 45\n@ { default = D; };", "line 2: cannot evaluate 'D'"},
           {"#define A B\n#define B A\n@ { default = A; };", "line 3: cannot evaluate 'A'"},
           {"\n#if A(4)\n#endif", "line 2: missing binary operator"},
           {"class Params {\nALL_OF_THEM class X {};};", "line 2: cannot evaluate 'ALL_OF_THEM'"},
           {"class Params {\nclass GVAR(RESPAWN_DELAY) {};};", "line 2: cannot evaluate 'GVAR'"},
           {"class A {default = 20;}; @ : A {\nDEFAULT_45;};",
            "line 2: cannot evaluate 'DEFAULT_45'"},
           {"class Base;\nclass Params : Base {};",
            "line 2: WFBE_C_RESPAWN_CAMPS_MODE may be in 'Base'"},
           {"class Params {}; class X {class Params {\n@ {default = 45;};};};",
            "line 2: WFBE_C_RESPAWN_DELAY is not"},
           {"\n#if __has_include(\"/dev/zero\")\n#endif",
            "line 2: cannot evaluate \"__has_include\""},
           {"#define A\n%:include \"/dev/zero\"\n@ {default = 45;};",
            "line 2: cannot evaluate '%'"},
           {"#define MAP \"a b\"\n#if MAP == \"c\"\n#endif", "line 2: cannot evaluate"},
           {"#define V .5\n#if V > 0\n#endif", "line 2: cannot evaluate \".5\""},
           {"\n#if 1.5 > 1\n#endif", "line 2: invalid suffix \".5\""},
           {"\n#if 4294967296 * 4294967296 > 0\n#endif", "line 2: a number of this #if is too"},
           {"\n#if 18446744073709551616 > 0\n#endif", "line 2: a number of this #if is too"},
           {"#define V True\n#if V\n#endif", "line 2: cannot evaluate \"True\""},
           {"#define V 010\n#if V == 10\n#endif", "could take '010' for octal"},
           {"\n#define 3D_MARKERS 1", "line 2: macro names must be identifiers"},
           {"#define V 1,2\n#define J(a) a##0\nJ(V)", "line 3: ## joins at most 8 words"},
           {"#define J a##b##c##d##e##f##g##h##i\nJ", "line 2: ## joins at most 8 words"},
           {"\n#if 3 / 2 == 1\n#endif", "line 2: an #if cannot use / or %"},
           {"\n#if 3%2\n#endif", "line 2: an #if cannot use / or %"},
           {"#ifdef A\n#else if B\n#endif", "line 2: #else takes no condition"},
           {"#include \"" + replaced(std::string(9999, 'a'), "a", "a/") + '"',
            "line 1: the included path is over the limit"},
           {"\n#elseif B", "line 2: cannot evaluate '#elseif'"},
           {"#define A \\\n 1\n/*\n*/" + std::string(20, '\n') + "@ {a = \"\n\"; default = A;};",
            "line 25: WFBE_C_RESPAWN_DELAY: delay is 1"},
           {"@ {default = 45 / (1 / 0);};", "must be one number"},
           {"\n#if __ARMA3__\n#endif", "line 2: cannot evaluate"},
           {"\n#include \"more.hpp\"\n@ { default = 45; };",
            "line 2: cannot find the included file"},
           {"class Params {\nPARAM(RESPAWN_DELAY, 45)\n};", "line 2: cannot evaluate 'PARAM'"},
           {"#define F(a, b) a\n@ { default = F(45); };",
            "line 2: macro \"F\" requires 2 arguments"},
           {"@ :\nLater {};\nclass Later {default = 45;};",
            "line 2: WFBE_C_RESPAWN_DELAY takes its default from 'Later'"},
           {"class Params {};\n@ {default = 45;};",
            "line 2: WFBE_C_RESPAWN_DELAY is not directly in"},
           {"@ {default = 45;};\n@ {default = 20;};", "line 2: WFBE_C_RESPAWN_DELAY already has"},
           {doubling + "M39", "line 41: what macros and #include add is over the limit"},
           {"\n@ { };", "line 2: WFBE_C_RESPAWN_DELAY has no default"},
           {"\n#ifdef A\nclass B {};", "line 2: unterminated #ifdef"},
           {"class Params {\n/* class", "line 2: this comment never closes"},
           {"class Params {", "never closes"},
           {"class {:", "never closes"},
           {"@ {values[] = {10, 15};\ndefault = 20;};",
            "line 2: WFBE_C_RESPAWN_DELAY: its default, 20, is not among"},
           {"class A {values[] = {5};}; @ : A {values[] = {10}; default = 5;};",
            "is not among its values[], '10'"},
           {"@ {values[] = {10, MID}; default = 20;};", "cannot evaluate 'MID' in its values[]"},
           {"@ {values[] = {}; default = 20;};", "is not among"},
           {"@ {values[] = {7.5}; default = 7.5;};", "only whole numbers"},
           {"class Header {gameType = CTI;};", "none of the respawn parameters"},
           {"class Params {class WFBE_C_PLAYERS_AI_MAX {default = 9;};};",
            "none of the respawn parameters"},
           {"{\"kind\": \"kill\"}", "none of the respawn parameters"}}) {
    EXPECT_TRUE(refuses([text] { lobby_in(text); }, words));
  }
}

}  // namespace
}  // namespace respawn::warfare
