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
        self.assertIn("--up z", self.replay("z-up-hill")["warnings"][0])
        self.assertEqual(self.replay("z-up-hill", "--up", "z")["saves"], 22)

    def test_z_down(self):
        self.assertEqual(self.replay("z-down", "--up", "z")["saves"], 14)
        self.assertEqual(self.replay("z-down", "--up", "-z")["saves"], 0)
        self.assertEqual(self.replay("z-down", "--up", "z", "--columns", "z=-POS_Z")["saves"], 0)

    def test_centimetres(self):
        self.assertIn("--unit cm", self.replay("centimetres")["warnings"][0])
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
        self.assertIn("hubs.geojson: warning: no roads", run.stderr)
        self.assertEqual(run.stdout, self.command(*soak).stdout)
        self.refused("no roads", "soak", hubs, hubs)
