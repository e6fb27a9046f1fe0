<?xml version="1.0"?>
<testsuites>
<testsuite name="respawnlab fuzz" tests="11" failures="0" errors="0" skipped="0">
<testcase classname="fixed" name="in-bounds" />
<testcase classname="fixed" name="parked-flat" />
<testcase classname="fixed" name="save-rules" />
<testcase classname="fixed" name="clear-rules" />
<testcase classname="fixed" name="search-rules" />
<testcase classname="fixed" name="idle-flat" />
<testcase classname="fixed" name="safe-saves" />
<testcase classname="fixed" name="safe-respawn" />
<testcase classname="fixed" name="safe-on-use" />
<testcase classname="fixed" name="finite" />
<testcase classname="fixed" name="one-death" />
</testsuite>
</testsuites>
