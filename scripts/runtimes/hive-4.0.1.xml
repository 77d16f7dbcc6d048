<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>hivenative.runtimes</groupId><artifactId>tez</artifactId><version>1</version><relativePath>tez.xml</relativePath></parent>
  <artifactId>hive-4.0.1</artifactId>
  <packaging>pom</packaging>
  <properties><hive>4.0.1</hive><hadoop>3.3.6</hadoop><tez>0.10.5</tez></properties>
  <dependencyManagement>
    <dependencies>
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>2.16.1</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>io.netty</groupId><artifactId>netty-bom</artifactId><version>4.1.100.Final</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.apache.avro</groupId><artifactId>avro</artifactId><version>1.11.3</version></dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency><groupId>org.apache.hive</groupId><artifactId>hive-service</artifactId></dependency>
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-jdbc</artifactId><version>${hive}</version>
      <exclusions><exclusion><groupId>org.apache.hive</groupId><artifactId>hive-service</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>org.apache.hive</groupId><artifactId>hive-standalone-metastore-server</artifactId><version>${hive}</version></dependency>
    <dependency><groupId>org.datanucleus</groupId><artifactId>datanucleus-api-jdo</artifactId><version>5.2.8</version></dependency>
    <dependency><groupId>org.datanucleus</groupId><artifactId>datanucleus-rdbms</artifactId><version>5.2.10</version></dependency>
    <dependency><groupId>org.datanucleus</groupId><artifactId>javax.jdo</artifactId><version>3.2.0-release</version></dependency>
    <dependency><groupId>org.eclipse.jetty</groupId><artifactId>apache-jsp</artifactId><version>9.4.45.v20220203</version></dependency>
  </dependencies>
</project>
