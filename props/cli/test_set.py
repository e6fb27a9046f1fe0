from support import CORPUS, CommandTest

BIKE = ("--vehicles", CORPUS / "files/vehicles.csv", "--vehicle", "bike")
REMEDY = ("--set", "vp599=45", "--set", "vp629=0.85")
DRIVE = "drive at 20 for 9 s\nreset"
JUMP = "park for 1 s\npark for 3 s airborne\n"
# For each setting, a value, and a scenario whose result it changes for a bike.
CHANGES = {
    "capacity": (3, DRIVE),
    "travel_gate": (50, DRIVE),
    "epsilon": (0.02, DRIVE),
    "spacing": (4, DRIVE),
    "near_ahead": (3, "park -10 0 0 for 1 s\npark 6 0 0 for 1 s\nreset -75 0 0 airborne"),
    "far_ahead": (15, DRIVE),
    "own_spot": (10, "pit depth 60\npark for 1 s"),
    "max_height": (5, "pit depth 30\npark for 1 s"),
    "clear_distance": (15, "drive at 50 for 3 s"),
    "search_radius": (40, DRIVE),
    "area_extent": (100, DRIVE),
    "min_velocity_y": (-5, "drive at 20 for 1 s slope -20"),
    "min_steepness": (0.95, "park for 1 s bank 20"),
    "max_forward_y": (0.2, "park for 1 s slope 20"),
    "min_forward_y": (-0.2, "park for 1 s slope -20"),
    "side_sed": (0.1, "roll over by 25 for 3 s"),
    "slow_speed": (9, "roll over by 40 at 5 for 3 s"),
    "side_time_slow": (5, "roll over by 40 for 3 s"),
    "side_time_fast": (5, "roll over by 40 at 5 for 4 s"),
    "flipped_dot": (0.9, "roll over by 40 for 1 s"),
    "close_time": (5, "park for 3 s too-close"),
    "save_interval": (2, DRIVE),
    "min_y": (-40, "park 0 -50 0 for 1 s"),
    "max_sideways_speed": (5, "park for 1 s slide 9"),
    "min_uprightness": (0.9, "roll over by 40 for 1 s"),
    "landing_air_time": (5, "rate 4\npark for 3 s airborne\npark for 0.25 s pitch 60"),
    "max_landing_pitch": (0.1, JUMP + "park for 1 s pitch 20"),
    "max_landing_roll": (0.1, JUMP + "roll over by 20 for 1 s"),
    "drives_on_water": (1, "water\npark for 1 s"),
}


def result(report):
    respawns = [(each["t"], each["causes"], each["position"]) for each in report["respawns"]]
    return report["saves"], report["list_size"], respawns


class Set(CommandTest):
    def test_every_setting_is_listed_and_changes_a_result(self):
        listed = self.command("replay", "-", "--set", "spacng=4", code=2).stderr
        self.assertIn("did you mean 'spacing'", listed)
        self.assertRegex(listed, r"\nmax_landing_pitch +2 +vp629\n")
        names = [line.split()[0] for line in listed.splitlines()[2:]]
        names.remove("clearance")
        self.assertEqual(names, list(CHANGES))
        (warning,) = self.json("replay", "-", "--set", "clearance=9", input=DRIVE)["warnings"]
        self.assertIn("clearance does nothing here", warning)
        for name, (value, text) in CHANGES.items():
            with self.subTest(name):
                plain = self.json("replay", "-", *BIKE, input=text)
                report = self.json("replay", "-", *BIKE, "--set", f"{name}={value}", input=text)
                self.assertNotEqual(result(report), result(plain))
                self.assertEqual(report["set"], {name: value})
                for key in "saves", "accidents", "deaths":
                    self.assertEqual(report["game_values"][key], plain[key])

    def test_it_takes_what_people_type(self):
        typed = ["VP629 = .85", "Save-Interval=2", "min_y=None", "vp631=true", "save_interval=3"]
        report = self.json("replay", "-", *(f"--set={each}" for each in typed), input="hub")
        read = {"max_landing_pitch": 0.85, "save_interval": 3, "min_y": None, "drives_on_water": 1}
        self.assertEqual(report["set"], read)

    def test_every_command_refuses_what_core_would(self):
        for command in ["verify"], ["replay", "-"], ["soak"], ["fuzz"], ["epsilon"], ["new", "a.c"]:
            self.refused("spacing must be finite and not negative", *command, "--set=spacing=-1")
        self.assertEqual(list(self.folder.iterdir()), [])
        for typed, words in {
            "spacing": "needs a value, as in spacing=10",
            "spacing=0,5": "needs a number",
            "vp599=nan": "needs a number",
            "spacing=4,epsilon=1": "a --set of its own",
            "capacity=2.5": "a whole number",
            "capacity=-1": "from 1 to 1048576",
            "capacity=1e12": "from 1 to 1048576",
            "save_interval=0": "above 0",
            "vp631=2": "0 or 1",
        }.items():
            self.refused(words, "replay", "-", "--set", typed)
        self.refused("under 5000", "verify", "--set=min_y=6000")
        self.refused("about FUEL", "verify", "--game=warfare", "--set=spacing=4")

    def test_one_that_can_do_nothing_gets_a_warning(self):
        options = ("--rules=original", "--set=capacity=9", "--set=save_interval=0.5")
        warnings = self.command("replay", "-", *options, input="park for 2 s").stderr
        self.assertIn("--set capacity does nothing under the rules 'original'", warnings)
        self.assertIn("a frame every 1 s; 'rate' gives it more", warnings)
        trace = self.command("replay", CORPUS / "files/drive.csv", "--set=save_interval=0.1")
        self.assertIn("a frame every 0.5 s", trace.stderr)
        soak = self.command("soak", "--fleet=1", "--hours=0.01", "--set=vp599=1")
        self.assertIn("do not try max_sideways_speed", soak.stderr)

    def test_replay_says_what_changed_also_of_a_piped_trace(self):
        rows = "t,x,y,z,event\n" + "".join(f"{t},{20 * t},0,0\n" for t in range(9))
        rows += "9,180,0,0,reset\n"
        run = self.command("replay", "-", "--set=search_radius=40", input=rows)
        self.assertRegex(run.stdout, r"respawns moved +1, by up to 60 m")
        self.assertEqual(run.stderr.count("columns used"), 1)
        games = self.json("replay", "-", "--set=search_radius=40", input=rows)["game_values"]
        (move,) = games["moved_most"]
        self.assertEqual((move["t"], move["from"], move["position"]), (9, [90, 0, 0], [150, 0, 0]))

    def test_the_manuals_remedy_spares_the_two_complaints_and_no_crash(self):
        for name, cause in {
            "slide-down-a-slope": "sideways",
            "landing-down-a-mountain": "landing-pitch",
            "crash-spin-at-speed": "sideways",
            "crash-nose-first": "landing-pitch",
            "crash-on-its-side": "landing-roll",
        }.items():
            report = self.json("replay", CORPUS / f"tuning/{name}.scenario", *BIKE, *REMEDY)
            self.assertEqual(report["game_values"]["deaths"], {cause: 1})
            self.assertEqual(report["deaths"], {cause: 1} if "crash" in name else {})

    def test_the_summary_and_the_page_show_how_near_a_rule_came(self):
        words = ("replay", CORPUS / "tuning/slide-down-a-slope.scenario", *BIKE, *REMEDY)
        text = self.command(*words, "--html", "page.html").stdout
        self.assertRegex(text, r"sideways .* 35 +10 +over 45 \(was over 32\) +max_sideways_speed")
        self.assertRegex(text, r"\n  sideways +1 -> 0\n")
        self.assertRegex(self.read("page.html"), "max_sideways_speed: 45.*the game's: 32")
        (near,) = [each for each in self.json(*words)["nearest"] if each["cause"] == "sideways"]
        self.assertEqual([near[key] for key in ("value", "threshold", "t")], [35, 45, 10])

    def test_epsilon_says_when_none_helps_and_when_none_is_needed(self):
        numbers = ("--set=travel_gate=0", "--set=epsilon=0.02", "--set=spacing=4")
        self.assertEqual(
            self.json("replay", "-", *numbers, input="park for 100 s", code=1)["saves"], 300
        )
        report = self.json("epsilon", "--poses=1000", *numbers, code=1)
        self.assertRegex(report["advice"], "No epsilon helps: the point 10 m ahead .* spacing of 4")
        self.assertEqual((report["safe_by_sweep"], report["safe_by_bound"]), (None, None))
        self.assertEqual(self.json("epsilon", "--poses=9", "--set=spacing=11")["safe_by_bound"], 0)
        small = self.result("epsilon", "--poses=1000", "--set=area_extent=1000")
        alike = self.result("epsilon", "--poses=1000", "--extent=1000")
        self.assertEqual(small | {"set": {}}, alike)
