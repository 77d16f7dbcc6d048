<?xml version="1.0" encoding="UTF-8"?>
<!-- What the runtimes on Tez add to pom.xml. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>hivenative.runtimes</groupId><artifactId>parent</artifactId><version>1</version><relativePath>pom.xml</relativePath></parent>
  <artifactId>tez</artifactId>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-hdfs-client</artifactId><version>${hadoop}</version></dependency>
    <dependency><groupId>org.apache.tez</groupId><artifactId>tez-api</artifactId><version>${tez}</version></dependency>
    <dependency><groupId>org.apache.tez</groupId><artifactId>tez-dag</artifactId><version>${tez}</version></dependency>
    <dependency><groupId>org.apache.tez</groupId><artifactId>tez-mapreduce</artifactId><version>${tez}</version></dependency>
    <dependency><groupId>org.apache.tez</groupId><artifactId>tez-runtime-library</artifactId><version>${tez}</version></dependency>
  </dependencies>
</project>
