"""Traps that real telemetry and road files set."""

import math

from support import CORPUS, CommandTest


def sample(name):
    return CORPUS / "reports" / name


class Files(CommandTest):
    def replay(self, name, *options):
        return self.json("replay", sample(name + ".csv"), *options)

    def place(self, name, *options):
        report = self.replay(name, *options)
        self.assertEqual(report["warnings"], [])
        return [round(each, 5) for each in report["respawns"][0]["position"]]

    def test_epoch_ms(self):
        report = self.replay("epoch-ms")
        self.assertEqual((report["respawns"], report["saves"]), ([], 4))
        self.assertIn("milliseconds", self.command("replay", sample("epoch-ms.csv")).stderr)
        rows = "t,x,y,z,event\n1700000000.25,0,0,0,reset\n"
        self.assertIn("1700000000.25", self.command("replay", "-", input=rows).stdout)

    def test_clock_time(self):
        rows = "t,x,y,z\n" + "".join(f"{t},{20 * t},0,{5 * t}\n" for t in range(10))
        plain, clocked = self.json("replay", "-", input=rows), self.replay("clock-time")
        for key in "frames", "saves", "list_size", "nearest", "warnings":
            self.assertEqual(clocked[key], plain[key])

    def test_lap_timer(self):
        said = self.command("replay", sample("lap-timer.csv"), code=2).stderr
        self.assertRegex(said, "line 10: .* a timer that restarts.* split the file")
        self.assertNotIn("sort", said)

    def test_two_vehicles_interleaved(self):
        self.refused("--select vehicle_id=1", "replay", sample("two-vehicles-interleaved.csv"))
        chosen = ("--select", "vehicle_id=2")
        self.assertEqual(self.place("two-vehicles-interleaved", *chosen), [90, 0, 500])

    def test_z_up_hill(self):
        self.refused("--up z", "replay", sample("z-up-hill.csv"), "--json", "--html", "page")
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertEqual(self.replay("z-up-hill", "--up", "y")["warnings"], [])
        self.assertEqual(self.replay("z-up-hill", "--up", "z")["saves"], 22)

    def test_z_down(self):
        self.assertEqual(self.replay("z-down", "--up", "z")["saves"], 14)
        self.assertEqual(self.replay("z-down", "--up", "-z")["saves"], 0)
        self.assertEqual(self.replay("z-down", "--up", "z", "--columns", "z=-POS_Z")["saves"], 0)

    def test_centimetres(self):
        self.refused("--unit cm", "replay", sample("centimetres.csv"))
        self.assertEqual(self.replay("centimetres", "--unit", "m")["warnings"], [])
        self.assertEqual(self.place("centimetres", "--unit", "cm"), [45, 0.17, 6])

    def test_lat_lon(self):
        head, *rows = sample("lat-lon.csv").read_text().splitlines()
        text = "\n".join([head + ",event", *rows[:-1], rows[-1] + ",reset"])
        report = self.json("replay", "-", "--set", "search_radius=1", input=text)
        x, y, z = report["respawns"][0]["position"]
        self.assertEqual((round(math.hypot(x, z)), y, report["warnings"]), (469, 0, []))

    def test_path_with_speed_column(self):
        self.assertEqual(self.place("path-with-speed-column", "--speed", 40), [0, 0, -130])

    def test_extra_fields(self):
        columns = "--columns t=1,x=2,y=3,z=4"
        said = self.command("replay", sample("extra-fields.csv"), code=2).stderr
        self.assertRegex(said, "5 names for 7 fields.*" + columns)
        self.assertNotIn("decimal", said)
        self.assertEqual(self.replay("extra-fields", *columns.split())["saves"], 14)

    def test_unit_of_speed(self):
        self.refused("'m/s'", "replay", sample("unit-of-speed.csv"), "--columns=t=1,x=2,y=3,z=4")

    def counts(self, name, *options):
        report = self.replay(name, "--rules=epsilon", *options)
        return report["frames"], report["saves"], report["warnings"]

    def test_damage_in_percent(self):
        report = self.replay("damage-in-percent")
        self.assertEqual((report["respawns"], report["nearest"][0]["deaths"]), ([], 0))
        wreck = sample("damage-in-percent.csv").read_text() + "60,1200,0,0,100\n"
        self.assertEqual(self.json("replay", "-", input=wreck)["deaths"], {"damage": 1})

    def test_third_header_row(self):
        self.assertEqual(self.counts("third-header-row"), (24, 12, []))

    def test_dash_for_no_fix(self):
        frames, saves, (warning,) = self.counts("dash-for-no-fix", "--columns", "t=Device Time")
        self.assertEqual((frames, saves), (17, 17))
        self.assertIn("left out: 3 rows", warning)
        self.refused("--columns t=NAME", "replay", sample("dash-for-no-fix.csv"))

    def test_fixed_rate(self):
        self.refused("--rate", "replay", sample("fixed-rate.csv"))
        self.assertEqual(self.counts("fixed-rate", "--rate", 4), (60, 15, []))

    def test_a_clock_that_restarts_at_a_mission_starts_a_new_drive(self):
        drive = [f"{t / 4},{5 * t},0,0" for t in range(43)]
        rows = ["t,x,y,z,event", *drive, drive[0] + ",mission", *drive[1:]]
        once = self.json("replay", "-", input="\n".join(rows[:44]))
        twice = self.json("replay", "-", "--html=page", input="\n".join(rows))
        self.assertEqual((twice["saves"], twice["violations"]), (2 * once["saves"], []))

    def test_a_world_of_another_size_is_not_taken_for_a_misreading(self):
        rows = "t,x,y,z\n" + "".join(f"{t},{90000 + 20 * t},0,0\n" for t in range(9))
        self.refused("--set area_extent", "replay", "-", input=rows)
        report = self.json("replay", "-", "--set=area_extent=1e5", input=rows)
        self.assertEqual((report["deaths"], report["game_values"]["respawns"]), ({}, 9))

    def test_thin_water(self):
        report = self.json("replay", sample("thin-water.scenario"))
        self.assertEqual(report["respawns"], [])
        self.assertRegex(report["warnings"][0], "t = 2 s.* 'water x 45 to 55' between .*'rate'")
        for text, is_missed in {
            "water from 2.2 s until 2.8 s\ndrive at 20 for 9 s": True,
            "water x 45 to 55 from 3 s\ndrive at 20 for 9 s": False,
            "water x 45 to 55 z 5 to 9\ndrive at 20 for 9 s": False,
            "water x 45 to 55\ndrive at 20 for 2 s\npark 90 0 0 for 1 s": False,
            "rate 4\nwater x 45 to 55\ndrive at 20 for 3 s": False,
        }.items():
            warnings = self.json("replay", "-", input=text)["warnings"]
            self.assertEqual(len(warnings), is_missed, text)

    def test_mostly_outside(self):
        soak = ("soak", sample("mostly-outside.geojson"), "--hours", 0.1)
        self.refused("area_extent", *soak)
        report = self.json(*soak, "--set", "area_extent=250000")
        self.assertEqual([each["loop_count"] for each in report["subjects"]], [0, 0, 0])

    def test_small_map_in_metres(self):
        soak = ("soak", sample("small-map-in-metres.geojson"), "--hours", 0.1)
        self.refused("--unit m", *soak)
        self.assertIn("on 280 m of roads", self.command(*soak, "--unit", "m").stdout)

    def test_script_wrapper(self):
        self.refused("'var roads = ", "soak", sample("script-wrapper.geojson"))

    def test_degrees_town(self):
        town = sample("degrees-town.geojson")
        run = self.command("soak", town, "--fleet", 2, "--hours", 1)
        self.assertIn("on 9 km of roads", run.stdout)
        self.assertRegex(run.stderr, "degrees, and centred.*--unit m")
        self.refused("--unit m", "soak", town, CORPUS / "files/roads.geojson")

    def test_projected_offset(self):
        report = self.json("soak", sample("projected-offset.geojson"), "--fleet", 2, "--hours", 1)
        original = report["subjects"][0]
        self.assertAlmostEqual(original["saves_per_second"], 1.4, delta=0.05)
        self.assertNotEqual(original["violations"], [])

    def test_a_file_with_no_roads_is_passed_over(self):
        hubs = self.write("hubs.geojson", '{"type": "Point", "coordinates": [1, 2]}')
        soak = ("soak", "--fleet", 1, "--hours", 0.1, CORPUS / "files/roads.geojson")
        run = self.command(*soak, hubs)
        self.assertIn("warning: hubs.geojson: no roads", run.stderr)
        self.assertEqual(run.stdout, self.command(*soak).stdout)
        self.refused("no roads", "soak", hubs, hubs)
