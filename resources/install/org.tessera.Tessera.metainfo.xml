<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.tessera.Tessera</id>
  <name>Tessera</name>
  <summary>Turn coarse triangles into fine ones, only where that shows</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Tessera builds and compares sphere meshes, shows automatic level of detail on a field of moving spheres,
      refines rigged models to an error or a budget with their skins and animations, and draws a planet from orbit to
      the ground. Spheres, models and planets can be exported to an engine or a printer.
    </p>
  </description>
  <launchable type="desktop-id">tessera.desktop</launchable>
  <provides>
    <binary>tessera</binary>
    <mediatype>application/x-tessera</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
