<?xml version="1.0" encoding="UTF-8"?>
<!-- The peer of the benchmark of stored sets. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hivenative.runtimes</groupId>
  <artifactId>roaring</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.roaringbitmap</groupId><artifactId>RoaringBitmap</artifactId><version>1.3.0</version></dependency>
  </dependencies>
</project>
