"""Faults that players report in other games, each in every form that it takes."""

from itertools import product

from support import CORPUS, CommandTest

HAZARDS = {"water": "in water", "void": "in the void", "wall": "in a wall"}
DRIVE = "drive 0 0 0 facing 1 0 0 at 20 for 5 s\n"
NOTHING_AHEAD = ("--set", "near_ahead=0", "--set", "far_ahead=0")


def places(report):
    return [respawn["position"] for respawn in report["respawns"]]


def broken(report):
    return [violation["invariant"] for violation in report["violations"]]


class Reports(CommandTest):
    def report(self, name, *options):
        return self.json("replay", CORPUS / f"reports/{name}.scenario", *options)

    def play(self, text, *options):
        return self.json("replay", "-", *options, input=text)

    def test_gap_ahead(self):
        self.assertEqual(places(self.report("gap-ahead")), [[96, 0, 0]])
        self.assertIn("safe-on-use", broken(self.report("gap-ahead", "--rules", "original")))
        stop = "park 96 0 0 for 1 s\nreset\n"
        for kind in HAZARDS:
            self.assertEqual(places(self.play(f"{kind} x 100 to 140\n{stop}")), [[96, 0, 0]])
        self.assertEqual(places(self.play(stop, "--set", "area_extent=100")), [[96, 0, 0]])

    def test_flood_since_save(self):
        self.assertEqual(places(self.report("flood-since-save")), [[50, 0, 0]])
        self.assertEqual(places(self.report("flood-since-save", "--rules=original")), [[0, 0, 0]])
        for kind, hazard in HAZARDS.items():
            text = f"{kind} x -10 to 45 from 3.5 s\n{DRIVE}reset 90 0 0\n"
            self.assertEqual(places(self.play(text)), [[50, 0, 0]])
            why = self.command("replay", "-", "--explain", input=text).stdout
            self.assertIn(f"the farthest entry, (0, 0, 0), is {hazard}, so the farthest that", why)

    def test_an_unsafe_entry_still_stops_the_search(self):
        route = "".join(f"park {x} 0 0 for 1 s\n" for x in (-90, 200, 50))
        text = f"pit depth 60\nwall x 190 to 210 from 3 s\n{route}reset 0 0 0 airborne\n"
        self.assertEqual(places(self.play(text)), [[50, 0, 0]])

    def test_reset_inside_wall(self):
        run = self.command("replay", CORPUS / "reports/reset-inside-wall.scenario")
        self.assertRegex(run.stderr, r"warning: .* in a wall \('wall x 200 to 210'\).* mission")
        self.assertEqual(places(self.report("reset-inside-wall")), [[205, 0, 0]] * 2)

    def test_a_start_at_an_unsafe_place_is_named_after_each_kind_of_clear(self):
        kinds = [(f"{kind} x 900 to 999", 950, hazard) for kind, hazard in HAZARDS.items()]
        kinds.append(("", 70000, "out of area"))
        for (region, x, hazard), clear in product(kinds, ["hub", "helipad", "mission"]):
            report = self.play(f"{region}\n{DRIVE}{clear} {x} 0 0\nreset\n")
            self.assertEqual(places(report)[-1], [x, 0, 0])
            self.assertRegex(report["warnings"][0], f"respawns {hazard}.* no tick has found a good")

    def test_the_last_good_position_outlives_a_distance_clear(self):
        for kind, x in product(HAZARDS, (500, 5000)):
            report = self.play(f"{kind} x 400 to inf\n{DRIVE}reset {x} 0 0\npark for 3 s\n")
            self.assertEqual((places(report), report["warnings"]), ([[80, 0, 0]], []))

    def test_a_last_good_position_that_is_no_longer_safe_is_named(self):
        for kind, x in ("wall", 500), ("water", 80):
            report = self.play(f"{kind} from 5 s\n{DRIVE}reset 500 0 0\n")
            self.assertEqual(places(report), [[x, 0, 0]])
            self.assertIn(f"(80, 0, 0) is {HAZARDS[kind]} now", report["warnings"][0])

    def test_a_respawn_at_no_place_is_named(self):
        self.assertIn("out of area at (nan, 0, 0)", self.play("reset nan 0 0")["warnings"][0])

    def test_mission_in_water(self):
        report = self.report("mission-in-water")
        self.assertEqual((places(report), report["accidents"]), ([[350, 0, 0]] * 9, 1))
        self.assertEqual(report["loops"], [{"t": 10, "deaths": 9, "position": [350, 0, 0]}])
        self.assertRegex(report["warnings"][0], "a loop of 9 deaths .* in water")

    def test_a_loop_takes_three_deaths_in_a_row(self):
        text = "park for 2 s damage 1\npark for 1 s\npark for 3 s damage 1\npark for 1 s\n"
        report = self.play(f"repeat 7\n{text}end\nswitch airborne\n")
        self.assertEqual((report["accidents"], len(report["loops"])), (14, 7))
        self.assertIn("the scenario brings the cause back", report["warnings"][0])
        self.assertEqual(len(report["warnings"]), 6)
        self.assertIn("2 more accidents", report["warnings"][-1])

    def test_one_wreck_many_rows(self):
        report = self.json("replay", CORPUS / "reports/one-wreck-many-rows.csv")
        self.assertEqual((len(report["respawns"]), report["accidents"]), (20, 1))
        self.assertEqual((report["loops"], report["warnings"]), ([], []))

    def test_stuck_on_a_slope(self):
        report = self.report("stuck-on-a-slope")
        self.assertEqual((places(report)[:2], report["loops"]), ([[320, 0, 0], [180, 0, 0]], []))
        report = self.report("stuck-on-a-slope", "--rules=no-way-out")
        self.assertEqual(report["loops"], [{"t": 26, "deaths": 5, "position": [320, 0, 0]}])
        self.assertEqual(broken(report), ["no-loop"])
        self.assertRegex(report["warnings"][0], "a loop of 5 deaths .reset.: .* on one spot")
        why = self.command("replay", CORPUS / "reports/stuck-on-a-slope.scenario", "--explain")
        self.assertIn("still stuck at its last respawn, so the last good position", why.stdout)

    def test_a_loop_on_one_spot_takes_three_respawns_with_no_good_tick_between(self):
        def loops(xs, between="wheel-up"):
            text = "".join(f"park {x} 0 0 for 2 s {between}\nreset wheel-up\n" for x in xs)
            return [(loop["position"][0], loop["deaths"]) for loop in self.play(text)["loops"]]

        self.assertEqual(loops([0, 0]), [])
        self.assertEqual(loops([0, 9, -9]), [])
        self.assertEqual(loops([0, 9, 12, 15, 50, 50, 50, 50]), [(9, 3), (50, 4)])
        self.assertEqual(loops([0, 0, 0, 0], between=""), [])
        self.assertEqual(loops([0, 1, 8, 12, 14]), [(0, 3)])

    def test_loops_that_overlap_count_once(self):
        wait, reset = "park for 2 s wheel-up\n", "reset wheel-up\n"
        for text, deaths in (reset + wait + 3 * reset, 4), (3 * reset + wait + reset, 3):
            self.assertEqual([loop["deaths"] for loop in self.play(text)["loops"]], [deaths])

    def test_resets_on_a_lake_are_no_loop_for_a_vehicle_that_drives_on_it(self):
        text = "water\nrepeat 3\npark for 9 s\nreset\nend"
        self.assertEqual(self.play(text, "--set=drives_on_water=1")["loops"], [])

    def test_a_trace_shows_a_loop_on_one_spot(self):
        rows = "".join(f"{t},0,0,0,0.5,{'reset' if t % 2 else ''}\n" for t in range(8))
        report = self.play("t,x,y,z,steepness,event\n" + rows)
        self.assertEqual(report["loops"], [{"t": 1, "deaths": 4, "position": [0, 0, 0]}])

    def test_flood_over_all_in_reach(self):
        report = self.report("flood-over-all-in-reach")
        self.assertEqual((places(report), report["list_size"]), ([[40, 0, 0]], 5))

    def test_hovercraft_on_a_lake(self):
        kind = ("--vehicles", CORPUS / "files/vehicles.csv", "--vehicle", "hovercraft")
        # The game saves on the lake once its list is empty, which is not the respawn's fault.
        for rules in "fixed", "epsilon", "original":
            breaks = [] if rules == "fixed" else ["safe-saves"]
            report = self.report("hovercraft-on-a-lake", *kind, "--rules", rules)
            self.assertEqual((places(report), broken(report)), ([[3125, 0, 0]], breaks))
            self.assertEqual(report["warnings"], [])

    def test_long_frame(self):
        self.assertEqual(self.report("long-frame")["respawns"], [])
        self.assertEqual(broken(self.report("long-frame", "--rules=long-frame")), ["fair-timers"])

    def test_faces_backwards(self):
        for subject in "--rules=fixed", "--rules=original":
            (respawn,) = self.report("faces-backwards", subject)["respawns"]
            self.assertEqual(respawn["heading"], [1, 0, 0])

    def test_a_trace_says_nothing_of_the_entries(self):
        rows = "t,x,y,z,world_exists,event\n0,0,0,0,1,\n1,20,0,0,1,\n2,40,0,0,0,reset\n"
        report = self.play(rows)
        self.assertEqual((places(report), broken(report)), ([[0, 0, 0]], []))

    def test_endless_fall(self):
        self.assertEqual(self.report("endless-fall")["respawns"], [])
        report = self.report("endless-fall", "--set", "min_y=-40")
        self.assertEqual(places(report), [[20, 0, 0], [80, 0, 0]])
        floor = {"cause": "out-of-area", "setting": "min_y", "value": -50, "threshold": -40}
        self.assertEqual(report["respawns"][0]["measured"], [floor])
        self.assertEqual(report["respawns"][1]["source"], "last-good")

    def test_drop_ahead(self):
        self.assertEqual(places(self.report("drop-ahead", "--set", "max_height=5")), [[96, 0, 0]])

    def test_reset_gains_ground(self):
        self.assertEqual(places(self.report("reset-gains-ground", *NOTHING_AHEAD)), [[0, 0, 0]] * 2)

    def test_save_while_wrecked(self):
        self.assertEqual(places(self.report("save-while-wrecked", *NOTHING_AHEAD)), [[300, 0, 0]])

    def test_wedged(self):
        self.assertEqual(self.report("wedged")["respawns"], [])
        first = self.report("wedged", "--set", "side_sed=0.18")["respawns"][0]
        self.assertEqual((first["t"], first["causes"]), (6, ["on-side"]))
        measured = [(each["setting"], each["threshold"]) for each in first["measured"]]
        self.assertEqual(measured, [("side_time_slow", 1), ("side_sed", 0.18)])
