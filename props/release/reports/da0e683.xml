<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="respawnlab verify" tests="9" failures="5" errors="0" skipped="4">
<testcase classname="crash.c" name="in-bounds"><failure message="BROKEN: in save(), abort() is called at crash.c:75">    scenario 1
  &#62; park 0 0 0 facing 1 0 0 for 1 s
    expected: no crash, hang, leak or read out of bounds
    happened: after 0 s, in save(), abort() is called at crash.c:75
printf &#39;%s\n&#39; &#39;scenario 1&#39; &#39;park 0 0 0 facing 1 0 0 for 1 s&#39; | respawnlab replay - --candidate crash.c</failure></testcase>
<testcase classname="crash.c" name="parked-flat"><failure message="not exercised"></failure></testcase>
<testcase classname="crash.c" name="save-rules"><failure message="not exercised"></failure></testcase>
<testcase classname="crash.c" name="clear-rules"><failure message="not exercised"></failure></testcase>
<testcase classname="crash.c" name="search-rules"><failure message="not exercised"></failure></testcase>
<testcase classname="crash.c" name="idle-flat"><skipped message="not exercised"></skipped></testcase>
<testcase classname="crash.c" name="safe-saves"><skipped message="not exercised"></skipped></testcase>
<testcase classname="crash.c" name="safe-respawn"><skipped message="not exercised"></skipped></testcase>
<testcase classname="crash.c" name="finite"><skipped message="not exercised"></skipped></testcase>
</testsuite>
</testsuites>
