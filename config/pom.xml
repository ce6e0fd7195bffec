<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.drover</groupId>
    <artifactId>drover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>drover-config</artifactId>
  <description>Default properties, the CRDs and their first objects, the agent's objects, roles and the examples.</description>

  <build>
    <resources>
      <resource>
        <directory>${project.basedir}</directory>
        <targetPath>drover/config</targetPath>
        <includes>
          <include>*.properties</include>
          <include>agent/*.yaml</include>
          <include>crds/**/*.yaml</include>
          <include>defaults/**/*.yaml</include>
          <include>examples/*.yaml</include>
          <include>roles/*.yaml</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
