<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tessera">
    <comment>Tessera scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="tessera"/>
    <glob pattern="*.tessera"/>
  </mime-type>
</mime-info>
