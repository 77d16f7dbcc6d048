<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>hivenative.runtimes</groupId><artifactId>tez</artifactId><version>1</version><relativePath>tez.xml</relativePath></parent>
  <artifactId>hive-4.1.0</artifactId>
  <packaging>pom</packaging>
  <properties><hive>4.1.0</hive><hadoop>3.4.1</hadoop><tez>0.10.5</tez></properties>
  <dependencyManagement>
    <dependencies>
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>2.16.1</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency><groupId>com.zaxxer</groupId><artifactId>HikariCP</artifactId><version>4.0.3</version></dependency>
    <dependency><groupId>org.antlr</groupId><artifactId>antlr4-runtime</artifactId><version>4.9.3</version></dependency>
    <dependency><groupId>org.apache.derby</groupId><artifactId>derby</artifactId><version>10.14.2.0</version></dependency>
    <dependency><groupId>org.datanucleus</groupId><artifactId>datanucleus-api-jdo</artifactId><version>6.0.3</version></dependency>
    <dependency><groupId>org.datanucleus</groupId><artifactId>datanucleus-rdbms</artifactId><version>6.0.10</version></dependency>
    <dependency><groupId>org.datanucleus</groupId><artifactId>javax.jdo</artifactId><version>3.2.0-release</version></dependency>
    <dependency><groupId>org.springframework</groupId><artifactId>spring-jdbc</artifactId><version>5.3.39</version></dependency>
  </dependencies>
</project>
