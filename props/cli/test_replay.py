from support import CORPUS, CommandTest


class Replay(CommandTest):
    def test_a_parked_trace_overflows_only_the_original(self):
        rows = "".join(f"{t},0,0,0\n" for t in range(33000))
        trace = self.write("parked.csv", "t,x,y,z\n" + rows)
        last = self.json("replay", trace, "--rules", "original", code=1)["violations"][-1]
        self.assertEqual((last["invariant"], last["t"]), ("in-bounds", 32767))
        self.assertEqual(self.json("replay", trace, "--rules", "epsilon")["list_size"], 1)
        self.assertEqual(self.json("replay", trace)["list_size"], 2)

    def test_json_has_each_respawn(self):
        report = self.json("replay", CORPUS / "files/drive.csv", "--simd", "scalar")
        self.assertEqual((report["simd"], report["frames"]), ("scalar", 11))
        first = {"t": 3.5, "causes": ["reset"], "cutscenes": 1, "source": "list"}
        first |= {"position": [1000.5, 12.25, -40.0], "measured": []}
        # The first two rows are 10.25 apart in x, and 1.5 in z.
        self.assertAlmostEqual(report["respawns"][0].pop("heading")[2], 0.145, places=3)
        self.assertEqual(report["respawns"][0], first)

    def test_a_non_finite_position_is_null(self):
        report = self.json("replay", "-", input="reset nan 0 0\n")
        self.assertEqual(report["respawns"][0]["position"], [None, 0, 0])

    def test_explain_gives_reasons(self):
        table = ("--vehicles", CORPUS / "files/vehicles.csv", "--vehicle", "bike")
        scenario = "water x 8 to inf\npark for 1 s\npark for 1 s velocity 0 0 40\n"
        text = self.command("replay", "-", "--explain", *table, input=scenario).stdout
        self.assertIn("10 ahead skipped (10, 0, 0): it is in water", text)
        self.assertIn("under 5 m from where it last saved", text)
        self.assertIn("died, sideways: slides at 40 m/s, over 32 (max_sideways_speed, vp599)", text)

    def test_bad_input(self):
        self.refused("gone.csv: cannot open", "replay", "gone.csv")
        late = self.write("late.csv", "t,x,y,z,event\n0,0,0,0,reset\n1,0,0,0\n2,x,0,0\n")
        self.refused("late.csv: line 4: x is 'x'", "replay", late, "--json")
        self.refused("did you mean 'park'", "replay", "-", input="prak for 1 s\n")
        self.refused("no column 'Time'", "replay", late, "--columns", "t=Time")

    def test_a_page_keeps_a_file_name_as_text(self):
        name = self.write("<script>&.scenario", "drive at 20 for 30 s\nreset\n")
        self.command("replay", name, "--html", "page.html")
        page = self.read("page.html")
        self.assertNotIn("<script", page)
        self.assertNotIn("http", page)
        self.assertIn('class="chosen"', page)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {name, "page.html"})
