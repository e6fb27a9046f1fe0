"""A game's own compiler settings either work with core, or fail with a message that says why."""
import subprocess
from pathlib import Path

from support import PROGRAM, ROOT, CommandTest

CORE = [Path(PROGRAM).parent / "core/librespawnlab_core.a", "-lhwy"]
CPP = ["g++", "-std=c++20", f"-I{ROOT}/core/include"]
GAME = ROOT / "ci/example/game.cpp"
PRINTED = "Car 1 drowns, and respawns at x = 110\n"


class CoreInAGame(CommandTest):
    def call(self, *words):
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True)

    def build(self, *words):
        return self.call(*words, "-o", "game")

    def play(self, *words):
        built = self.build(*words)
        self.assertEqual(built.returncode, 0, built.stderr)
        return self.call("./game")

    def fails(self, message, *words):
        built = self.build(*words)
        self.assertNotEqual(built.returncode, 0)
        self.assertIn(message, built.stderr)

    def test_the_c_example_is_c89(self):
        strict = "-std=c89 -pedantic -Wall -Wextra -Wconversion -Werror".split()
        source = ROOT / "core/examples/coast.c"
        for compiler in "gcc", "clang-19":
            run = self.play(compiler, *strict, CPP[2], source, *CORE, "-lstdc++", "-lm")
            self.assertEqual(run.stdout, PRINTED)

    def test_settings_of_glm_that_leave_a_vec3_as_it_is_work(self):
        settings = "INTRINSICS", "ALIGNED_GENTYPES", "EXPLICIT_CTOR", "LEFT_HANDED", "SIZE_T_LENGTH"
        run = self.play(*CPP, *(f"-DGLM_FORCE_{name}" for name in settings), GAME, *CORE)
        self.assertEqual(run.stdout, PRINTED)

    def test_those_that_change_it_are_refused(self):
        for settings, message in [
            ("DEFAULT_ALIGNED_GENTYPES INTRINSICS", "respawnlab needs glm's packed vec3"),
            ("SWIZZLE INTRINSICS", "build_core_with_the_same_GLM_FORCE_macros"),
            ("CTOR_INIT", "build_core_with_the_same_GLM_FORCE_macros"),
        ]:
            with self.subTest(settings):
                macros = [f"-DGLM_FORCE_{name}" for name in settings.split()]
                self.fails(message, *CPP, *macros, GAME, *CORE)

    def test_core_refuses_arithmetic_that_would_change_its_bits(self):
        for flags in "-mfpmath=387", "-ffast-math", "-ffast-math -fno-finite-math-only":
            source = ROOT / "core/src/save_clock.cpp"
            self.fails("Compile core without fast math", *CPP, "-c", *flags.split(), source)

    def test_a_game_with_fast_math_has_no_floor(self):
        self.write("low.cpp", "#include <respawn/fuel/fleet.h>\n"
                   "using namespace respawn::fuel;\n"
                   "int main() { Frame frame(1); frame.set(0, {.position = {0, -1e30f, 0}});\n"
                   "  return Fleet(1).check_deaths(frame, 0)[0] != 0; }\n")
        fast = "-O2", "-ffast-math", "-Werror"
        self.assertEqual(self.play("clang++-19", *CPP[1:], *fast, "low.cpp", *CORE).returncode, 0)

    def test_with_no_exceptions_a_bad_tuning_aborts_with_its_cause(self):
        self.write("bad.cpp", "#include <respawn/fuel/fleet.h>\n"
                   "int main() { respawn::fuel::Fleet fleet(1, {.spacing = -1}); }\n")
        run = self.play(*CPP, "-fno-exceptions", "bad.cpp", ROOT / "core/src/checks.cpp", *CORE)
        self.assertIn("respawnlab: Tuning::spacing must be finite", run.stderr)
        self.assertLess(run.returncode, 0)
