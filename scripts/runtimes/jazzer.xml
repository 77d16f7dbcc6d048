<?xml version="1.0" encoding="UTF-8"?>
<!-- libFuzzer for the JVM. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hivenative.runtimes</groupId>
  <artifactId>jazzer</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>com.code-intelligence</groupId><artifactId>jazzer</artifactId><version>0.24.0</version></dependency>
  </dependencies>
</project>
