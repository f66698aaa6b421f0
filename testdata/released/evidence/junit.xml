<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="p" tests="16" failures="2" skipped="1">
  <testsuite name="p / preflight" tests="3" failures="0" skipped="0">
    <testcase name="read vtlua.lua" time="0.002"/>
    <testcase name="find the files of the session default" time="0.000"/>
    <testcase name="preflight the session default, before anything is copied or started" time="0.006"/>
  </testsuite>
  <testsuite name="p / setup" tests="3" failures="0" skipped="0">
    <testcase name="stage the client" time="0.013"/>
    <testcase name="launch the owned client to its menu, plugins pinned" time="0.043"/>
    <testcase name="host the world with the disposable character, protected" time="0.008"/>
  </testsuite>
  <testsuite name="p / scenario" tests="4" failures="1" skipped="1">
    <testcase name="opens" time="0.002" file="tests/door_spec.lua" line="2"/>
    <testcase name="closes" time="0.017" file="tests/door_spec.lua" line="3"><failure type="assertion" message="tests/door_spec.lua:3: expected &#34;shut&#34;, got &#34;open&#34;">tests/door_spec.lua:3: expected &#34;shut&#34;, got &#34;open&#34;</failure></testcase>
    <testcase name="locks" time="0.000" file="tests/door_spec.lua" line="4"><skipped message="pending"/></testcase>
    <testcase name="the mod is loaded in the world" time="0.000" file="tests/mod_spec.lua" line="5"/>
  </testsuite>
  <testsuite name="p / cleanup" tests="6" failures="1" skipped="0">
    <testcase name="stop only the owned client" time="0.012"/>
    <testcase name="scan run logs" time="0.003"><failure type="failed" message="client BepInEx log, line 113: unknown-error from Plain during &#34;opens&#34;">client BepInEx log, line 113: unknown-error from Plain during &#34;opens&#34;
    [Error  :     Plain] NullReferenceException: no door
  and 1 more, repeats included
  fix: remove the cause or, if it is harmless, expect it in vtlua.lua:
    log_scan = {
      [&#34;unknown-error&#34;] = {
        reason = &#34;say why this is harmless&#34;,
        expected = { &#34;[Error  :     Plain] NullReferenceException: no door&#34; },
      },
    },</failure></testcase>
    <testcase name="move the hosted world from the client&#39;s local worlds into the evidence" time="0.001"/>
    <testcase name="remove the disposable install" time="0.006"/>
    <testcase name="put back the user&#39;s files that the client touched" time="0.001"/>
    <testcase name="release the user&#39;s folder as it was" time="0.003"/>
  </testsuite>
</testsuites>
