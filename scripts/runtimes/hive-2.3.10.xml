<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>hivenative.runtimes</groupId><artifactId>parent</artifactId><version>1</version><relativePath>pom.xml</relativePath></parent>
  <artifactId>hive-2.3.10</artifactId>
  <packaging>pom</packaging>
  <properties><hive>2.3.10</hive><hadoop>2.7.2</hadoop></properties>
  <dependencies>
    <dependency><groupId>org.apache.hive</groupId><artifactId>hive-service</artifactId></dependency>
    <dependency><groupId>com.lmax</groupId><artifactId>disruptor</artifactId><version>3.3.7</version></dependency>
  </dependencies>
</project>
