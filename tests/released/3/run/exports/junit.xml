<?xml version='1.0' encoding='utf-8'?>
<testsuites name="judge" tests="22" failures="3" errors="0">
  <testsuite name="examples/app.de.xlf · de · rules" file="examples/app.de.xlf" tests="6" failures="1" errors="0">
    <testcase name="welcome" classname="de app.de.xlf" file="examples/app.de.xlf" line="5" />
    <testcase name="pair" classname="de app.de.xlf" file="examples/app.de.xlf" line="9" />
    <testcase name="filter" classname="de app.de.xlf" file="examples/app.de.xlf" line="13" />
    <testcase name="pressure" classname="de app.de.xlf" file="examples/app.de.xlf" line="17" />
    <testcase name="leak" classname="de app.de.xlf" file="examples/app.de.xlf" line="21">
      <failure message="&quot;Kühlmittel&quot; is forbidden for &quot;refrigerant&quot;. Use &quot;Kältemittel&quot;. Note: Kühlmittel is a coolant. Suggestion: &quot;Kältemittel&quot;." type="major">examples/app.de.xlf:21: major terminology_mismatch (de, leak): "Kühlmittel" is forbidden for "refrigerant". Use "Kältemittel". Note: Kühlmittel is a coolant. Suggestion: "Kältemittel".</failure>
    </testcase>
    <testcase name="holiday" classname="de app.de.xlf" file="examples/app.de.xlf" line="25" />
  </testsuite>
  <testsuite name="examples/manual.de.md · de · rules" file="examples/manual.de.md" tests="5" failures="2" errors="0">
    <testcase name="window 1" classname="de manual" file="examples/manual.de.md" line="1">
      <system-out>examples/manual.de.md:1: minor terminology_mismatch (de): "control panel" is not rendered as in the glossary. Use "Bedienfeld" or "Bedieneinheit".</system-out>
    </testcase>
    <testcase name="window 2" classname="de manual" file="examples/manual.de.md" line="5">
      <failure message="The source has &quot;1.2&quot;, not &quot;2,1&quot;." type="major">examples/manual.de.md:7: major mistranslation (de): The source has "1.2", not "2,1".</failure>
    </testcase>
    <testcase name="window 3" classname="de manual" file="examples/manual.de.md" line="7">
      <system-out>examples/manual.de.md:11: minor other (de): other</system-out>
    </testcase>
    <testcase name="window 4" classname="de manual" file="examples/manual.de.md" line="11">
      <system-out>examples/manual.de.md:11: minor terminology_mismatch (de): "Kühlmittel" is forbidden for "refrigerant". Use "Kältemittel". Note: Kühlmittel is a coolant. Suggestion: "Kältemittel".</system-out>
    </testcase>
    <testcase name="window 5" classname="de manual" file="examples/manual.de.md" line="14">
      <failure message="No translation of &quot;Keep the invoice, because you will need it for every claim that you make.&quot;." type="critical">examples/manual.de.md:14: critical omission (de): No translation of "Keep the invoice, because you will need it for every claim that you make.".</failure>
    </testcase>
  </testsuite>
  <testsuite name="examples/app.de.xlf · de · openai:simulated" file="examples/app.de.xlf" tests="6" failures="0" errors="0">
    <testcase name="welcome" classname="de app.de.xlf" file="examples/app.de.xlf" line="5" />
    <testcase name="pair" classname="de app.de.xlf" file="examples/app.de.xlf" line="9">
      <system-out>examples/app.de.xlf:9: minor register (de, pair): Too formal.</system-out>
    </testcase>
    <testcase name="filter" classname="de app.de.xlf" file="examples/app.de.xlf" line="13" />
    <testcase name="pressure" classname="de app.de.xlf" file="examples/app.de.xlf" line="17" />
    <testcase name="leak" classname="de app.de.xlf" file="examples/app.de.xlf" line="21">
      <system-out>examples/app.de.xlf:21: minor register (de, leak): Too formal.</system-out>
    </testcase>
    <testcase name="holiday" classname="de app.de.xlf" file="examples/app.de.xlf" line="25" />
  </testsuite>
  <testsuite name="examples/manual.de.md · de · openai:simulated" file="examples/manual.de.md" tests="5" failures="0" errors="0">
    <testcase name="window 1" classname="de manual" file="examples/manual.de.md" line="1">
      <system-out>examples/manual.de.md:3: minor register (de): Too formal.</system-out>
    </testcase>
    <testcase name="window 2" classname="de manual" file="examples/manual.de.md" line="5">
      <system-out>examples/manual.de.md:5: minor register (de): Too formal.</system-out>
    </testcase>
    <testcase name="window 3" classname="de manual" file="examples/manual.de.md" line="7">
      <system-out>examples/manual.de.md:11: minor register (de): Too formal.</system-out>
    </testcase>
    <testcase name="window 4" classname="de manual" file="examples/manual.de.md" line="11">
      <system-out>examples/manual.de.md:11: minor register (de): Too formal.</system-out>
    </testcase>
    <testcase name="window 5" classname="de manual" file="examples/manual.de.md" line="14" />
  </testsuite>
</testsuites>
