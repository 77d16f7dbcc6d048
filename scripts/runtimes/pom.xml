<?xml version="1.0" encoding="UTF-8"?>
<!--
  What the class paths of all test runtimes share. scripts/setup.sh resolves a child of this pom,
  moves hive-exec to the front and reload4j to the end, and writes the result to the cache.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hivenative.runtimes</groupId>
  <artifactId>parent</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>org.antlr</groupId><artifactId>antlr-runtime</artifactId><version>3.5.2</version></dependency>
      <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-annotations</artifactId><version>${hadoop}</version></dependency>
      <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-auth</artifactId><version>${hadoop}</version></dependency>
      <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-yarn-api</artifactId><version>${hadoop}</version></dependency>
      <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-yarn-client</artifactId><version>${hadoop}</version></dependency>
      <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-yarn-common</artifactId><version>${hadoop}</version></dependency>
      <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-yarn-server-common</artifactId><version>${hadoop}</version></dependency>
      <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-yarn-server-web-proxy</artifactId><version>${hadoop}</version></dependency>
      <!-- These exclusions name what is unused, and partly no longer published. -->
      <dependency>
        <groupId>org.apache.hive</groupId><artifactId>hive-exec</artifactId><version>${hive}</version>
        <exclusions>
          <exclusion><groupId>org.pentaho</groupId><artifactId>*</artifactId></exclusion>
        </exclusions>
      </dependency>
      <dependency>
        <groupId>org.apache.hive</groupId><artifactId>hive-service</artifactId><version>${hive}</version>
        <exclusions>
          <exclusion><groupId>co.cask.tephra</groupId><artifactId>*</artifactId></exclusion>
          <exclusion><groupId>jdk.tools</groupId><artifactId>*</artifactId></exclusion>
          <exclusion><groupId>org.apache.hbase</groupId><artifactId>*</artifactId></exclusion>
          <exclusion><groupId>org.apache.slider</groupId><artifactId>*</artifactId></exclusion>
          <exclusion><groupId>org.eclipse.jetty</groupId><artifactId>jetty-runner</artifactId></exclusion>
          <exclusion><groupId>org.pac4j</groupId><artifactId>pac4j-saml-opensamlv3</artifactId></exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>org.apache.hive</groupId><artifactId>hive-exec</artifactId></dependency>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-common</artifactId><version>${hadoop}</version></dependency>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-hdfs</artifactId><version>${hadoop}</version></dependency>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-mapreduce-client-core</artifactId><version>${hadoop}</version></dependency>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-mapreduce-client-common</artifactId><version>${hadoop}</version></dependency>
    <dependency><groupId>ch.qos.reload4j</groupId><artifactId>reload4j</artifactId><version>1.2.22</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <!-- Second copies of the logging API, of Hadoop, of ASM and of Jetty. -->
          <excludeArtifactIds>slf4j-reload4j,slf4j-log4j12,hadoop-client-api,hadoop-client-runtime,jetty-runner</excludeArtifactIds>
          <excludeGroupIds>log4j,ch.qos.logback,asm,jdk.tools</excludeGroupIds>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
