<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>hivenative.runtimes</groupId><artifactId>tez</artifactId><version>1</version><relativePath>tez.xml</relativePath></parent>
  <artifactId>hive-3.1.3</artifactId>
  <packaging>pom</packaging>
  <properties><hive>3.1.3</hive><hadoop>3.1.0</hadoop><tez>0.10.1</tez></properties>
  <dependencyManagement>
    <dependencies>
      <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>19.0</version></dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency><groupId>org.apache.hive</groupId><artifactId>hive-service</artifactId></dependency>
    <dependency><groupId>com.lmax</groupId><artifactId>disruptor</artifactId><version>3.3.7</version></dependency>
  </dependencies>
</project>
