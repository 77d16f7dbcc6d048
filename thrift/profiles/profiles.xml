<?xml version="1.0" encoding="UTF-8"?>
<!-- The profiles that are built into hive-tune. -->
<gresources>
  <gresource prefix="/hive-tune/profiles">
    <file>external-shuffle.conf</file>
    <file>fail-fast.conf</file>
    <file>large-memory.conf</file>
    <file>patient.conf</file>
    <file>skew.conf</file>
  </gresource>
</gresources>
