<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hivenative.runtimes</groupId>
  <artifactId>java-format</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>com.google.googlejavaformat</groupId><artifactId>google-java-format</artifactId><version>1.25.2</version></dependency>
  </dependencies>
</project>
